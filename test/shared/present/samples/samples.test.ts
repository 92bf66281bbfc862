import { expect, it } from 'vitest'
import { prepare } from '#shared/search/prepare.ts'
import { arcText } from '#shared/graph/model.ts'
import { sampleNamed } from '#shared/present/samples/index.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { soloWork } from '#shared/work.ts'
import { searchOptions } from '../../../support/beliefs.ts'

async function searched(id: string, keep = (_kind: string) => true) {
  const { source, settings, knowledge: all, truth } = sampleNamed(id).load()
  const knowledge = all.filter(({ kind }) => keep(kind))
  const { result } = await runSearch(
    prepare(source, settings, knowledge),
    knowledge,
    searchOptions(),
    soloWork(),
  )
  const arcs = result.models[0].fit.arcs
  return { result, arcs, truth: truth?.arcs ?? [] }
}

const texts = (arcs: Parameters<typeof arcText>[0][]) => arcs.map(arcText).sort()

it('finds the fire-fighting log’s true causes, all decided, and points out its sampling bias', async () => {
  const { result, arcs, truth } = await searched('fires')
  expect(result.data.moments.n).toBe(215)
  expect(texts(arcs)).toEqual(texts(truth.filter(({ kind }) => kind === 'cause')))
  expect(result.models[0].arcs.filter(({ decided, closeCall }) => !decided || closeCall)).toEqual([])
  expect(result.warnings.join()).toMatch(/windSpeed and thinkSpeed are independent/)
})

it('draws that bias as a correlation once the independence is not declared', async () => {
  const { arcs } = await searched('fires', (kind) => kind !== 'independent')
  expect(texts(arcs.filter(({ kind }) => kind === 'correlation'))).toEqual(['thinkSpeed ↔ windSpeed'])
})

it('finds the sweep’s sweet spot, interaction, replicates and failed runs, and leaves out its inert setting', async () => {
  const { result, arcs, truth } = await searched('sweep')
  expect(texts(arcs)).toEqual(texts(truth))
  expect(arcs.find(({ from }) => from === 'learningRate')!.shapes).toEqual(['curve'])
  expect(arcs.find(({ from }) => from === 'dropout')!.interactsWith).toEqual(['network'])
  expect(result.data.clusters).toBe(72)
  expect(result.data.notices.map(({ text }) => text).join()).toContain('not at random')
})

it('gives lavaan’s coefficients for occupation from Blau and Duncan’s correlations', async () => {
  const { result } = await searched('blau-duncan')
  const causes = result.models[0].fit.arcs.filter(({ to }) => to === 'occupation')
  expect(causes.map(({ from, strength }) => [from, strength])).toEqual([
    ['education', expect.closeTo(0.3945, 3)],
    ['fatherOccupation', expect.closeTo(0.1151, 3)],
    ['firstJob', expect.closeTo(0.2807, 3)],
  ])
})
