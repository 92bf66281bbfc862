/** Roles and kinds of simulated logs that no known tool wrote. */
import { describe, expect, test } from 'vitest'
import { frameOf } from '#shared/data/columns/frame.ts'
import { transformSchema } from '#shared/data/columns/settings.ts'
import { traitsOf } from '#shared/data/prepared.ts'
import { describeColumns } from '#shared/data/roles/describe.ts'
import { proposalTexts, proposeRoles } from '#shared/data/roles/proposal.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { proposed } from '../../support/roles.ts'
import { type Cells, prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'

function logOf(rows: number, cells: (row: number, random: Random) => Cells, seed = 1) {
  const random = randomSource(seed)
  return tableOf(rows, (row) => cells(row, random))
}

const corners = (factors: number): number[][] =>
  Array.from({ length: 2 ** factors }, (_, run) =>
    Array.from({ length: factors }, (_, at) => ((run >> at) & 1) * 2 - 1),
  )
const stars = (factors: number, alpha: number): number[][] =>
  corners(1).flatMap(([sign]) =>
    Array.from({ length: factors }, (_, at) =>
      Array(factors)
        .fill(0)
        .with(at, sign * alpha),
    ),
  )
const centres = (factors: number, count: number): number[][] => Array(count).fill(Array(factors).fill(0))
const PLACKETT_BURMAN = [1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1]

const DESIGNS: Record<string, number[][]> = {
  'a factorial': corners(3),
  'a factorial with centre points': [...corners(3), ...centres(3, 3)],
  'a factorial that lost a run': corners(4).slice(1),
  'a quarter fraction': corners(3).map(([a, b, c]) => [a, b, c, a * b, a * c]),
  'a Plackett–Burman design': [
    ...PLACKETT_BURMAN.map((_, run) => [0, 1, 2, 3, 4, 5, 6].map((at) => PLACKETT_BURMAN[(run + at) % 11])),
    Array(7).fill(-1),
  ],
  'an L9 array': Array.from({ length: 9 }, (_, run) => {
    const [a, b] = [run % 3, Math.floor(run / 3)]
    return [a, b, (a + b) % 3, (a + 2 * b) % 3].map((level) => level - 1)
  }),
  'a rotatable composite design': [...corners(2), ...stars(2, 1.414), ...centres(2, 1)],
  'a composite design that lost a run': [...corners(3).slice(1), ...stars(3, 1.682), ...centres(3, 6)],
  'a face-centred design': [...corners(3), ...stars(3, 1), ...centres(3, 2)],
  'a Box–Behnken design': [0, 1, 2]
    .flatMap((at) => corners(2).map((pair) => pair.toSpliced(at, 0, 0)))
    .concat(centres(3, 3)),
}

describe('designs', () => {
  const codings: ((level: number, at: number) => number)[] = [
    (level) => level,
    (level) => 2 + level,
    (level, at) => Number((150 + 25 * at + 12.5 * level).toFixed(1)),
  ]

  test.each(Object.entries(DESIGNS))('%s has its factors set, coded or in their units', (_, runs) => {
    const factors = runs[0].map((_, at) => `f${at}`)
    for (const coding of codings) {
      const log = logOf(runs.length, (row, random) => ({
        thickness: random.normal(),
        k: row + 1,
        ...Object.fromEntries(runs[row].map((level, at) => [factors[at], coding(level, at)])),
      }))
      expect(proposed(log)).toMatchObject({ set: factors, outcomes: ['thickness'], ignored: ['k'] })
    }
  })

  test('a Latin hypercube has its factors set; random values and clocks have not', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const log = logOf(
        20,
        (row, random) => ({
          a: ((7 * row) % 20) + random.uniform(),
          b: 5 + (((9 * row) % 20) + random.uniform()) / 8,
          drag: random.normal(),
        }),
        seed,
      )
      expect(proposed(log)).toMatchObject({ set: ['a', 'b'], outcomes: ['drag'] })
      const watched = logOf(20, (row, random) => ({ a: row / 4, b: 9 - row / 8, c: random.normal() }), seed)
      expect(proposed(watched).set).toEqual([])
    }
  })

  test('the arm of a trial is set though chance left it uneven, and the covariates are not', () => {
    for (const [name, arms] of [
      ['treatment', [0, 1, 1, 1]],
      ['pill', ['placebo', 'new']],
      ['variant', ['A', 'B', 'C']],
    ] as const) {
      const log = logOf(201, (_, random) => ({
        sex: random.integer(2),
        [name]: arms[random.integer(arms.length)],
        pulse: random.normal(),
      }))
      expect(proposed(log)).toMatchObject({ set: [name], outcomes: [] })
    }
  })

  test('a block is a nuisance and a category, and a batch size is neither', () => {
    const log = logOf(36, (row, random) => ({
      operator: 1 + (row % 3),
      batch: 16 << (Math.floor(row / 3) % 3),
      layers: 1 + Math.floor(row / 9),
      y: random.normal(),
    }))
    expect(proposed(log)).toMatchObject({
      set: ['operator', 'batch', 'layers'],
      blocks: ['operator'],
      categories: ['operator'],
    })
  })

  test('subjects are the unit under any name, before any role is stated', () => {
    const log = logOf(60, (row, random) => {
      const piglet = Math.floor(row / 5)
      return {
        piglet: 101 + piglet,
        feed: piglet % 2 ? 'oats' : 'corn',
        age: row % 5,
        mass: 3 * Math.sin(7 * piglet) + random.normal(),
      }
    })
    expect(proposed(log)).toMatchObject({ set: ['feed', 'age'], outcomes: ['mass'], ignored: ['piglet'] })
    expect(traitsOf(prepareTable(log).summary, 'mass').unit).toBe('piglet')
  })

  test('of settings that change in step, one stays', () => {
    const log = logOf(24, (row, random) => {
      const model = row % 3
      return {
        depth: [4, 6, 8][model],
        weights: [1e6, 5e6, 2e7][model],
        rate: 10 ** -(row >> 3),
        y: random.normal(),
      }
    })
    expect(proposed(log)).toMatchObject({ set: ['weights', 'rate'], ignored: ['depth'] })
  })

  test('a result without noise is no setting, though its replicates repeat it', () => {
    const log = logOf(108, (row) => {
      const [a, b] = [row % 6, Math.floor(row / 6) % 6]
      return { a, b, drag: Math.exp(a / 3) + Math.sqrt(b) }
    })
    expect(proposed(log)).toMatchObject({ set: ['a', 'b'], outcomes: ['drag'] })
  })

  test('surveys, which nobody designed, seldom get a setting', () => {
    const wrong = Array.from({ length: 100 }, (_, seed) =>
      logOf(
        101,
        (_, random) => ({
          a: random.integer(2),
          b: random.integer(2),
          c: random.integer(3),
          d: 1 + random.integer(5),
          e: 1 + random.integer(5),
          f: 18 + random.integer(50),
        }),
        seed,
      ),
    ).filter((log) => proposed(log).set.length > 0)
    expect(wrong.length).toBeLessThanOrEqual(4)
  })
})

