import { describe, expect, test } from 'vitest'
import { sewall, sewallJson } from '../support/cli.ts'
import { realData } from '../support/shared.ts'

interface JsonArc {
  from: string
  to: string
  kind: string
  estimate: number
  of?: string[]
}

const search = (name: string, outcome: string, ...flags: string[]) =>
  sewallJson('search', realData(name), '--outcome', outcome, ...flags)

const causesOf = (arcs: JsonArc[], outcome: string) => [
  ...new Set(
    arcs.flatMap(({ from, to, kind, of }) => (kind === 'cause' && to === outcome ? (of ?? from) : [])),
  ),
]

describe('real experiments, at the defaults', { timeout: 120_000 }, () => {
  const AIRFOIL = 'airfoil-self-noise.continuous.txt'

  test('airfoil: Chord and Attack covary, the arcs pass their test at 1%, and the configurations are the evidence', () => {
    const knowledge = realData('airfoil-self-noise.knowledge.txt')
    const { models, warnings } = search(AIRFOIL, 'Pressure', '--knowledge', knowledge, '--method', 'exact')
    expect(models[0].arcs).toContainEqual(
      expect.objectContaining({ from: 'Attack', to: 'Chord', kind: 'correlation' }),
    )
    expect(models[0].fit.pvalue).toBeGreaterThan(0.01)
    expect(causesOf(models[0].arcs, 'Pressure')).toEqual(
      expect.arrayContaining(['Frequency', 'Velocity', 'Chord']),
    )
    expect(warnings.join()).toMatch(/106 configurations .* the configuration is the unit of evidence/)
  })

  test('airfoil: the configurations are pointed out without knowledge, and counted once the roles are accepted', () => {
    expect(search(AIRFOIL, 'Pressure').warnings.join()).toContain(
      '106 configurations of Attack, Chord and Velocity',
    )
    expect(search(AIRFOIL, 'Pressure', '--accept-roles').models[0].equations.Displacement.unit).toBe(
      'configuration',
    )
    expect(search(AIRFOIL, 'Pressure', '--accept-roles', '--linear').models[0].method.clusters).toBe(106)
  })

  test('yacht: the speed acts along a curve that explains over 90% of the resistance', () => {
    const set = ['--set', 'cent-boy,prismatic,len-disp,beam-draught,len-beam,froude']
    const [best] = search('yacht.hydrodynamics.continuous.txt', 'res-resist', ...set).models
    expect(best.arcs).toContainEqual(
      expect.objectContaining({ from: 'froude~1', to: 'res-resist', of: ['froude'] }),
    )
    expect(best.rSquared['res-resist']).toBeGreaterThan(0.9)
    expect(
      sewall('search', realData('yacht.hydrodynamics.continuous.txt'), '--accept-roles').stdout,
    ).toContain('froude (along a curve')
  })

  test('Algerian fires: the year goes, text stays, and the index follows from its two parts', () => {
    const knowledge = realData('algerian-forest-fires.knowledge.txt')
    const { variables, models } = search(
      'algerian-forest-fires.mixed.maximum.2.txt',
      'FWI',
      '--knowledge',
      knowledge,
      '--top',
      '1',
    )
    expect(variables).not.toContain('year')
    expect(variables).toEqual(expect.arrayContaining(['Region', 'Fire']))
    expect(causesOf(models[0].arcs, 'FWI')).toEqual(expect.arrayContaining(['ISI', 'BUI']))
    expect(models[0].rSquared.FWI).toBeGreaterThan(0.95)
  })

  test('hitters: players without a salary still count', () => {
    const { n, variables, models } = search('hitters.txt', 'Salary', '--top', '1')
    expect([n, variables.length, models[0].converged]).toEqual([322, 20, true])
    expect(models[0].rSquared.Salary).toBeGreaterThan(0.35)
  })

  test('residential buildings: exact combinations are set aside, and the price follows the starting price', () => {
    const { warnings, models } = search('residential-building.continuous.txt', 'V-9', '--top', '1')
    expect(warnings.join()).toMatch(/\d+ columns are set aside as exact combinations/)
    expect(models[0].arcs.map(({ estimate }: JsonArc) => estimate).every(Number.isFinite)).toBe(true)
    expect(causesOf(models[0].arcs, 'V-9')).toContain('V-8')
  })
})
