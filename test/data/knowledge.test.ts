import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import type { Arc } from '#shared/graph/model.ts'
import { sewallJson } from '../support/cli.ts'
import { realData } from '../support/shared.ts'

const FILES = [
  ['airfoil-self-noise.knowledge.txt', 'airfoil-self-noise.continuous.txt'],
  ['algerian-forest-fires.knowledge.txt', 'algerian-forest-fires.mixed.maximum.2.txt'],
  ['cites.knowledge.txt', 'cites.cov.txt'],
  ['yacht-hydrodynamics.knowledge.txt', 'yacht.hydrodynamics.continuous.txt'],
]

test('every knowledge file is among those tested', () => {
  const names = readdirSync(dirname(realData(FILES[0][0]))).filter((name) => name.includes('knowledge'))
  expect(names.sort()).toEqual(FILES.map(([knowledge]) => knowledge))
})

test.for(FILES)('%s loads against its data, and no cause runs against its tiers', ([knowledge, data]) => {
  const { tiers } = sewallJson('knowledge', realData(knowledge), realData(data)).beliefs[0].constraint
  const tierOf = (name: string): number =>
    tiers.findIndex(({ variables }: { variables: string[] }) => variables.includes(name))
  const { models } = sewallJson('search', realData(data), '--knowledge', realData(knowledge))
  const causes: (Arc & { of?: string[] })[] = models.flatMap(({ arcs }: { arcs: Arc[] }) =>
    arcs.filter(({ kind }) => kind === 'cause'),
  )
  expect(causes.length).toBeGreaterThan(10)
  expect(
    causes.filter(
      ({ from, to, of = [from] }) => tierOf(to) >= 0 && of.some((name) => tierOf(name) > tierOf(to)),
    ),
  ).toEqual([])
})

test('on the airfoil data, the exact search correlates Chord with Attack, and its arcs pass their test at 1%', () => {
  const [knowledge, data] = FILES[0].map(realData)
  const { search, models } = sewallJson(
    'search',
    data,
    '--outcome',
    'Pressure',
    '--knowledge',
    knowledge,
    '--method',
    'exact',
  )
  expect(search.optimal).toBe(true)
  expect(models[0].arcs).toContainEqual(
    expect.objectContaining({ from: 'Attack', to: 'Chord', kind: 'correlation' }),
  )
  expect(models[0].fit.pvalue).toBeGreaterThan(0.01)
})
