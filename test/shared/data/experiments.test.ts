import { describe, expect, test } from 'vitest'
import { describeColumns } from '#shared/data/roles/describe.ts'
import { evaluateFormula } from '#shared/data/columns/formula.ts'
import { frameOf } from '#shared/data/columns/frame.ts'
import { type Prepared, traitsOf } from '#shared/data/prepared.ts'
import type { Table } from '#shared/data/source/source.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { plotDescription } from '#shared/present/plot-text.ts'
import { responsesOf } from '#shared/present/shaped-effects.ts'
import { termValues } from '#shared/equations/terms.ts'
import { randomSource } from '#shared/numeric/random.ts'
import {
  bestFound,
  causesFound,
  crossover,
  type Design,
  rates,
  replicated,
  straightLines,
  sweetSpot,
  verdicts,
} from '../../support/experiments.ts'
import { modelOf } from '../../support/models.ts'
import { prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'
import { extremesOf } from '../../support/curved.ts'

const TRIALS = { firstSeed: 1000, trials: 20 }

const noticeOn = ({ summary }: Prepared, topic: string) =>
  summary.notices.find((notice) => notice.topic === topic)!

function responses(prepared: Prepared, knowledge: Knowledge, arcs: string, outcome: string) {
  const model = modelOf(arcs, prepared.summary.variables)
  const subject = { fit: fitModel(model, prepared), data: prepared.summary, knowledge, outcomes: [outcome] }
  return responsesOf(subject, () => estimateModel(model, prepared, {}))
}

describe('curves and interactions', () => {
  test('a sweet spot and a crossover are found, and straight lines stay straight', async () => {
    expect((await rates(sweetSpot, TRIALS, [verdicts.curve]))[0]).toBeGreaterThanOrEqual(95)
    expect((await rates(crossover, TRIALS, [verdicts.interaction]))[0]).toBeGreaterThanOrEqual(95)
    expect((await rates(straightLines, TRIALS, [verdicts.needless]))[0]).toBeLessThanOrEqual(10)
  })

  test('tiers make a variable set, and its scale follows the spacing of its values', async () => {
    const { table } = sweetSpot(randomSource(1))
    const tiers = [
      { variables: ['lr', 'dropout', 'batch'], forbidWithin: true },
      { variables: ['loss'], forbidWithin: false },
    ]
    const { prepared, equations } = await bestFound({ table, knowledge: [{ kind: 'tiers', tiers }] })
    expect(prepared.shaping!.set).toEqual(['lr', 'dropout', 'batch'])
    expect(equations.get('loss')!.terms.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['log(lr)', 'log(lr)~1']),
    )
  })

  test('a category interacts through all of its indicators, and each term’s formula gives its values', async () => {
    const random = randomSource(1)
    const table = tableOf(150, (row) => {
      const size = 10 ** (3 * random.uniform())
      return {
        'plan kind': ['A', "B's", 'C'][row % 3],
        size,
        y: ((row % 3) - 1) * Math.log(size) + Math.log10(size) ** 3 + random.normal(),
      }
    })
    const { prepared, equations } = await bestFound({ table, knowledge: rolesOf(['plan kind', 'size'], 'y') })
    const { terms } = equations.get('y')!
    expect(terms.map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        "plan kind=B's",
        'plan kind=C',
        'log(size)',
        'log(size)~1',
        "plan kind=B's*log(size)",
        'plan kind=C*log(size)',
      ]),
    )
    for (const term of terms) {
      const own = termValues(term, (name) => prepared.rows!.columns[prepared.summary.variables.indexOf(name)])
      const { values } = evaluateFormula(term.formula!, 150, (wanted) =>
        table.columns.find(({ name }) => name === wanted),
      )
      expect([...values], term.name).toEqual([...own].map((value) => expect.closeTo(value, 10)))
    }
  })

  test('a column that is exactly a product stands in for it', async () => {
    const random = randomSource(1)
    const table = tableOf(80, () => {
      const [epochs, batches] = [1 + random.integer(9), 1 + random.integer(9)]
      return { epochs, batches, steps: epochs * batches, y: epochs * batches + random.normal() }
    })
    const causes = await causesFound({ table, knowledge: rolesOf(['epochs', 'batches'], 'y') })
    expect(causes.map(({ from, to }) => `${from}>${to}`).sort()).toEqual([
      'batches>steps',
      'epochs>steps',
      'steps>y',
    ])
  })

  test('a curve is lowest where the truth has it', () => {
    const { table, knowledge } = sweetSpot(randomSource(2))
    const [{ lines, logScale }] = responses(prepareTable(table, knowledge), knowledge, 'lr>loss', 'loss')
    expect(logScale).toBe(true)
    expect(Math.log10(extremesOf(lines[0]).lowest.x)).toBeCloseTo(-3, 0)
    expect(lines[0].points).toHaveLength(100)
  })

  test('and is given in the setting’s own units after a transform', () => {
    const { table, knowledge } = sweetSpot(randomSource(2))
    const settings = settingsOf({ columns: [{ column: 'lr', transform: 'log' }] })
    const [{ lines, logScale }] = responses(
      prepareTable(table, knowledge, settings),
      knowledge,
      'lr>loss',
      'loss',
    )
    expect([logScale, Math.log10(extremesOf(lines[0]).lowest.x)]).toEqual([true, expect.closeTo(-3, 0)])
  })

  test('each line of an interaction keeps to the range that was tested with it', () => {
    const random = randomSource(1)
    const table = tableOf(120, (row) => {
      const [mode, dose] = row % 2 ? ['on', row % 5] : ['off', row % 3]
      return { mode, dose, cost: (row % 2 ? -dose : dose) + 0.01 * random.normal() }
    })
    const knowledge = rolesOf(['mode', 'dose'], 'cost')
    const [response] = responses(prepareTable(table, knowledge), knowledge, 'mode>cost dose>cost', 'cost')
    expect(response.lines.map(({ curve }) => curve.at(-1)!.x)).toEqual([2, 4])
    expect(plotDescription(response)).toContain('Where mode is on: lowest (−4.00) at dose = 4,')
  })
})

