import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { randomSource } from '#shared/numeric/random.ts'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'
import { csvOf, tableOf } from '../../support/tables.ts'

const file = scratchFiles()
const { uniform, normal } = randomSource(1)
const LEVELS = ['-O2', '-O3', '<b>']
const log = file(
  'log.csv',
  csvOf(
    tableOf(60, (row) => {
      const [x, flag] = [Math.round(100 * uniform()) / 100, LEVELS[row % 3]]
      const heat = 3 * x + 0.3 * normal()
      return {
        x,
        flag,
        heat,
        time: 5 - heat + (row % 3) + 0.1 * normal(),
        state: heat + 0.3 * normal() > 2 ? 'failed' : 'ok',
      }
    }),
  ),
)
const ROLES = ['--set', 'x,flag', '--minimize', 'time']

test('advise gives effects, routes, a best configuration within a bound, and a report that opens with them', () => {
  const report = file('report.html')
  const { effects, routes, best } = sewallJson(
    'advise',
    log,
    ...ROLES,
    '--subject-to',
    'state=failed<=0.2',
    '--report',
    report,
  )
  expect(
    effects.find(({ of, outcome }) => String(of) === 'flag' && outcome === 'time').contrasts[1],
  ).toMatchObject({ from: '-O2', to: '<b>', effect: expect.closeTo(2, 0) })
  expect(
    routes.find(({ setting, outcome }) => setting === 'x' && outcome === 'time').through[0].mediator,
  ).toBe('heat')
  expect([best.configuration, best.predicted.state.value >= 0.8]).toEqual([
    { x: expect.closeTo(0.5, 0.5), flag: '-O2' },
    true,
  ])
  const html = readFileSync(report, 'utf8')
  expect(html.match(/(?<=<\/span> )[^<]+(?=<\/h2>)/g)!.slice(0, 6)).toEqual([
    'What matters',
    'By which route',
    'What to set',
    'How far to trust it',
    'The diagram',
    'Data',
  ])
  expect(html).toContain('&lt;b&gt;')
})

test('a batch is written as CSV that reads back as the same levels, and replaces only an earlier batch', () => {
  const out = file('next.csv')
  const flags = [...ROLES, '--no-routes', '--next', '3', '--out']
  const { next } = sewallJson('advise', log, ...flags, out)
  expect(
    readFileSync(out, 'utf8')
      .split('\r\n')
      .map((line) => line.split(',')[0]),
  ).toEqual(['x', ...next.map(({ x }) => String(x)), ''])
  expect(sewallJson('predict', log, '--set', 'x,flag', '--outcome', 'time', '--runs', out)).toMatchObject({
    rows: [{}, {}, {}],
    extrapolated: [],
  })
  expect(sewall('advise', log, ...flags, out).status).toBe(0)
  const filled = file('filled.csv', 'x,flag,time\r\n1,a,2\r\n')
  expect([sewall('advise', log, ...flags, filled).status, readFileSync(filled, 'utf8')]).toEqual([
    2,
    'x,flag,time\r\n1,a,2\r\n',
  ])
})

test('predict scores a session’s data on another file', () => {
  const session = file('study.sewall')
  sewallJson('search', log, '--set', 'x,flag', '--outcome', 'time', '--top', '1', '--session', session)
  const runs = file('runs.csv', 'time,x,flag\n4.7,0.1,-O2\n2.3,0.9,-O2\n,1.5,-O2\n')
  const { rows, check, extrapolated } = sewallJson('predict', session, '--runs', runs)
  expect(rows[0].time).toMatchObject({
    value: expect.closeTo(4.7, 0.3),
    lower: expect.closeTo(4.1, 0),
    upper: expect.closeTo(5.3, 0),
  })
  expect([check.time, extrapolated]).toEqual([
    { n: 2, covered: 1, rSquared: expect.closeTo(1, 1) },
    [{ row: 3, settings: ['x'] }],
  ])
})

test.each([
  [['--minimize', 'time'], 'No column is marked as set'],
  [[...ROLES, '--maximize', 'time'], 'time is both minimized and maximized'],
  [[...ROLES, '--subject-to', 'heat<=warm'], '"warm" is no number'],
  [[...ROLES, '--fix', 'heat=1'], '--fix names'],
])('advise %j is refused', (flags, message) => {
  expect(sewall('advise', log, '--no-routes', ...flags)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})

test('a setting that the file writes as True and False is proposed so', () => {
  const flags = file(
    'flags.csv',
    `cache,y\n${[1, 5, 1.2, 5.1, 0.9, 4.8].map((y, row) => `${row % 2 ? 'False' : 'True'},${y}\n`).join('')}`,
  )
  expect(sewallJson('advise', flags, '--set', 'cache', '--minimize', 'y').best.configuration).toEqual({
    cache: 'True',
  })
})
