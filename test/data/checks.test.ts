import { describe, expect, it } from 'vitest'
import { prepare } from '#shared/search/prepare.ts'
import { sewallJson } from '../support/cli.ts'
import { readPaths } from '../support/reading.ts'
import { realData } from '../support/shared.ts'
import { settingsOf } from '../support/tables.ts'

describe('where classic path analysis misfits real data', () => {
  it('a notice names the yacht’s curved resistance, and equations lift R² past 0.9', () => {
    const args = [
      'search',
      realData('yacht.hydrodynamics.continuous.txt'),
      '--outcome',
      'res-resist',
      '--top',
      '1',
    ]
    const classic = sewallJson(...args, '--linear')
    expect(classic.models[0].rSquared['res-resist']).toBeLessThan(0.7)
    expect(classic.warnings.join()).toMatch(/contradict straight lines .* res-resist/)
    expect(sewallJson(...args).models[0].explained['res-resist']).toBeGreaterThan(0.9)
  })

  it('a notice says that the Sachs data are far from normal, and equations take their logarithms', async () => {
    const path = realData('sachs.2005.continuous.txt')
    const { warnings } = sewallJson('search', path, '--method', 'exact', '--top', '1', '--linear')
    expect(warnings.join()).toMatch(/contradict straight lines with normal errors for raf/)
    const { traits } = prepare((await readPaths([path])).source, settingsOf(), []).summary
    expect(traits.filter(({ scale }) => scale.kind === 'identity')).toEqual([])
    expect(traits.filter(({ scale }) => scale.kind === 'log').length).toBeGreaterThan(traits.length / 2)
  })
})

it('the airfoil data’s bootstrap resamples configurations, and agrees with the clustered errors', () => {
  const knowledge = realData('airfoil-self-noise.knowledge.txt')
  const flags = [
    '--outcome',
    'Pressure',
    '--knowledge',
    knowledge,
    '--top',
    '1',
    '--linear',
    '--bootstrap',
    '500',
  ]
  const [{ arcs, bootstrap, method }] = sewallJson(
    'search',
    realData('airfoil-self-noise.continuous.txt'),
    ...flags,
  ).models
  expect([method.clusters, bootstrap.unit]).toEqual([106, 'cluster'])
  for (const [at, { se }] of arcs.entries())
    expect(Math.abs(Math.log(bootstrap.arcs[at].raw.se / se))).toBeLessThan(0.3)
})