describe('replicates', () => {
  test.each([{}, { mediated: true }])(
    'an inert setting is no cause, and a real one is found: %j',
    async (options) => {
      const [inert, real] = await rates(replicated(options), TRIALS, [verdicts.inert, verdicts.real])
      expect(inert).toBeLessThanOrEqual(10)
      expect(real).toBeGreaterThanOrEqual(90)
    },
  )

  test('where they agree, the outcome has an intercept for each configuration, and the result says so', () => {
    const { table, knowledge } = replicated()(randomSource(1))
    const prepared = prepareTable(table, knowledge)
    expect(prepared.summary).toMatchObject({ clusters: 30, moments: { n: 300 } })
    expect(traitsOf(prepared.summary, 'y').unit).toBe('configuration')
    expect(new Set(prepared.rows!.clusters).size).toBe(30)
    expect(noticeOn(prepared, 'replicates').text).toMatch(
      /30 configurations .* the configuration is the unit of evidence/,
    )
    expect(prepareTable(table, [...knowledge, ...rolesOf(['seed'])]).summary.clusters).toBe(30)
    expect(prepareTable(table, knowledge, { unit: 'row' }).summary.clusters).toBeUndefined()
  })

  test('where they are independent, every row counts', () => {
    const { table, knowledge } = replicated({ shared: 0 })(randomSource(1))
    const { clusters, units } = prepareTable(table, knowledge).summary
    expect([clusters, units]).toEqual([undefined, []])
  })

  test('a named unit discounts what differs between units, and keeps what varies within them', async () => {
    const random = randomSource(1)
    const subjects = Array.from({ length: 25 }, () => ({ age: random.normal(), own: 3 * random.normal() }))
    const table = tableOf(400, (row) => {
      const [{ age, own }, dose] = [subjects[row % 25], random.normal()]
      return { person: `p${row % 25}`, age, dose, y: own + 0.3 * dose + random.normal() }
    })
    const experiment = { table, knowledge: rolesOf(['age', 'dose'], 'y') }
    expect(await causesFound(experiment, { unit: { column: 'person' } })).toMatchObject([{ from: 'dose' }])
  })
})

