import { readFileSync } from 'node:fs'
import { beforeAll, describe, expect, test } from 'vitest'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'
import { modelOf } from '../../support/models.ts'
import { serviceLog, WILD_ROWS } from '../../support/service.ts'
import { csvOf, tableOf } from '../../support/tables.ts'

type Json = ReturnType<typeof sewallJson>

const ROWS = 400
const file = scratchFiles()
const log = file('service.csv', csvOf(serviceLog(ROWS).source))
const roles = '--set threads,load,cache --outcome latency --outcome alarm'.split(' ')
const model = file(
  'service.json',
  JSON.stringify(modelOf('threads>latency load>latency cache>latency load>retries retries>alarm')),
)
const termsInto = ({ arcs }: Json, effect: string): string[] =>
  arcs.flatMap(({ from, to }: Json) => (to === effect ? from : []))

describe('a search at the defaults', () => {
  const [session, report] = [file('service.sewall'), file('service.html')]
  let found: Json
  beforeAll(() => {
    const files = ['--session', session, '--report', report]
    found = sewallJson('search', log, ...roles, '--top', '2', '--what-if', 'cache=on', ...files)
  })

  test('gives each variable’s equation, the wild rows, and an arc for each term', () => {
    const [best] = found.models
    expect(found).toMatchObject({ linear: false, n: ROWS - 2, wildRows: WILD_ROWS.map((row) => row + 1) })
    expect(best.equations).toMatchObject({
      latency: { family: 'normal', scale: 'log', n: ROWS - 2 },
      retries: { family: 'negative-binomial' },
      alarm: { family: 'logistic' },
    })
    expect(Object.keys(best.explained)).toEqual(['latency', 'retries', 'alarm'])
    expect(best.fit).toMatchObject({ shipley: true, rmsea: null })
    expect(best.arcs).toContainEqual(
      expect.objectContaining({ from: 'threads~1', to: 'latency', of: ['threads'], decided: true }),
    )
    expect(best.arcs).toContainEqual(
      expect.objectContaining({ from: 'cache', to: 'latency', estimate: expect.closeTo(Math.log(0.5), 1) }),
    )
    expect(found.terms.map(({ name }: Json) => name)).toEqual(
      expect.arrayContaining(termsInto(best, 'latency')),
    )
  })

  test('answers in the data’s units, and says what it averages over', () => {
    const [{ whatIf, effects }] = found.models
    const [{ typical, change }] = whatIf[0].changes
    expect(change / typical).toBeCloseTo(-0.5, 1)
    expect(whatIf[0].averagedOver).toContain('runs')
    expect(effects.find(({ from, to }: Json) => from === 'load' && to === 'alarm')).toMatchObject({
      direct: 0,
      between: { length: 2 },
    })
  })

  test('the terminal, the report and the exports say the same', () => {
    const { stdout } = sewall('search', log, ...roles, '--top', '1')
    const html = readFileSync(report, 'utf8')
    for (const text of [stdout, html]) {
      expect(text).toContain('2 wild runs (rows 18 and 102) are left out of the equations.')
      expect(text).toContain(`proven best among ${found.search.among}`)
      expect(text).toContain('curve in threads')
      expect(text).toContain('Shipley’s test')
      expect(text).not.toMatch(/NaN|undefined\b|null/)
    }
    expect(html).toContain('logistic for alarm; negative binomial for retries')
    expect(sewall('export', session, '--format', 'csv', '--table', 'equations').stdout).toMatch(
      /\nlatency,number,logarithm,curve in threads,,398,0\.9/,
    )
    expect(JSON.parse(sewall('export', session).stdout).models[1]).toEqual(found.models[1])
  })

  test('lavaan cannot express it, so it exports as an R script, which replaces an earlier one', () => {
    const script = file('service.R')
    for (const format of ['lavaan', 'r'])
      expect(sewall('export', session, '--format', format, '--output', script).status).toBe(0)
    expect(readFileSync(script, 'utf8')).toContain('glm(')
  })
})

test('a coefficient that the rows cannot estimate has no figures, and a covariance names its category', () => {
  const table = tableOf(90, (row) => ({
    plan: 'ABC'[row % 3],
    site: 'PQR'[Math.floor(row / 30)],
    x: Math.sin(row) + Math.floor(row / 30),
    y: row % 3 === 2 ? null : (row % 3) + Math.cos(5 * row),
  }))
  const given = file('plans.json', JSON.stringify(modelOf('plan>y site~x')))
  const args = ['fit', file('plans.csv', csvOf(table).replaceAll('NaN', '')), '--model', given, '--equations']
  expect(sewallJson(...args).models[0].arcs).toMatchObject([
    { from: 'plan=B', estimate: expect.closeTo(1, 0) },
    { from: 'plan=C', aliased: true, estimate: null, standardized: null },
    { from: 'site=Q', to: 'x', of: ['site'] },
    { from: 'site=R', to: 'x', of: ['site'] },
  ])
  expect(sewall(...args).stdout).toMatch(/plan=C → y +the rows cannot estimate it.*\n +site=Q ↔ x/)
})

describe('a model file', () => {
  const fit = (...flags: string[]) => sewallJson('fit', log, ...roles, '--model', model, ...flags)

  test('is fitted as written, and a flag that this would pass over is named', () => {
    const { linear, wildRows, models, warnings } = fit('--family', 'retries=count')
    expect([linear, wildRows, models[0].equations.retries.family]).toEqual([true, [], 'normal'])
    expect(termsInto(models[0], 'latency')).toEqual(['threads', 'load', 'cache'])
    expect(warnings.join()).toContain('need --equations')
  })

  test('takes each overrule with --equations', () => {
    const flags =
      '--equations --keep-wild --family retries=number --scale retries=sqrt --scale latency=log --scale load=as-is ' +
      '--line latency=threads --curve alarm=retries --interaction latency=load*cache'
    const { wildRows, models } = fit(...flags.split(' '))
    expect(wildRows).toEqual([])
    expect(models[0].equations.retries).toMatchObject({ family: 'normal', scale: 'sqrt' })
    expect(termsInto(models[0], 'latency').join()).toMatch(/^[^~]*(load\*cache|cache\*load)[^~]*$/)
    expect(termsInto(models[0], 'alarm')).toContain('retries~1')
    expect(sewall('fit', log, '--model', model, ...flags.split(' ')).stdout).toMatch(
      /\n {2}retries +number +square root.*family and scale as you stated/,
    )
  })
})

test.each([['--linear'], ['--method', 'stepwise']])(
  '%s is classic path analysis, in its session too',
  (...flags) => {
    const session = file(`${flags.length}.sewall`)
    const found = sewallJson('search', log, ...roles, ...flags, '--top', '1', '--session', session)
    expect(found).toMatchObject({ linear: true, n: ROWS, wildRows: [] })
    expect(
      new Set(Object.values(found.models[0].equations).map(({ family, scale }: Json) => family + scale)),
    ).toEqual(new Set(['normalidentity']))
    expect(sewall('export', session, '--format', 'html').stdout).toMatch(
      /This is classic path analysis[^]*--linear/,
    )
  },
)