describe('the outcome', () => {
  const measuring = (...names: string[]) =>
    logOf(30, (row, random) => ({
      knob: 10 * (row % 3),
      ...Object.fromEntries(names.map((name) => [name, random.normal()])),
    }))

  test('is asked for where nothing says, and is never just the last column', () => {
    const log = measuring('width', 'depth')
    expect(proposed(log).outcomes).toEqual([])
    const textsUnder = (...outcomes: string[]) =>
      proposalTexts(proposeRoles(log, settingsOf(), rolesOf([], ...outcomes)), true)
    expect(textsUnder().at(-1)).toMatch(/^Which column is the outcome\?.*--outcome.*width and depth/)
    expect(textsUnder('width').join()).not.toContain('Which column')
  })

  test.each([
    [['gain', 'gain_err'], 'gain', ['gain_err']],
    [['score error', 'score', 'score_rank'], 'score', ['score error', 'score_rank']],
    [['mean', 'stderr'], 'mean', ['stderr']],
    [['drag_sd', 'drag_mean'], 'drag_mean', ['drag_sd']],
    [['loss_weight', 'val_loss', 'val_loss_std'], 'val_loss', ['val_loss_std']],
    [['x', 'y', 'accuracy'], 'accuracy', []],
    [['cpu', 'time'], 'time', []],
  ])('of %j is %s, and no error bar', (names, outcome, derived) => {
    expect(proposed(measuring(...names))).toMatchObject({ outcomes: [outcome], derived })
  })

  test('is not the time at which a subject was seen', () => {
    const log = logOf(30, (row, random) => ({
      subject: row % 6,
      dose: 10 * (row % 3),
      time: random.uniform(),
      level: random.normal(),
    }))
    expect(proposed(log).outcomes).toEqual([])
  })

  test.each([
    ['Latency-', 'lower'],
    ['Cost+', 'higher'],
    ['val_loss', 'lower'],
    ['errorRate', 'lower'],
    ['wall time (s)', 'lower'],
    ['top1_accuracy', 'higher'],
    ['tokens/s', 'higher'],
    ['yield per cost', 'higher'],
    ['neg_mean_squared_error', 'higher'],
    ['pain score', undefined],
    ['survival time', undefined],
    ['time to failure', undefined],
    ['Na+', undefined],
    ['height', undefined],
  ])('%s is better %s', (name, way) => {
    expect(proposed(measuring(name), rolesOf([], name)).better).toEqual([way])
  })

  test('keeps its copies out under every transform, and where it is computed', () => {
    const log = logOf(200, (row, random) => {
      const loss = row % 10 === 0 ? 0.5 + 0.4 * random.uniform() : 0.01 + 0.0001 * random.uniform()
      return {
        loss,
        final: loss + 0.002 * random.normal(),
        perplexity: Math.exp(30 * loss),
        other: random.normal(),
      }
    })
    const copies = ['final', 'perplexity']
    for (const transform of transformSchema.options)
      expect(
        proposed(log, rolesOf([], 'loss'), { columns: [{ column: 'loss', transform }] }).derived,
      ).toEqual(copies)
    const computed = [{ name: 'bits', formula: 'log2(loss)' }]
    expect(proposed(log, rolesOf([], 'bits'), { computed }).derived).toEqual(['loss', ...copies])
  })
})