describe('many rows per run', () => {
  const random = randomSource(1)
  const runs = Array.from({ length: 20 }, () => ({ width: random.normal(), level: random.normal() }))
  const table = tableOf(60, (row) => {
    const { width, level } = runs[Math.floor(row / 3)]
    return { run: Math.floor(row / 3), step: row % 3, width, loss: level + [0.2, 0, 0.1][row % 3] }
  })

  test('a repeating run id is noticed, and is the unit until the rows are reduced', () => {
    const prepared = prepareTable(table)
    expect(prepared.summary.clusters).toBe(20)
    const [{ settings }] = noticeOn(prepared, 'runs').offers
    expect(prepareTable(table, [], settings).summary).toMatchObject({
      variables: ['width', 'loss'],
      moments: { n: 20 },
    })
  })

  test.each([
    ['last', 0.1],
    ['mean', 0.1],
    ['least', 0],
    ['greatest', 0.2],
  ] as const)('a run keeps its %s value', (reduction, above) => {
    const { rows } = prepareTable(table, [], { runId: 'run', columns: [{ column: 'loss', reduction }] })
    expect([...rows!.columns[1]]).toEqual(runs.map(({ level }) => expect.closeTo(level + above, 12)))
  })

  test('the last value is by step, a run that ends in NaN has failed, and a sparse column keeps its latest', () => {
    const log = tableOf(12, (row) => {
      const [run, step] = [row % 4, 2 - Math.floor(row / 4)]
      return {
        run,
        step,
        loss: run === 0 && step === 2 ? null : run + step,
        check: step === 1 ? run ** 2 : null,
      }
    })
    const { columns } = frameOf(log, settingsOf({ runId: 'run' }))
    expect(columns.slice(2).map(({ values }) => [...values])).toEqual([
      [NaN, 3, 4, 5],
      [0, 1, 4, 9],
    ])
  })

  test('a trial number that starts again in each configuration is no run id', () => {
    const trials = tableOf(60, (row) => ({ width: Math.floor(row / 5), trial: row % 5, y: random.normal() }))
    expect(noticeOn(prepareTable(trials), 'runs')).toBeUndefined()
  })
})

describe('failed runs', () => {
  const sweep = (fails: (row: number, batch: number) => boolean): Table => {
    const random = randomSource(1)
    return tableOf(120, (row) => {
      const [batch, optimizer] = [2 ** (4 + (row % 4)), ['sgd', 'adam', 'lion'][row % 3]]
      const momentum = optimizer === 'sgd' ? random.uniform() : null
      return { batch, optimizer, momentum, loss: fails(row, batch) ? null : random.normal() }
    })
  }
  const knowledge = rolesOf(['batch', 'optimizer', 'momentum'], 'loss')

  test('gaps that follow a setting are named, and "failed" is offered as an outcome', async () => {
    const table = sweep((row, batch) => batch === 128 && row % 5 > 0)
    const { text, offers } = noticeOn(prepareTable(table, knowledge), 'failed-runs')
    expect(text).toContain('24 of the 30 where batch is 128, against 0% elsewhere')
    const accepted: Knowledge = [...knowledge, ...offers[0].constraints!]
    expect(await causesFound({ table, knowledge: accepted }, offers[0].settings)).toMatchObject([
      { from: 'batch', to: 'failed' },
    ])
  })

  test('gaps that follow nothing are not', () => {
    expect(
      noticeOn(
        prepareTable(
          sweep((row) => row % 7 === 0),
          knowledge,
        ),
        'failed-runs',
      ),
    ).toBeUndefined()
  })

  test('a setting that exists only under another is not filled in, and each group is offered', () => {
    const table = sweep(() => false)
    const prepared = prepareTable(table, knowledge)
    expect(prepared.summary).toMatchObject({ variables: ['batch', 'optimizer', 'loss'], incomplete: false })
    const { text, offers } = noticeOn(prepared, 'conditional')
    expect(text).toContain('only where optimizer is sgd')
    expect(offers.map(({ settings }) => prepareTable(table, knowledge, settings).summary.variables)).toEqual([
      ['batch', 'momentum', 'loss'],
      ['batch', 'optimizer', 'loss'],
    ])
  })
})

