/** Exported scripts of equations are run through R, and must give Sewall's coefficients. */
import { expect, test } from 'vitest'
import { assess } from '#shared/analysis/assessment.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import type { WithRows } from '#shared/data/prepared.ts'
import { AS_IT_IS, type Traits } from '#shared/data/traits.ts'
import type { Equation } from '#shared/equations/equation.ts'
import { familyOf } from '#shared/equations/families/index.ts'
import {
  baseTerms,
  betweenTerm,
  curveTerm,
  lineTerm,
  productTerm,
  type Term,
} from '#shared/equations/terms.ts'
import { estimateWith } from '#shared/fit/estimation.ts'
import { fitOf } from '#shared/fit/fit.ts'
import { type Coefficient, fitOptionsSchema } from '#shared/fit/result.ts'
import type { Arc } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { writeR } from '#shared/present/formats/r-script.ts'
import { namesIn } from '#shared/aliases.ts'
import { linesOf } from '#shared/present/formats/written.ts'
import { AWKWARD_NAMES } from '../support/awkward.ts'
import { sewall, sewallJson } from '../support/cli.ts'
import { mixedTable } from '../support/mixed-log.ts'
import { modelOf } from '../support/models.ts'
import { scratchR } from '../support/r.ts'
import { type Kind, KINDS } from '../support/regressions.ts'
import { csvOf, settingsOf, tableOf } from '../support/tables.ts'

const { file, inR } = scratchR()
const ROWS = 300
const LEVELS = ['a', 'b"); stop("', 'c\nstop()', 'd', 'e']

interface Row {
  effect: string
  term: string
  level?: number
  estimate: number
  se: number
}

/** Each estimate must be within a hundredth of its error, and each error within 1% unless a note says otherwise. */
function expectReproduced(script: string, coefficients: Coefficient[]) {
  const rows: Row[] = inR(`source(${JSON.stringify(file('model.R', script))}, local = TRUE); estimates`)
  const names = namesIn(linesOf(script))
  const [, unadjusted = ''] = /^# The errors of (.*) differ/m.exec(script) ?? []
  const wanted = coefficients.filter(({ kind, aliased }) => kind === 'cause' && !aliased)
  expect(rows).toHaveLength(wanted.length)
  for (const { effect, term, level, estimate, se } of rows) {
    const label = `${effect} ~ ${term}`
    const own = wanted.find(
      (each) =>
        each.to === (names.get(effect) ?? effect) &&
        each.from === (names.get(term) ?? term) &&
        each.level === (level === undefined ? undefined : LEVELS[level]),
    )!
    expect(Math.abs(estimate - own.estimate) / own.se!, label).toBeLessThan(0.01)
    expect(Math.abs(se / own.se! - 1), label).toBeLessThan(
      unadjusted.split(/,? /).includes(effect) ? 1 : 0.01,
    )
  }
}

const cause = (variable: string, more: Partial<Traits> = {}): Traits => ({
  variable,
  family: 'normal',
  scale: AS_IT_IS,
  kind: 'number',
  stated: [],
  ...more,
})
const size = cause('data', { scale: { kind: 'log', offset: 0.5 } })
const clock = cause('row.names')
const plan = cause('plan', {
  family: 'multinomial',
  kind: 'category',
  levels: LEVELS.slice(0, 3),
  values: [0, 1, 2],
})

interface Shape {
  rows?: Pick<Equation, 'unit' | 'serial'>
  terms: Term[]
  robust?: boolean
  correlated?: boolean
}

