import { expect, test } from 'vitest'
import { randomSource } from '#shared/numeric/random.ts'
import { effectSentence, headline, methodNotes } from '#shared/present/answers/effects-text.ts'
import { effectsOf, population, rowsOf, shuffledRows } from '../../support/answers.ts'
import { tableOf } from '../../support/tables.ts'

const sign = (row: number, bit: number) => 2 * ((row >> bit) & 1) - 1
const real = ({ effects }) =>
  effects.flatMap(({ of, verdict }) => (verdict === 'real' ? of.join(':') : [])).sort()
const share = (trials: number, happens: (seed: number) => boolean) =>
  Array.from({ length: trials }, (_, seed) => happens(seed + 1)).filter(Boolean).length / trials

test('an unreplicated half fraction finds its effects, and names what each is mixed with', () => {
  const { normal } = randomSource(1)
  const table = tableOf(8, (row) => {
    const [a, b, c] = [0, 1, 2].map((bit) => sign(row, bit))
    return { a, b, c, d: a * b * c, y: 50 + 6 * a + 5 * a * c + 0.2 * normal() }
  })
  const found = effectsOf(table, ['a', 'b', 'c', 'd'])
  expect([found.errors, real(found)]).toEqual(['smaller effects', ['a', 'a:c']])
  expect(found.by.a.contrasts[0].effect).toBeCloseTo(12, 0)
  expect(found.by.a.aliases).toEqual([['b', 'c', 'd']])
  expect(effectSentence(found.by['a:c'], found)).toContain('cannot tell a × c from b × d')
})

test('two settings that always move together share one estimate, and both say so', () => {
  const { normal } = randomSource(1)
  const { by } = effectsOf(
    tableOf(24, (row) => ({ a: row % 2, b: 10 * (row % 2), c: row % 3, y: (row % 2) + 0.1 * normal() })),
    ['a', 'b', 'c'],
  )
  expect([by.a.verdict, by.a.aliases, by.b.verdict, by.b.aliases]).toEqual([
    'real',
    [['b']],
    'untested',
    [['a']],
  ])
})

test('centre points show a curve without pinning it on the first setting', () => {
  const { normal } = randomSource(2)
  const table = tableOf(21, (row) => {
    const [a, b, c] = [0, 1, 2].map((bit) => (row < 16 ? sign(row, bit) : 0))
    return { a, b, c, y: 2 * b + 3 * c * c + 0.3 * normal() }
  })
  const found = effectsOf(table, ['a', 'b', 'c'])
  expect([real(found), found.curvature]).toEqual([['b'], true])
})

test('a level that was never run with another gets no mean there, and the rest are right', () => {
  const { normal } = randomSource(3)
  const cells = ['xp', 'xq', 'xr', 'yp', 'yq', 'zq', 'zr', 'zp']
  const table = tableOf(160, (row) => {
    const [a, b] = cells[row % 8]
    return { a, b, y: 10 + 'xyz'.indexOf(a) + (a === 'z' && b === 'r' ? 4 : 0) + 0.2 * normal() }
  })
  const { by } = effectsOf(table, ['a', 'b'])
  expect([by['a:b'].df, by['a:b'].verdict]).toEqual([3, 'real'])
  expect(by['a:b'].contrasts.map(({ to, effect }) => [to.join(''), Math.round(effect) + 0])).toEqual([
    ['yq', 0],
    ['zq', 0],
    ['zr', 4],
  ])
})

test('on a logarithmic scale, an effect is still a difference of means in the outcome’s units', () => {
  const { normal, uniform } = randomSource(4)
  const table = tableOf(1000, (row) => {
    const x = uniform()
    return { a: row % 2, x, y: Math.exp(1 + (row % 2) + 2 * x + 0.5 * normal()) }
  })
  const found = effectsOf(table, ['a', 'x'])
  const truth = (Math.E - 1) * Math.exp(1 + 0.125) * ((Math.exp(2) - 1) / 2)
  const [{ lower, upper }] = found.by.a.contrasts
  expect([found.scale, real(found), lower! < truth && truth < upper!]).toEqual(['log', ['a', 'x'], true])
})

test('a setting that was swept in order is not credited with the drift, nor a subject’s dose with the subject', () => {
  const { normal, uniform } = randomSource(5)
  const drifting = tableOf(120, (row) => {
    const a = Number(uniform() < row / 120)
    return {
      started: new Date(Date.UTC(2026, 0, 1) + row * 60_000).toISOString(),
      a,
      y: row / 20 + 0.3 * normal(),
    }
  })
  expect(effectsOf(drifting, ['a'])).toMatchObject({ drift: 'started', by: { a: { verdict: 'none' } } })
  const frailty = Array.from({ length: 20 }, normal)
  const subjects = tableOf(200, (row) => {
    const dose = frailty[row % 20] + 0.5 * normal()
    return { subject: `s${row % 20}`, dose, y: 2 * frailty[row % 20] - 0.5 * dose + 0.2 * normal() }
  })
  const { unit, by } = effectsOf(subjects, ['dose'])
  const { from, to, effect } = by.dose.contrasts.at(-1)!
  expect([unit, effect / (Number(to[0]) - Number(from[0]))]).toEqual([
    expect.objectContaining({ name: 'subject', count: 20 }),
    expect.closeTo(-0.5, 1),
  ])
})

