import { describe, expect, test } from 'vitest'
import { describeColumns } from '#shared/data/roles/describe.ts'
import { correlationOf } from '#shared/data/columns/moments.ts'
import { assess } from '#shared/analysis/assessment.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { subjectOf } from '#shared/analysis/subject.ts'
import { traitsOf } from '#shared/data/prepared.ts'
import { onScale } from '#shared/data/scales.ts'
import { baseTerms } from '#shared/equations/terms.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import type { NumberColumn, Source, Table } from '#shared/data/source/source.ts'
import { diagramSvg } from '#shared/present/diagram/svg.ts'
import { fitOptionsSchema } from '#shared/fit/result.ts'
import { findings } from '#shared/present/summary.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { modelOf } from '../../support/models.ts'
import { type Cells, prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'

const LINEAR = { linear: true }

/** x causes y, beside whatever `more` adds. */
function logWith(
  more: (row: number, cells: { x: number; y: number }, random: Random) => Cells,
  rows = 60,
): Table {
  const random = randomSource(1)
  return tableOf(rows, (row) => {
    const x = random.normal()
    const y = x + random.normal()
    return { ...more(row, { x, y }, random), x, y }
  })
}

const reasons = (table: Table, knowledge: Knowledge = [], settings?: Partial<DataSettings>) =>
  Object.fromEntries(
    describeColumns(table, settingsOf(settings), knowledge).flatMap(({ name, reason }) =>
      reason ? [[name, reason]] : [],
    ),
  )

/** On the scale that the settings state. */
const valuesOf = (table: Table, name: string, settings: Partial<DataSettings>) => {
  const { summary, rows } = prepareTable(table, [], { ...settings, linear: true })
  return [...onScale(traitsOf(summary, name).scale, rows!.columns[summary.variables.indexOf(name)])]
}

describe('columns that are set aside', () => {
  const log = logWith((row, _, random) => ({
    'column 1': row,
    runId: 1000 + 7 * row,
    name: `brave-otter-${row}`,
    file: `part${row % 2}.csv`,
    started: `2024-03-${10 + (row % 5)}T10:00:00`,
    timestamp: 1.7e9 + 61 * row,
    seed: random.integer(5),
    version: 3,
    empty: null,
    threads: row + 1,
  }))

  test('among names that say nothing, a first column that counts the rows goes, unless it is of a Latin hypercube', () => {
    const table = (second: (row: number) => number) =>
      tableOf(50, (row) => ({ V1: row + 1, V2: second(row), V3: Math.cos(row) }))
    expect(reasons(table(Math.sin))).toEqual({ V1: 'It numbers the rows.' })
    expect(reasons(table((row) => 1 + ((row * 7) % 50)))).toEqual({})
  })

  test('constants, ids, file names, timestamps and an index go, and a swept 1, 2, 3 stays', () => {
    expect(reasons(log)).toEqual({
      'column 1': 'It numbers the rows.',
      runId: 'It is an identifier.',
      name: 'It is an identifier.',
      file: 'It holds file names.',
      started: 'It holds dates or times.',
      timestamp: 'It holds timestamps.',
      seed: 'It only tells replicates apart.',
      version: 'It is constant (always 3).',
      empty: 'It has no values.',
    })
    for (const prepared of [prepareTable(log, [], LINEAR), prepareTable(log, rolesOf(['threads']))])
      expect(prepared.summary.variables).toEqual(['threads', 'x', 'y'])
  })

  test('one comes back by its offer, or by being named in the knowledge', () => {
    const { offers } = prepareTable(log).summary.notices.find(({ text }) => text.startsWith('file'))!
    expect(prepareTable(log, [], offers[0].settings).summary.variables).toContain('file')
    const knowledge: Knowledge = [{ kind: 'forbidden', arc: 'cause', from: 'y', to: 'seed' }]
    expect(prepareTable(log, knowledge).summary.variables).toContain('seed')
  })

  test('knowledge of a constant is not dropped in silence, and a constant outcome is refused', () => {
    expect(prepareTable(log, rolesOf(['version'])).summary.notices.map(({ text }) => text)).toContain(
      'version is set aside: it is constant (always 3). What the knowledge says of it is not used.',
    )
    expect(() => prepareTable(log, rolesOf([], 'version'))).toThrow(
      'version cannot be the outcome: it is constant',
    )
  })

  test('the first column of a file without a header is no index', () => {
    const random = randomSource(1)
    expect(reasons(tableOf(20, (row) => ({ 'column 1': row, 'column 2': random.normal() })))).toEqual({})
  })
})

describe('exactly dependent columns', () => {
  const log = logWith((_, { x, y }) => ({ total: Number((x + y).toFixed(6)), w: 0.5 * x }))

  test('are named, and one of each is set aside', () => {
    expect(reasons(log)).toEqual({
      x: 'It is an exact copy of w, up to scale.',
      total: 'It is an exact combination of w and y.',
    })
  })

  test('never the outcome or a set variable, whatever the order of the columns', () => {
    const knowledge = rolesOf(['x'], 'total')
    const reversed = { ...log, columns: log.columns.toReversed() }
    for (const table of [log, reversed])
      expect(prepareTable(table, knowledge).summary.variables.toSorted()).toEqual(['total', 'x'])
  })

  test('are found where values are missing', () => {
    const gapped = logWith((row, { x, y }) => ({ total: row % 7 === 0 ? null : x + y }))
    expect(Object.keys(reasons(gapped))).toEqual(['total'])
  })

  test('with more columns than rows, only true copies go, and the search runs with a caution', async () => {
    const random = randomSource(2)
    const wide = tableOf(10, () => {
      const cells = Object.fromEntries(
        Array.from({ length: 12 }, (_, index) => [`v${index}`, random.normal()]),
      )
      return { ...cells, z: 2 * cells.v9 }
    })
    expect(Object.keys(reasons(wide))).toEqual(['z'])
    const { problem, models } = await findModels(
      prepareTable(wide),
      [],
      searchOptionsSchema.parse({ top: 1 }),
    )
    expect(problem.warnings.join()).toContain('only 10 rows for 12 columns')
    expect(models[0].score).toSatisfy(Number.isFinite)
  })
})

test('extreme units give the correlations of ordinary ones', () => {
  const { summary } = prepareTable(
    logWith((_, { x, y }) => ({ huge: 1e9 + x + y * y, tiny: 1e-9 * (y + x * x) })),
    [],
    { linear: true },
  )
  const ordinary = prepareTable(
    logWith((_, { x, y }) => ({ huge: x + y * y, tiny: y + x * x })),
    [],
    { linear: true },
  ).summary
  const expected = [...correlationOf(ordinary.moments)].map((value) => expect.closeTo(value, 6))
  expect([...correlationOf(summary.moments)]).toEqual(expected)
})

test('plain columns are shared with the source, and a knowledge edit leaves the moments as they were', () => {
  const log = logWith(() => ({}))
  const [before, after] = [[], rolesOf([], 'y')].map((knowledge) => prepareTable(log, knowledge))
  expect(before.rows!.columns[0]).toBe((log.columns[0] as NumberColumn).values)
  expect(after.summary.moments).toEqual(before.summary.moments)
})

describe('categories', () => {
  const log = logWith((row) => ({ plan: 'CAB'[row % 3], mode: row % 2 ? 'fast' : 'slow' }))

  test('two levels are 0 and 1, and more enter an equation as indicators', () => {
    expect(prepareTable(log, rolesOf(['plan'])).summary.traits.flatMap(baseTerms)).toMatchObject([
      { name: 'plan=B', of: ['plan'] },
      { name: 'plan=C', of: ['plan'] },
      { name: 'mode', kind: 'line', formula: "mode == 'slow'" },
      { name: 'x' },
      { name: 'y' },
    ])
  })

  test('an ordered one takes ranks in the given order, and must place every level', () => {
    const ordered = (levels: string[]) => ({
      columns: [{ column: 'plan', kind: 'ordered' as const, levels }],
    })
    expect(valuesOf(log, 'plan', ordered(['B', 'C', 'A'])).slice(0, 3)).toEqual([1, 2, 0])
    expect(() => prepareTable(log, [], ordered(['B', 'C']))).toThrow('leaves out "A"')
  })

  test('in classic path analysis it is refused as an outcome, with the offer to pick a level', () => {
    expect(() => prepareTable(log, rolesOf([], 'plan'), LINEAR)).toThrow(/it is an outcome.*--level plan=A/)
    expect(valuesOf(log, 'plan', { columns: [{ column: 'plan', level: 'A' }] }).slice(0, 3)).toEqual([
      0, 1, 0,
    ])
  })

  test('there the user is asked of one that may be measured, and never overruled', () => {
    const { notices, implied } = prepareTable(log, [], LINEAR).summary
    expect(notices[0].text).toMatch(/^Did you set plan\?/)
    expect(implied).toMatchObject([{ kind: 'exogenous', variable: 'plan' }])
    expect(() =>
      prepareTable(log, [{ kind: 'required', arc: 'cause', from: 'x', to: 'plan' }], LINEAR),
    ).toThrow('x acts on it')
    const tiers = [['x'], ['plan']].map((variables) => ({ variables, forbidWithin: false }))
    expect(() => prepareTable(log, [{ kind: 'tiers', tiers }], LINEAR)).toThrow('in a later tier')
  })

  test.each([true, false])('the reference level changes no score, with linear %s', async (linear) => {
    const scoreWith = async (levels: string) => {
      const table = logWith((row, { x }, random) => ({
        plan: levels[row % 3],
        z: x + (row % 3) + random.normal(),
      }))
      return (
        await findModels(
          prepareTable(table, [], { linear }),
          [],
          searchOptionsSchema.parse({ method: 'exact', top: 1 }),
        )
      ).models[0].score
    }
    expect(await scoreWith('ABC')).toBeCloseTo(await scoreWith('CAB'), 6)
  })
})

describe('settings', () => {
  const log = logWith((row) => ({ v: [4, -99, 1, 4, 9, 16][row], site: 'ab'[row % 2] }), 6)
  const v = (column: object, more?: Partial<DataSettings>) =>
    valuesOf(log, 'v', { columns: [{ column: 'v', missingCodes: ['−99'], ...column }], ...more })

  test('missing codes come before transforms, and tied ranks are shared', () => {
    expect(v({ transform: 'sqrt' })).toEqual([2, NaN, 1, 2, 3, 4])
    expect(v({ transform: 'rank' })).toEqual([2.5, NaN, 1, 2.5, 4, 5])
    expect(v({ transform: 'log' })[2]).toBe(0)
    expect([...(log.columns[0] as NumberColumn).values]).toEqual([4, -99, 1, 4, 9, 16])
  })

  test('a logarithm that does not exist stops the analysis, but not the description', () => {
    const settings = { columns: [{ column: 'v', transform: 'log' as const }] }
    expect(() => prepareTable(log, [], settings)).toThrow('v has 1 value without a logarithm')
    expect(describeColumns(log, settingsOf(settings), [])[0]).toMatchObject({ used: false, problem: true })
  })

  test('filters keep each row’s place in the source', () => {
    const filters: DataSettings['filters'] = [
      { kind: 'range', column: 'v', min: 0, max: 9 },
      { kind: 'rows', drop: [2] },
    ]
    expect([...prepareTable(log, [], { filters }).rows!.sourceRows]).toEqual([0, 3, 4])
    const none = { filters: [{ kind: 'levels' as const, column: 'site', keep: ['c'] }] }
    expect(() => prepareTable(log, [], none)).toThrow('There are 0 rows to analyse')
  })

  test('two columns cannot share a name', () => {
    expect(() => prepareTable(log, [], { columns: [{ column: 'v', rename: 'x' }] })).toThrow(
      'Two columns are called "x"',
    )
  })
})

describe('missing values', () => {
  const log = logWith((row, _, random) => ({
    a: row < 10 ? null : random.normal(),
    b: row >= 5 && row < 20 ? null : random.normal(),
  }))

  test('every row counts, and a notice names the emptiest column', () => {
    const { moments, incomplete, notices } = prepareTable(log).summary
    expect([moments.n, incomplete]).toEqual([60, true])
    expect(notices[0].text).toContain('most of all in b, which is empty in 15 of 60 rows')
  })

  test('listwise deletion keeps complete rows, of the model’s variables only when one is given', () => {
    expect(prepareTable(log, [], { missing: 'listwise' }).summary).toMatchObject({
      moments: { n: 40 },
      incomplete: false,
    })
    expect(
      prepareFor(modelOf('a>y'), log, settingsOf({ missing: 'listwise' }), []).prepared.summary.moments.n,
    ).toBe(50)
  })

  test('a column with next to no values is set aside', () => {
    expect(reasons(logWith((row) => ({ rare: row < 2 ? row : null })))).toEqual({
      rare: 'It has only 2 values.',
    })
  })
})

test('a published matrix is scaled by (n − 1)/n, and refuses what needs rows', () => {
  const matrix: Source = {
    kind: 'matrix',
    rows: 10,
    names: ['a', 'b'],
    covariance: Float64Array.of(1, 0.5, 0.5, 2),
  }
  expect([...prepare(matrix, settingsOf(), []).summary.moments.covariance]).toEqual([0.9, 0.45, 0.45, 1.8])
  const settings = settingsOf({ columns: [{ column: 'a', transform: 'log' }] })
  expect(() => prepare(matrix, settings, [])).toThrow('need rows')
})

describe('the data for a given model', () => {
  const log = logWith((row, { x }) => ({ id: row, dose: 1 + (row % 5), plan: 'ABC'[row % 3], twice: 2 * x }))
  const causesFor = (arcs: string) =>
    prepareFor(modelOf(arcs), log, settingsOf(), [])
      .model.written!.arcs.flatMap(({ from, kind }) => (kind === 'cause' ? from : []))
      .sort()

  test('a name stands for its terms, and a term brings no others', () => {
    expect(causesFor('plan>y ID>y')).toEqual(['id', 'plan=B', 'plan=C'])
    expect(causesFor('log(dose)^2>y')).toEqual(['log(dose)^2'])
    expect(causesFor('dose*plan>y')).toEqual(['dose*plan=B', 'dose*plan=C'])
  })

  test.each([
    ['doze>y', 'Did you mean "dose"?'],
    ['x>plan', 'can only be a cause'],
    ['x>dose^2', 'can only be a cause'],
    ['log(x)>y', 'values of zero or less'],
    ['x>y twice>y', 'exact copy'],
  ])('%s is refused', (arcs, message) => {
    expect(() => causesFor(arcs)).toThrow(message)
  })
})

test('of two levels the negated one is 0, and the summary and the diagram name the other', () => {
  const table = logWith((_, { y }) => ({ state: y > 0 ? 'fire' : 'not-fire' }))
  const prepared = prepareTable(table)
  const model = modelOf('state>y')
  const [knowledge, fitOptions] = [rolesOf(['state'], 'y'), fitOptionsSchema.parse({})]
  const about = { name: 'log', data: prepared.summary, settings: settingsOf(), knowledge, fitOptions }
  const shown = subjectOf(assess(model, prepared, knowledge, fitOptions), about)
  expect(findings(shown)).toContain('It depends on state=fire (raises it).')
  expect(diagramSvg(shown)).toContain('1 = fire')
})

test('a nearly empty column is named, and does not hide the links among the others', async () => {
  const table = logWith((row, _, random) => ({ stray: row < 4 ? random.normal() : null }), 200)
  const knowledge = rolesOf(['x'], 'y')
  const prepared = prepareTable(table, knowledge)
  expect(prepared.summary.notices[0].text).toContain('stray, which is empty in 196 of 200 rows')
  const { models } = await findModels(prepared, knowledge, searchOptionsSchema.parse({}))
  expect(models[0].arcs).toMatchObject([{ from: 'x', to: 'y', closeCall: false }])
})