test('nothing measured follows by definition from a column that is computed from it', () => {
  const log = logOf(80, (_, random) => {
    const [size, flops] = [Math.exp(random.normal()), Math.exp(random.normal())]
    return { size, flops, loss: Math.exp(0.1 * random.normal()) / (size * flops) ** 0.2 }
  })
  const defined = (formula: string, set: string[], ...outcomes: string[]) => {
    const settings = { computed: [{ name: 'D', formula }], columns: [{ column: 'D', use: 'used' as const }] }
    const { implied, variables } = prepareTable(log, rolesOf(set, ...outcomes), settings).summary
    const effects = implied.flatMap((each) =>
      each.kind === 'required' && each.arc === 'cause' ? each.to : [],
    )
    return { variables, effects: [...new Set(effects)] }
  }
  expect(defined('flops / size', ['D', 'size'], 'loss')).toEqual({
    variables: ['size', 'loss', 'D'],
    effects: [],
  })
  expect(defined('flops / size', ['D'], 'loss', 'flops').effects).toEqual([])
  expect(defined('loss / size', ['size'], 'loss').effects).toEqual(['D'])
})

describe('kinds', () => {
  const kindOf = (name: string, cells: (string | number)[], linear = false) => {
    const [{ kind, levels }] = describeColumns(
      tableOf(30, (row) => ({ [name]: cells[row % cells.length] })),
      settingsOf({ linear }),
      [],
    )
    return [kind, ...(levels ?? [])].join(' ')
  }

  test.each([
    ['Diet', [2, 1, 3], 'category 1 2 3'],
    ['engine_type', [0, 1, 2], 'category 0 1 2'],
    ['region code', [10, 40, 70], 'category 10 40 70'],
    ['drug', [0, 10, 20], 'number'],
    ['age group', [1, 2, 3], 'number'],
    ['threads', [1, 2, 3], 'number'],
    ['heat', ['High', 'low', 'Medium'], 'ordered low Medium High'],
    ['heat', ['high', 'low'], 'binary low high'],
    ['shirt', ['XL', 'S', 'L', 'M'], 'ordered S M L XL'],
    [
      'q1',
      ['Agree', 'Strongly agree', 'Neutral', 'Strongly_Disagree'],
      'ordered Strongly_Disagree Neutral Agree Strongly agree',
    ],
    ['heat', ['high', 'low', 'auto'], 'category auto high low'],
    ['heat', ['high', 'mid', 'medium'], 'category high medium mid'],
  ])('%s of %j is %s', (name, cells, kind) => {
    expect(kindOf(name, cells)).toBe(kind)
  })

  test('classic path analysis takes values as they are, and so does the notice’s offer', () => {
    expect(kindOf('Diet', [1, 2, 3], true)).toBe('number')
    const log = logOf(30, (row, random) => ({ Diet: 1 + (row % 3), y: random.normal() }))
    const { offers } = prepareTable(log).summary.notices.find(({ topic }) => topic === 'codes')!
    expect(traitsOf(prepareTable(log, [], offers[0].settings).summary, 'Diet').kind).toBe('number')
  })

  test('an order does not reach a level at which the outcome has no value', () => {
    const log = logOf(60, (row, random) => ({
      arm: ['low', 'medium', 'high'][row % 3],
      y: row % 3 === 2 ? null : random.normal(),
    }))
    expect(traitsOf(prepareTable(log, rolesOf(['arm'], 'y')).summary, 'arm').kind).toBe('category')
  })
})

