import { expect, test } from 'vitest'
import type { Fit, FitIndices, FittedEquation } from '#shared/fit/result.ts'
import { cellText } from '#shared/present/formats/table.ts'
import { doubts, findings } from '#shared/present/summary.ts'
import { coefficientsTable } from '#shared/present/tables/coefficients.ts'
import { effectsTable } from '#shared/present/tables/effects.ts'
import { type ModelTable, withJoinedLead } from '#shared/present/tables/table.ts'
import { fitVerdict } from '#shared/present/verdict.ts'
import { compared, simulated } from '../../support/compared.ts'
import { preparedOf } from '../../support/fits.ts'
import { rolesOf } from '../../support/tables.ts'

const { names, columns } = simulated({ a: {}, b: { a: 3 }, m: { a: 0.5 }, y: { m: 0.8 } }, 500)
const data = preparedOf(names, columns)
const designed = compared('a~b a>m m>y', data, rolesOf(['a', 'b']))
const chain = compared('a>b a>m m>y', data)
const leads = (table: ModelTable) => withJoinedLead(table).rows.map(([lead]) => cellText(lead))

test('arcs among settings come last, and are no findings', () => {
  expect(leads(coefficientsTable(designed))).toEqual(['a → m', 'm → y', 'a ↔ b'])
  expect(findings(designed).join()).toMatch(/^The strongest links are m with y \(\+0\.\d+\) and a with m /)
})

test('an undecided arc has no arrow, says which way it leans, and its effects are only ranges', () => {
  expect(leads(coefficientsTable(chain))).toEqual(['a — b', 'a — m', 'm — y'])
  const arcs = chain.arcs.map((arc) => ({ ...arc, leans: arc.to === 'y' }))
  expect(doubts({ ...chain, arcs }).slice(0, 2)).toEqual([
    'The data cannot tell the direction of a – b and a – m.',
    'The shapes of the equations lean towards m → y, but do not decide the direction.',
  ])
  const total = (drawn: boolean) => {
    const { header, rows } = effectsTable({ ...chain, drawn }, ({ from, to }) => from === 'm' && to === 'y')
    return ['Total', 'Least'].map((title) => cellText(rows[0][header.indexOf(title)]))
  }
  expect([total(false), total(true)]).toEqual([
    ['', '0'],
    [expect.stringMatching(/^0\.[78]/), '0'],
  ])
})

function verdictWith(indices: Partial<FitIndices>, surface?: FittedEquation['surface'], n = 500) {
  const equations = designed.fit.equations.map((own) => ({
    ...own,
    surface: own.variable === 'y' ? surface : undefined,
  }))
  const fit: Fit = { ...designed.fit, n, equations, indices: { ...designed.fit.indices, ...indices } }
  return fitVerdict(fit)
}

test('“fits well” also needs every surface to pass', () => {
  const passing = { pvalue: 0.5, rmsea: 0, rmseaUpper: 0.05 }
  const surface = { against: 'flexible' as const, p: 0, share: 0.2, passes: false }
  expect(verdictWith(passing, { ...surface, passes: true }).label).toBe('Fits well')
  expect(verdictWith(passing, surface)).toMatchObject({
    label: 'Fits roughly',
    text: expect.stringContaining(
      'in the equation of y, a more flexible fit would explain 20% of what it leaves',
    ),
  })
  expect(verdictWith({ df: 0 }, { ...surface, share: 0.9 }).label).toBe('Fits poorly')
})

test.each([
  [4, 0.68, 500, 'Fits well'],
  [4, 0.68, 20, 'Not contradicted'],
  [15, 0.02, 500, 'Fits roughly'],
  [15, 0.02, 50_000, 'Fits well'],
  [90, 0, 500, 'Fits poorly'],
])('Fisher’s C of %d with p = %d in %d rows: %s', (chisq, pvalue, n, label) => {
  expect(verdictWith({ shipley: true, chisq, df: 6, pvalue, rmsea: null }, undefined, n).label).toBe(label)
})

test('a curve that only follows a definition is no finding about the outcome', () => {
  const bent = <Item extends { from: string; to: string }>(item: Item) =>
    item.from === 'a' && item.to !== 'b' ? { ...item, shapes: ['curve' as const] } : item
  const fit = { ...chain.fit, arcs: chain.fit.arcs.map(bent), effects: chain.fit.effects.map(bent) }
  const said = (definition: boolean) => {
    const arcs = chain.arcs.map((arc) => ({ ...arc, definition: definition && arc.to === 'm' }))
    return findings({ ...chain, fit, arcs, outcomes: ['y'], drawn: true }).join(' ')
  }
  expect(said(false)).toContain('a (along a curve indirectly)')
  expect(said(true)).toContain('a (through m)')
})
