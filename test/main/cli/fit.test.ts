import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'
import { expectNear, fixture } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

const file = scratchFiles()
const modelFile = (arcs: string) =>
  file(`${encodeURIComponent(arcs)}.json`, JSON.stringify({ arcs: modelOf(arcs).arcs }))
const skewed = fixture('skewed-clusters.csv')
const model = modelFile('x~z m~w x>m z>w m>y w>y z>y')
const reference = JSON.parse(readFileSync(fixture('lavaan.json'), 'utf8'))
const { single, grouped } = JSON.parse(readFileSync(fixture('lavaan-rows.json'), 'utf8'))

interface Expected {
  arcs: { from: string; to: string; estimate: number; se: number }[]
  fit: { chisq: number }
}

function expectLavaan(found: Expected, expected: Expected) {
  for (const arc of expected.arcs) {
    const { estimate, se } = found.arcs.find(({ from, to }) => from === arc.from && to === arc.to)!
    expectNear(estimate, arc.estimate, 1e-4, 'estimate')
    expectNear(se, arc.se, 1e-3, 'standard error', 0)
  }
  expectNear(found.fit.chisq, expected.fit.chisq, 1e-4, 'χ²')
}

describe('sewall fit', () => {
  const [blauDuncan] = reference
  const triangle = blauDuncan.covariance.map((row: number[], at: number) => row.slice(0, at + 1).join('\t'))
  const matrix = file(
    'status.cov.txt',
    [blauDuncan.n, blauDuncan.variables.join('\t'), ...triangle].join('\n'),
  )
  const status = file(
    'status.json',
    JSON.stringify({
      arcs: blauDuncan.arcs.map(({ from, to, kind }: Record<string, string>) => ({ from, to, kind })),
    }),
  )

  it('matches lavaan on a published matrix, under the fixed names of the JSON', () => {
    const result = sewallJson('fit', matrix, '--model', status)
    expect(result).toMatchObject({ n: 20_700, variables: blauDuncan.variables })
    const [found] = result.models
    expectLavaan(found, blauDuncan)
    expect(Object.keys(found.fit)).toEqual(Object.keys(blauDuncan.fit))
    expect(Object.keys(found.rSquared)).toEqual(Object.keys(blauDuncan.rSquared))
    expect(Object.keys(found.arcs[0])).toEqual(
      expect.arrayContaining(['kind', 'decided', 'support', 'standardized']),
    )
    expect(Object.keys(found.effects[0])).toEqual(
      expect.arrayContaining(['direct', 'indirect', 'total', 'indirectSe']),
    )
    expect(found.score).toBeTypeOf('number')
  })

  it('uses every row of incomplete data unless told to delete', () => {
    const args = ['fit', fixture('missing-at-random.csv'), '--model', modelFile('x~z x>m m>y z>y')]
    const full = sewallJson(...args)
    expect(full.n).toBe(300)
    expectLavaan(full.models[0], reference[11])
    const complete = readFileSync(args[1], 'utf8')
      .trim()
      .split('\n')
      .filter((line) => !/,,|,$/.test(line))
    expect(sewallJson(...args, '--missing', 'listwise').n).toBe(complete.length - 1)
  })

  it('offers equations for skewed rows, and gives lavaan’s robust errors', () => {
    const heavy = file(
      'heavy.csv',
      `x,y\n${Array.from({ length: 200 }, (_, row) => `${Math.sin(row)},${3 * Math.sin(row) + Math.cos(7 * row) ** 31}`).join('\n')}`,
    )
    expect(sewall('fit', heavy, '--model', modelFile('x>y')).stderr).toContain(
      'choose the equations: --equations',
    )
    expectLavaan(sewallJson('fit', skewed, '--model', model, '--robust').models[0], single[1])
    expectLavaan(sewallJson('fit', skewed, '--model', model, '--cluster', 'unit').models[0], single[2])
  })

  const analyses = '--paths y,z --bootstrap 100 --what-if x+=2 --correlations --diagnose --group group'.split(
    ' ',
  )

  it('adds each analysis to the model’s JSON', () => {
    const [found] = sewallJson('fit', skewed, '--model', model, ...analyses).models
    const effect = found.effects.find(({ from, to }: Record<string, string>) => from === 'x' && to === 'y')
    expect(found.paths[0]).toMatchObject({ from: 'z', to: 'y', remainder: { count: 0 } })
    expect(found.paths[0].paths.map(({ kind }: { kind: string }) => kind).sort()).toEqual([
      'direct',
      'indirect',
      'nonCausal',
    ])
    expect(found.bootstrap).toMatchObject({ samples: 100, failed: 0, routes: { length: 2 } })
    expect(found.whatIf[0].changes.at(-1).change).toBeCloseTo(2 * effect.total, 8)
    expect(found.correlations.predicted).toHaveLength(5)
    expect(found.absent).toMatchObject([{ from: 'x', to: 'y' }])
    expect(found.independences.tested).toBe(3)
    expect(found.modifications.additions.length).toBeGreaterThan(0)
    expectNear(found.grouped.overall.chisq, grouped[0].overall.chisq, 1e-3, 'Wald χ²')
  })

  it('prints each analysis as text', () => {
    const { status: code, stdout } = sewall('fit', skewed, '--model', model, ...analyses)
    expect(code).toBe(0)
    for (const title of [
      '480 rows',
      'Paths between z and y',
      'z ↔ x → m → y',
      'Effect of z on y',
      'Bootstrap: 100',
      'What if x',
      'Predicted and actual',
      'Absent causes',
      'Implied independences',
      'Arcs to add or remove',
      'By group',
    ])
      expect(stdout).toContain(title)
    expect(stdout).not.toMatch(/NaN|undefined|null/)
  })

  it.each([
    [[matrix, '--model', status, '--bootstrap', '100'], 'The bootstrap needs the rows'],
    [[matrix, '--model', status, '--group', 'education'], 'Fitting by group needs the rows'],
    [[skewed, '--model', model, '--estimator', 'cohen1993'], 'only between variables without causes'],
    [[skewed, '--model', model, '--paths', 'x'], 'two variables'],
    [[skewed, '--model', model, '--what-if', 'x=much'], 'needs a number'],
    [[skewed, '--model', modelFile('x>m m>y y>x')], 'cycle'],
  ])('exits with 2 and the cause (%#)', (args, cause) => {
    expect(sewall('fit', ...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })
})

describe('sewall search', () => {
  it('examines its best model, and reruns on resamples', () => {
    const flags =
      '--columns x,m,y --outcome y --set x --method exact --robust --paths x,y --stability 10'.split(' ')
    const [best, second] = sewallJson('search', skewed, ...flags).models
    expect([best.method.errors, second.method.errors]).toEqual(['robust', 'robust'])
    expect(best.paths[0].sums.indirect).toBeGreaterThan(0)
    expect(best.stability).toMatchObject({ samples: 10, links: { 0: { linked: 1 } } })
    expect(sewall('search', skewed, ...flags).stdout.match(/optimistic|Stability/g)).toEqual([
      'optimistic',
      'Stability',
    ])
  })
})