/** One effect of each kind, with gaps, of a logged number, a category and a number near 1e9. */
function exported({ rows: structure = {}, terms, robust = false, correlated }: Shape) {
  const random = randomSource(4)
  const column = (value: (row: number) => number) =>
    Float64Array.from({ length: ROWS }, (_, row) => value(row))
  const units = Int32Array.from({ length: ROWS }, (_, row) => row % 25)
  const causes = [
    column((row) => (row % 37 ? Math.exp(random.normal()) : NaN)),
    column(() => 1e9 + 1e4 * random.normal()),
    column(() => random.integer(3)),
  ]
  const shared = column(() => (correlated ? random.normal() : 0))
  const kinds = Object.values<Kind>(KINDS)
  const effects = kinds.map(({ response, extras }) => {
    const family = familyOf(response)
    const intercepts = Array.from({ length: 25 }, () => (structure.unit ? 0.7 * random.normal() : 0))
    let drift = 0
    return column((row) => {
      if (structure.serial) drift = 0.7 * drift + 0.5 * random.normal()
      const x = Math.log((causes[0][row] || 1) + 0.5)
      const eta = 0.6 * x + 0.2 * causes[2][row] + intercepts[units[row]] + drift + shared[row] / 2
      return random.uniform() < 0.03 ? NaN : family.draw(random.uniform(), [eta, x / 2, -x], extras)
    })
  })
  const traits = kinds.map(({ response }, at) =>
    cause(AWKWARD_NAMES[AWKWARD_NAMES.length - 1 - at], {
      ...response,
      ...structure,
      ...(response.family === 'multinomial' && { kind: 'category', levels: LEVELS }),
    }),
  )
  const all = [size, clock, plan, ...traits]
  const variables = all.map(({ variable }) => variable)
  const columns = [...causes, ...effects]
  const filled = columns.map((values) => values.map((value) => value || 0))
  const prepared: WithRows = {
    summary: {
      ...summaryOf(momentsOf(variables, filled)),
      traits: all,
      linear: false,
      hasRows: true,
      incomplete: true,
      units: [{ name: 'the "machine"', count: 25 }],
    },
    rows: { columns, sourceRows: units.map((_, row) => row), units: [units] },
  }
  // Correlated equations gain from each other only where their terms differ.
  const equations = all.map((each, at) => ({
    ...each,
    terms: at < 3 ? [] : terms.slice(0, at === 3 && correlated ? 1 : undefined),
  }))
  const arcs = equations.flatMap(({ variable: to, terms: own }) =>
    [...new Set(own.flatMap(({ of }) => of))].map((from): Arc => ({ from, to, kind: 'cause' })),
  )
  if (correlated) arcs.push({ from: variables[3], to: variables[4], kind: 'correlation' })
  const fitOptions = fitOptionsSchema.parse({ robust })
  const fit = fitOf(estimateWith({ variables, arcs }, equations, prepared, fitOptions))
  const marked = arcs.map((arc) => ({ ...arc, decided: true, closeCall: false }))
  return { fit, ...writeR({ variables, arcs: marked, fit, fitOptions }, prepared) }
}

const line = lineTerm(size)
const indicators = baseTerms(plan)
const shaped = [
  line,
  curveTerm(size, [-0.4, 0.3, 1.5], 1),
  lineTerm(clock),
  ...indicators,
  productTerm([line, indicators[0]], [0.4, 0]),
  { ...line, name: 'again', kind: 'curve' as const },
]
const unit = 'the "machine"'

test.each<[string, Shape, string[]]>([
  [
    'curves, products, and an aliased term',
    { terms: shaped },
    ['lm(', 'glm(', 'glm.nb(', 'polr(', 'multinom(', 'survreg('],
  ],
  ['robust errors', { terms: shaped.slice(0, 3), robust: true }, ['vcovHC(', 'sandwich(']],
  [
    'units',
    { rows: { unit }, terms: [line, betweenTerm(line, unit), lineTerm(clock)] },
    ['lmer(', 'glmer(', 'laplace('],
  ],
  ['serial errors', { rows: { serial: true }, terms: shaped.slice(0, 3) }, ['gls(', 'vcovCL(']],
  ['a correlation arc', { terms: shaped.slice(0, 5), correlated: true }, ['lavaan(']],
])('R gives every family’s coefficients with %s', { timeout: 120_000 }, (_, shape, functions) => {
  const { fit, text } = exported(shape)
  for (const name of functions) expect(text).toContain(name)
  expectReproduced(text, fit.coefficients)
})

test('a search that lavaan cannot express is exported as its equations', { timeout: 120_000 }, () => {
  const session = file('mixed.sewall')
  const roles = ['--set', 'dose,plan,idle', '--outcome', 'y', '--cluster', 'machine']
  const [best] = sewallJson(
    'search',
    file('mixed.csv', csvOf(mixedTable())),
    ...roles,
    '--session',
    session,
  ).models
  const script = sewall('export', session, '--format', 'lavaan').stdout
  expect(script).toContain('lmer(')
  expectReproduced(script, best.arcs)
})

test('a variable with one value in each unit is fitted to one row of each', { timeout: 120_000 }, () => {
  const random = randomSource(6)
  const machines = Array.from({ length: 40 }, () => [random.normal(), random.normal()])
  const table = tableOf(150, (row) => {
    const [age, luck] = machines[row % 40]
    return { machine: `m${row % 40}`, age, speed: 2 * age + luck }
  })
  const settings = settingsOf({ unit: { column: 'machine' } })
  const { model, prepared } = prepareFor(modelOf('age>speed'), table, settings, [], { equations: true })
  const subject = { ...assess(model, prepared, [], {}), fitOptions: fitOptionsSchema.parse({}) }
  const { text } = writeR(subject, prepared)
  expect(text).toContain('duplicated(')
  expectReproduced(text, subject.fit.coefficients)
})