describe('indicators', () => {
  /** One more level than `names` has, if `dropped`. */
  const oneHot = (names: string[], dropped = false) =>
    logOf(90, (row, random) => ({
      ...Object.fromEntries(
        names.map((name, at) => [name, Number(row % (names.length + Number(dropped)) === at)]),
      ),
      y: random.normal(),
    }))

  test.each([
    [['kind_a', 'kind_b', 'kind_c', 'kind_d'], false, 'kind: a b c d'],
    [['paint_dark_red', 'paint_dark_blue', 'paint_green'], false, 'paint: dark_red dark_blue green'],
    [['opt=sgd', 'opt=lion'], true, 'opt: sgd lion other'],
    [['C(dose)[T.2]', 'C(dose)[T.3]'], true, 'C(dose): 2 3 other'],
    [
      ['Speciessetosa', 'Speciesversicolor', 'Speciesvirginica'],
      false,
      'Species: setosa versicolor virginica',
    ],
    [['red', 'green', 'blue'], false, 'red to blue: red green blue'],
  ])('%j are one category', (names, dropped, expected) => {
    const log = oneHot(names, dropped)
    const { name, levels, values } = frameOf(log, settingsOf()).columns.at(-1)!
    const inRows = [...values.subarray(0, levels!.length)].map((code) => levels![code])
    expect(`${name}: ${inRows.join(' ')}`).toBe(expected)
    expect(prepareTable(log).summary.variables).toEqual(['y', name])
  })

  test('switches that share a prefix stay apart, and so do rare ones that never met by chance', () => {
    const switches = logOf(64, (row) => ({
      use_a: row & 1,
      use_b: (row >> 1) & 1,
      had_c: Number(row < 3),
      had_d: Number(row > 60),
    }))
    expect(frameOf(switches, settingsOf()).columns).toHaveLength(4)
  })

  test('naming one of them keeps them apart', () => {
    const log = oneHot(['kind_a', 'kind_b'], true)
    expect(prepareTable(log, rolesOf(['kind_a'], 'y')).summary.variables).toEqual(['kind_a', 'kind_b', 'y'])
  })
})
