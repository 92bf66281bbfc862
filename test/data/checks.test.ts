import { describe, expect, it } from 'vitest'
import { sewallJson } from '../support/cli.ts'
import { realData } from '../support/shared.ts'

/** The flags that the warning about `subject` offers. */
function offered(warnings: string[], subject: RegExp): string[] {
  return warnings
    .find((warning) => subject.test(warning))!
    .match(/: (--.*)/)![1]
    .split(' ')
}

describe('notices on real data', () => {
  it('see the yacht’s curved resistance, and offer a transform that lifts R² past 0.9', () => {
    const args = [
      'search',
      realData('yacht.hydrodynamics.continuous.txt'),
      '--outcome',
      'res-resist',
      '--top',
      '1',
    ]
    const before = sewallJson(...args)
    expect(before.models[0].rSquared['res-resist']).toBeLessThan(0.7)
    const after = sewallJson(...args, ...offered(before.warnings, /res-resist follows froude along a curve/))
    expect(after.models[0].rSquared['res-resist']).toBeGreaterThan(0.9)
  })

  it('see that the Sachs data are skewed and far from normal, and offer logarithms that end the skew', () => {
    const args = ['search', realData('sachs.2005.continuous.txt'), '--method', 'exact', '--top', '1']
    const { warnings } = sewallJson(...args)
    expect(offered(warnings, /far from normal/)).toEqual(['--robust'])
    const flags = offered(warnings, /heavily skewed/)
    expect(flags[0]).toBe('--log')
    expect(sewallJson(...args, ...flags).warnings.join()).not.toContain('skewed')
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
    '--no-curves',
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
