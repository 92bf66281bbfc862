import { readFileSync, writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'

const file = scratchFiles()
const folder = file('samples')
const fires = [`${folder}/fires.csv`, '--knowledge', `${folder}/fires.knowledge.json`]

it('writes samples that search as its message says, and never over other files', () => {
  const search = (name: string) =>
    sewall('sample', name, '--to', folder).stdout.trim().split('sewall ').at(-1)!.split(' ')
  expect(sewallJson(...search('blau-duncan')).n).toBe(20_700)
  expect(sewallJson(...search('sweep')).variables).not.toContain('seed')
  writeFileSync(`${folder}/fires.csv`, 'my own data')
  expect(sewall('sample', 'fires', '--to', folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  })
  expect(readFileSync(`${folder}/fires.csv`, 'utf8')).toBe('my own data')
  expect(sewall('sample', 'fires', '--to', folder, '--force').status).toBe(0)
})

it('simulates a model with a hidden variable, searches it and scores the result', () => {
  const arcs = ['xa', 'ha', 'hb', 'yb'].map(([from, to]) => ({ from, to, kind: 'cause' }))
  const [model, log, truth] = [
    file('model.json', JSON.stringify({ arcs })),
    file('log.csv'),
    file('truth.json'),
  ]
  sewall(
    'simulate',
    '--model',
    model,
    '--hide',
    'h',
    '--rows',
    '2000',
    '--exact',
    '--out',
    log,
    '--truth',
    truth,
  )
  expect(readFileSync(log, 'utf8').split('\n')[0]).toBe('x,a,b,y')
  const session = file('log.sewall')
  const found = file('found.json', JSON.stringify(sewallJson('search', log, '--session', session)))
  const score = sewallJson('score', found, '--truth', truth)
  expect(score.models[0]).toMatchObject({ classDistance: 0, links: { shared: 3, recall: 1, precision: 1 } })
  expect(score.models[1].classDistance).toBeGreaterThan(0)
  expect(
    sewallJson('score', session, '--truth', truth).models.map(({ links }: { links: object }) => links),
  ).toEqual(score.models.map(({ links }: { links: object }) => links))
  expect(sewall('simulate', '--model', model, '--out', model).stderr).toContain('already used')
})

it('prints FBD’s trace at a threshold set by hand', () => {
  const { fbd } = sewallJson('search', ...fires, '--method', 'fbd', '--omega', '0.3')
  expect(fbd[0]).toMatchObject({ variable: 'finishTime', threshold: 0.3 })
  expect(fbd[0].candidates).toContainEqual(expect.objectContaining({ name: 'plans', verdict: 'omega' }))
  expect(sewall('search', ...fires, '--omega', '0.3')).toMatchObject({ status: 2, stdout: '' })
})

it('gives the same study and the same recovery curves on any number of threads', () => {
  const study = (threads: string) =>
    sewallJson('study', 'hidden-causes', '--method', 'fbd', '--threads', threads)
  const [one, three] = [study('1'), study('3')]
  expect(three).toEqual(one)
  expect(one.studies[0].description).toContain('reconstruction')
  const curves = (threads: string) =>
    sewallJson('runs-needed', ...fires, '--sizes', '20,500', '--trials', '8', '--threads', threads)
  expect(curves('2')).toEqual(curves('1'))
})
