import { describe, expect, test } from 'vitest'
import { prepare } from '#shared/search/prepare.ts'
import { breachesOf } from '#shared/present/diagram/breaches.ts'
import { focused, nearestOf } from '#shared/present/diagram/focus.ts'
import { figureOf } from '#shared/present/diagram/model-figure.ts'
import { diagramSvg } from '#shared/present/diagram/svg.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { pairKey } from '#shared/graph/model.ts'
import { tableOfRecords } from '#shared/present/samples/sample.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { compared, simulated } from '../../../support/compared.ts'
import { preparedOf } from '../../../support/fits.ts'
import { modelOf } from '../../../support/models.ts'

const texts = (svg: string) => Array.from(svg.matchAll(/<text[^>]*>([^<]*)</g), ([, text]) => text)

const { names, columns } = simulated(
  {
    wind: {},
    crew: { wind: 0.4 },
    fuel: {},
    spread: { wind: 0.8, fuel: 0.5 },
    smoke: { spread: 0.6 },
    plans: { crew: -0.5 },
    finish: { spread: 0.7, plans: 0.5, crew: -0.15 },
    shift: {},
  },
  400,
)
const data = preparedOf(names, columns)
const knowledge: Knowledge = [
  ...['wind', 'crew'].map((variable) => ({ kind: 'exogenous' as const, variable })),
  { kind: 'outcome', variable: 'finish' },
  { kind: 'required', from: 'spread', to: 'finish', arc: 'cause' },
]
const fire = compared(
  'wind~crew wind>spread fuel>spread spread>smoke crew>plans spread>finish plans>finish crew>finish',
  data,
  knowledge,
)

test('every mark is drawn as in the reference picture', async () => {
  const arcs = fire.arcs.map((arc) => ({
    ...arc,
    closeCall: arc.from === 'crew' && arc.to === 'finish',
    support: arc.from === 'crew' && arc.to === 'finish' ? 0.64 : undefined,
    decided: arc.from !== 'fuel',
    mayBeHidden: arc.from === 'plans',
  }))
  await expect(diagramSvg({ ...fire, arcs, title: 'Simulated fires' })).toMatchFileSnapshot(
    '../../../fixtures/diagrams/marks.svg',
  )
})