test.each([
  ['continuous', 30, (_: number, uniform: () => number) => [uniform(), uniform(), uniform(), uniform()]],
  ['a full factorial', 27, (at: number) => [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9), 0]],
])('repeats that share their luck count once: %s', (_, count, settingsAt) => {
  const fooled = share(40, (seed) => {
    const { normal, uniform } = randomSource(seed)
    const configurations = Array.from({ length: count }, (_, at) => [...settingsAt(at, uniform), normal()])
    const table = tableOf(6 * count, (row) => {
      const [a, b, inert, d, luck] = configurations[row % count]
      return { a, b, inert, d, y: 2 * a + luck + 0.3 * normal() }
    })
    return effectsOf(table, ['a', 'b', 'inert', 'd']).by.inert.verdict === 'real'
  })
  expect(fooled).toBeLessThanOrEqual(0.15)
})

test.each(['multiplicative', 'discrete', 'diverged'])(
  'intervals cover the true effects of a %s log',
  (kind) => {
    const trial = population(kind, 8000, 7)
    const covered = Array.from({ length: 12 }, () => trial(150, false).effects)
    expect(covered.reduce((sum, one) => sum + one) / covered.length).toBeGreaterThan(0.88)
  },
)

test('the order of the rows changes nothing', () => {
  const random = randomSource(6)
  const table = tableOf(1500, () => {
    const [a, b] = [random.uniform(), 'uvw'[random.integer(3)]]
    return { a, b, y: Math.exp(a * a + Number(b === 'v') + 0.4 * random.normal()) }
  })
  const [one, other] = [table, rowsOf(table, shuffledRows(1500, random))].map(
    (each) => effectsOf(each, ['a', 'b']).effects,
  )
  expect(other).toEqual(one)
})

test('“no effect” comes with the size that is ruled out, and too few runs with no verdict', () => {
  const { normal } = randomSource(7)
  const found = effectsOf(
    tableOf(40, (row) => ({ a: row % 2, k: 3, y: normal() })),
    ['a', 'k'],
  )
  const [{ lower, upper }] = found.by.a.contrasts
  expect(effectSentence(found.by.a, found)).toContain(
    `rule out a change of more than ${Math.max(-lower!, upper!).toFixed(3).slice(0, 4)}`,
  )
  expect(methodNotes(found)).toEqual(['k has one value in these runs, so nothing is known of it.'])
  const few = effectsOf(
    tableOf(3, (row) => ({ a: row % 2, b: row >> 1, y: row * row })),
    ['a', 'b'],
  )
  expect(headline(few)).toBe('3 runs are too few to tell what moves y from chance.')
})

test('an arm that is both of two treatments gets treated less control', () => {
  const { normal } = randomSource(8)
  const table = tableOf(400, (row) => {
    const [tone, face] = [row % 2, (row >> 1) % 2]
    return { tone, face, both: tone * face, y: 3 * tone + 3 * tone * face + 0.1 * normal() }
  })
  const { by } = effectsOf(table, ['tone', 'face', 'both'])
  expect([by.both.follows, by.both.contrasts[0].effect, by.tone.contrasts[0].effect]).toEqual([
    ['tone', 'face'],
    expect.closeTo(5, 1),
    expect.closeTo(4.5, 1),
  ])
})

test('whole plots are the error of what is constant in them, whether or not a column names them', () => {
  const { normal } = randomSource(9)
  const luck = Array.from({ length: 18 }, normal)
  const table = tableOf(72, (row) => {
    const plot = row >> 2
    const named = { block: `b${Math.floor(plot / 3)}`, strip: `s${Math.floor(plot / 3)}`, batch: `p${plot}` }
    return { ...named, kind: 'uvw'[plot % 3], dose: row % 4, y: (row % 4) + 2 * luck[plot] + 0.5 * normal() }
  })
  const only = (...names: string[]) => rowsOf(table, [...Array(72).keys()], [...names, 'kind', 'dose', 'y'])
  const dfOf = (...given: Parameters<typeof effectsOf>) => effectsOf(...given).by.kind.errorDf
  expect(dfOf(only('block'), ['block', 'kind', 'dose'])).toBe(10)
  expect(dfOf(only('strip', 'batch'), ['strip', 'kind', 'dose'], { unit: { column: 'batch' } })).toBe(10)
  expect(dfOf(only('batch'), ['batch', 'kind', 'dose'])).toBe(15)
})

test('a few spare runs are no ground for a logarithm', () => {
  const logged = share(40, (seed) => {
    const { normal } = randomSource(seed)
    const table = tableOf(9, (row) => ({
      a: 'pqr'[row % 3],
      b: 'uvw'[Math.floor(row / 3)],
      y: 10 + 4 * (row % 3) + normal(),
    }))
    return effectsOf(table, ['a', 'b']).scale === 'log'
  })
  expect(logged).toBeLessThanOrEqual(0.05)
})

test('where there is next to no noise, a multiplying effect is the mean over every run', () => {
  const { normal, uniform } = randomSource(10)
  const others = Array.from({ length: 600 }, () => Math.exp(3 * uniform()))
  const table = tableOf(1200, (row) => ({
    a: row % 2,
    x: Math.log(others[row >> 1]),
    y: others[row >> 1] * (1 + (row % 2)) * (1 + 1e-5 * normal()),
  }))
  expect(effectsOf(table, ['a', 'x']).by.a.contrasts[0].effect).toBeCloseTo(
    others.reduce((sum, one) => sum + one) / 600,
    3,
  )
})