test('roles are guessed from the design, the names and near copies', () => {
  const random = randomSource(1)
  const table = tableOf(120, (row) => {
    const latency = 20 + (row % 3) + random.normal()
    return {
      'config.lr': random.uniform(),
      threads: 1 + (row % 3),
      cache: row % 2 ? 'on' : 'off',
      batch: 2 ** (4 + random.integer(4)),
      retries: Math.round(Math.abs(2 * random.normal())),
      queue: 0.8 * latency + random.normal(),
      meanLatency: latency,
      p99Latency: 3 * latency + random.normal(),
    }
  })
  expect(describeColumns(table, settingsOf(), []).map(({ guessedRole }) => guessedRole)).toEqual([
    ...['set', 'set', 'set', 'set'],
    ...['measured', 'measured', 'outcome', 'derived'],
  ])
  const tiers = ['threads', 'cache'].map((variable) => ({ variables: [variable], forbidWithin: false }))
  const [, threads, cache] = describeColumns(table, settingsOf(), [{ kind: 'tiers', tiers }])
  expect([threads.guessedRole, cache.guessedRole]).toEqual(['set', 'measured'])
})

describe('logs at the edge of the method', () => {
  test('a mediator that varies within configurations is found, though only the outcome agrees within them', async () => {
    const design: Design = (random) => {
      const rows = Array.from({ length: 30 }).flatMap(() => {
        const [real, inert, shared] = [random.normal(), random.normal(), random.normal()]
        return Array.from({ length: 10 }, () => {
          const m = real + random.normal()
          return { real, inert, m, y: 0.4 * m + shared + random.normal() }
        })
      })
      return { table: tableOf(300, (row) => rows[row]), knowledge: rolesOf(['real', 'inert'], 'y') }
    }
    const [mediator, inert] = await rates(design, TRIALS, [verdicts.mediator, verdicts.inert])
    expect(mediator).toBeGreaterThanOrEqual(70)
    expect(inert).toBeLessThanOrEqual(10)
  })

  test('an outcome without noise keeps the product or the square that it is', async () => {
    const random = randomSource(1)
    for (const [formula, expected] of [
      [(a: number, b: number) => a * b, ['a', 'b']],
      [(a: number) => a * a, ['a']],
    ] as const) {
      const table = tableOf(100, () => {
        const [a, b] = [random.normal(), random.normal()]
        return { a, b, y: formula(a, b) }
      })
      const causes = await causesFound({ table, knowledge: rolesOf(['a', 'b'], 'y') })
      expect(causes.map(({ from }) => from).sort()).toEqual(expected)
    }
  })

  test('the guessed outcome does not depend on the order of the columns', () => {
    const random = randomSource(1)
    const guessed = (names: string[]) =>
      describeColumns(
        tableOf(50, () => Object.fromEntries(names.map((name) => [name, random.normal()]))),
        settingsOf(),
        [],
      ).find(({ guessedRole }) => guessedRole === 'outcome')?.name
    const names = ['aux_loss', 'val_loss', 'cost_usd', 'x']
    expect([guessed(names), guessed(names.toReversed())]).toEqual(['val_loss', 'val_loss'])
  })
})