describe('the figure', () => {
  test('has R² in caused variables only, and sets apart those with no path to the outcome', () => {
    const { variables } = figureOf(fire)
    expect(variables.filter(({ detail }) => !detail).map(({ name }) => name)).toEqual([
      'wind',
      'crew',
      'fuel',
      'shift',
    ])
    expect(variables.filter(({ apart }) => apart).map(({ name }) => name)).toEqual(['smoke', 'shift'])
  })

  test('does not set apart a variable that an undecided arc may lead from', () => {
    const arcs = modelOf('m>a m>y').arcs.map((arc) => ({ ...arc, decided: arc.to === 'y' }))
    expect(figureOf({ arcs, outcomes: ['y'] }).variables.filter(({ apart }) => apart)).toEqual([])
  })

  test('tells every kind of arc apart without its colour', () => {
    const cause = { ...fire.arcs[1], decided: true, mayBeHidden: false }
    const forms = [
      {},
      { decided: false },
      { closeCall: true },
      { mayBeHidden: true },
      { required: true },
      { kind: 'correlation' as const },
    ]
    const fit = (strength: number) => ({ ...fire.fit, arcs: [{ ...fire.fit.arcs[1], strength }] })
    const pictures = [
      ...forms.map((form) => ({ arcs: [{ ...cause, ...form }], fit: fit(0.5) })),
      { arcs: [cause], fit: fit(-0.5) },
      { arcs: [cause], fit: fit(0.5), tentative: true },
    ].map((model) =>
      diagramSvg({ ...model, legend: false }).replace(/#\w{6}|<title>.*?<\/title>| opacity=".*?"/g, ''),
    )
    expect(new Set(pictures).size).toBe(8)
  })

  test('gives raw coefficients on request, and says when weak arcs are hidden', () => {
    const { estimate } = fire.fit.arcs[1]
    expect(texts(diagramSvg({ ...fire, coefficients: 'raw' }))).toContain(`+${estimate!.toFixed(3)}`)
    const svg = diagramSvg({ ...fire, hideBelow: 0.2 })
    expect(svg).not.toContain('crew → finish')
    expect(svg).toContain('spread → finish')
    expect(texts(svg).join(' ')).toContain('Arcs weaker than 0.20 are hidden.')
  })

  test('draws a category as one box, with its joint strength', () => {
    const shift = { a: 0, b: 3, c: -3 }
    const records = Array.from(columns[0], (noise, row) => {
      const plan = (['a', 'b', 'c'] as const)[row % 3]
      return { plan, y: shift[plan] + noise }
    })
    const model = compared('plan>y', prepare(tableOfRecords(records), defaultSettings(), []))
    const { variables, arcs } = figureOf(model)
    expect(variables.map(({ name }) => name)).toEqual(['plan', 'y'])
    expect(arcs).toMatchObject([{ from: 'plan', icons: ['category'], tone: 'unsigned' }])
    // With one cause, its joint strength is the multiple correlation.
    expect(arcs[0].strength ** 2).toBeCloseTo(model.fit.equations[1].explained!, 8)
  })

  test('marks curves and interactions on arcs, and scales and families on boxes', () => {
    const [a, b, noise] = [columns[0], columns[2], columns[7]]
    const records = Array.from(a, (_, row) => ({
      a: a[row],
      b: b[row],
      y: Math.exp(0.5 * a[row] ** 2 + a[row] * b[row] + 0.2 * noise[row]),
      passed: b[row] + columns[1][row] > 0 ? 'yes' : 'no',
    }))
    const settings = { ...defaultSettings(), columns: [{ column: 'y', transform: 'log' as const }] }
    const prepared = prepare(tableOfRecords(records), settings, [])
    const model = compared('a>y b>y b>passed', prepared)
    const { variables, arcs } = figureOf(model)
    expect(variables.map(({ tags }) => tags)).toEqual([[], [], ['log'], ['logistic']])
    expect(arcs.map(({ icons }) => icons)).toEqual([['curve', 'interaction'], ['interaction'], []])
    expect(texts(diagramSvg(model))).toEqual(expect.arrayContaining(['Logarithmic scale', 'Two values']))
    // A family says how causes act, so without any it is not marked.
    expect(figureOf(compared('a>y', prepared)).variables[3].tags).toEqual([])
  })

  test('draws an arc that its fit does not have yet without a size', () => {
    const { arcs } = figureOf({
      ...fire,
      arcs: [{ from: 'shift', to: 'smoke', kind: 'cause' }, fire.arcs[1]],
    })
    expect(arcs.map(({ value }) => value)).toEqual([undefined, fire.fit.arcs[1].strength])
  })

  test('says which way an undecided arc leans, and still gives it no head', () => {
    const [arc] = figureOf({
      arcs: [{ from: 'a', to: 'b', kind: 'cause', decided: false, leans: true }],
    }).arcs
    expect(arc).toMatchObject({ head: 'none', description: 'a — b, direction undecided, leans a → b' })
  })

  test('leaves out correlations among settings beyond a few, and counts them', () => {
    const set: Knowledge = ['a', 'b', 'c', 'd'].map((variable) => ({ kind: 'exogenous', variable }))
    const drawn = (text: string, allCorrelations = false) =>
      diagramSvg({ ...modelOf(`a>y m~y ${text}`), knowledge: set, allCorrelations })
    const correlations = (svg: string) => svg.match(/<title>\w ↔ \w/g)!.length
    expect(correlations(drawn('a~b a~c b~c'))).toBe(4)
    expect(correlations(drawn('a~b a~c b~c c~d'))).toBe(1)
    expect(texts(drawn('a~b a~c b~c c~d'))).toContain('Not shown: 4 correlations among settings.')
    expect(correlations(drawn('a~b a~c b~c c~d', true))).toBe(5)
  })
})

test.each([
  ['one arc', 'a>b', ['a', 'b']],
  ['no arc', '', ['a', 'b']],
  ['one variable', '', ['a']],
])('a model with %s draws like any other', (_, text, variables) => {
  const svg = diagramSvg(compared(text, preparedOf(variables, columns.slice(0, variables.length))))
  expect(texts(svg)).toEqual(expect.arrayContaining(variables))
  expect(svg).toMatch(/^<svg [^>]*width="\d{3}" height="\d{2,3}"/)
  expect(svg).not.toMatch(/NaN|Infinity|undefined/)
})

test('names stay text', () => {
  const variables = ['<script>', 'R&D "x"', '__proto__', '風速', 'bell\u0007']
  const svg = diagramSvg({
    variables,
    arcs: [{ from: variables[0], to: variables[2], kind: 'cause' }],
    title: '"><b>',
  })
  expect(texts(svg)).toEqual(
    expect.arrayContaining(['&lt;script&gt;', 'R&amp;D &quot;x&quot;', '__proto__', '風速', 'bell\uFFFD']),
  )
  expect(svg).not.toMatch(/<script|<b>/)
})

describe('a large model', () => {
  const chain = modelOf(Array.from({ length: 299 }, (_, at) => `v${at}>v${at + 1}`).join(' '))

  test('is drawn around its outcome unless the whole is asked for', () => {
    const shown = texts(diagramSvg({ ...chain, outcomes: ['v299'] }))
    expect(shown.filter((text) => /^v\d/.test(text)).sort()).toEqual(
      Array.from({ length: 20 }, (_, at) => `v${280 + at}`),
    )
    expect(shown).toContain('Not shown: 280 more variables.')
    expect(texts(diagramSvg({ ...chain, whole: true })).filter((text) => /^v\d/.test(text))).toHaveLength(300)
  })

  test('keeps the nearest causes and effects of a focus, and no mere siblings', () => {
    const kept = ({ variables }: { variables: { name: string }[] }) => variables.map(({ name }) => name)
    expect(kept(focused(figureOf(modelOf('a>b b>c c>d a>s t>c')), ['b']))).toEqual(['a', 'b', 'c', 'd'])
    expect(kept(nearestOf(figureOf(chain), ['v150'], 3))).toEqual(['v149', 'v150', 'v151'])
  })
})

test('the arcs that break the knowledge are singled out', () => {
  const stated: Knowledge = [...knowledge, { kind: 'neverAffects', from: 'fuel', to: 'smoke' }]
  const model = modelOf('finish>shift plans>wind crew>plans fuel>spread spread>smoke', names)
  const { broken, pairs } = breachesOf(model, data.summary, stated)
  expect(broken.map(({ kind }) => kind).sort()).toEqual(['exogenous', 'neverAffects', 'outcome', 'required'])
  expect(pairs).toEqual(
    new Set([
      pairKey('finish', 'shift'),
      pairKey('plans', 'wind'),
      pairKey('fuel', 'spread'),
      pairKey('spread', 'smoke'),
    ]),
  )
})
