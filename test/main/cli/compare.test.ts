import { expect, test } from 'vitest'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'
import { simulated } from '../../support/compared.ts'
import { modelOf } from '../../support/models.ts'

const file = scratchFiles()
const { names, columns } = simulated({ a: {}, b: { a: 0.6 }, y: { a: 0.25, b: 0.5 } }, 200)
const log = file(
  'log.csv',
  [names, ...Array.from(columns[0], (_, row) => columns.map((column) => column[row]))].join('\n'),
)
const model = (name: string, text: string) => [
  '--model',
  file(name, JSON.stringify({ arcs: modelOf(text).arcs })),
]
const [chain, full, direct] = [
  model('chain.json', 'a>b b>y'),
  model('full.json', 'a>b b>y a>y'),
  model('direct.json', 'a>y'),
]

test('model files get their relation, weights, cross-validated fit, consensus and next test', () => {
  const { models, pairs, folds, consensus, testNext } = sewallJson(
    'compare',
    log,
    '--outcome',
    'y',
    ...chain,
    ...full,
  )
  expect(pairs).toMatchObject([{ between: ['chain.json', 'full.json'], kind: 'nested', test: { df: 1 } }])
  expect(pairs[0].test.chisq).toBeCloseTo(models[0].fit.chisq, 8)
  expect(models[0].weight + models[1].weight).toBeCloseTo(1, 10)
  expect(folds).toEqual({ count: 10, byCluster: false })
  expect(models[1].crossValidated.rSquared[0].value).toBeLessThan(models[1].rSquared.y)
  expect(consensus.arcs.at(-1)).toMatchObject({ from: 'a', to: 'y', support: models[1].weight })
  expect(testNext.experiments[0].variable).toMatch(/^[ab]$/)
})

test('the table exports with its figures as numbers', () => {
  const { stdout } = sewall('compare', log, ...chain, ...full, '--table', 'csv')
  expect(stdout).toMatch(/^Section,Figure,chain.json,full.json\n/)
  expect(stdout).toContain('\nFit,df,1,0\n')
  expect(stdout).toMatch(/,a → y,,0\.\d+\n/)
})

test('models of different variables are not comparable, unless all are fitted to all', () => {
  expect(sewall('compare', log, ...direct, ...full).stdout).toMatch(/not comparable\n.*only full.json has b/)
  expect(sewallJson('compare', log, ...direct, ...full, '--all-variables').pairs[0].test.df).toBe(2)
})

test('a session’s models are compared by rank, and a wrong request is named', () => {
  const session = file('log.sewall')
  expect(sewall('search', log, '--outcome', 'y', '--session', session).status).toBe(0)
  expect(sewall('compare', session).stdout).toMatch(
    /^Model 1 and Model 2: [^]*\nConsensus of [^]*\nWhat to test next/,
  )
  expect(sewallJson('compare', session, '--model', '3', '--model', 'Model 1').pairs[0].between).toEqual([
    'Model 3',
    'Model 1',
  ])
  expect(sewall('compare', session, '--model', 'mine')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no model "mine"'),
  })
  expect(sewall('compare', log, ...chain)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('at least two'),
  })
})
