import { join } from 'node:path'
import { expect, test } from 'vitest'
import { randomSource } from '#shared/numeric/random.ts'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'

const file = scratchFiles()

interface Described {
  name: string
  used: boolean
  reason: string | null
}

/** Simulated runs in which x drives m and m drives y, with the further cells that `more` gives for each. */
function log(
  header: string,
  more: (run: number, x: number, m: number, y: number) => unknown[],
  runs: number = 200,
) {
  const random = randomSource(4)
  const rows = Array.from({ length: runs }, (_, run) => {
    const x = random.normal()
    const m = 0.8 * x + random.normal()
    return more(run, x, m, -0.7 * m + random.normal()).join(',')
  })
  return file('log.csv', `${header}\n${rows.join('\n')}\n`)
}

const unused = (columns: Described[]) => columns.filter(({ used }) => !used)

test('describe prints the columns, and its JSON has the fixed fields', () => {
  const path = file('small.csv', 'plan;time\na;1 ms\nb;2,5 ms\nc;timeout\na;5,5 ms\nb;NA\n')
  expect(sewallJson('describe', path)).toMatchObject({
    rows: 5,
    columns: [
      { name: 'plan', kind: 'category', missing: 0, mean: null, sd: null },
      {
        name: 'time',
        kind: 'number',
        used: true,
        reason: null,
        missing: 2,
        mean: 3,
        sd: Math.sqrt(5.25),
        unreadable: [{ row: 3, text: 'timeout' }],
      },
    ],
  })
  const { stdout, stderr } = sewall('describe', path)
  expect(stdout).toMatch(/time +number \(ms\) +outcome\? +2 +3\.000 +2\.291/)
  expect(stdout).toContain('--accept-roles')
  expect(stderr).toContain('"timeout" in row 3')
})

test('an ambiguous file exits with 2 and names the flag that settles it', () => {
  const path = file('ambiguous.csv', 'a;b\n1,250;2\n3,750;1\n')
  expect(sewall('describe', path)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--decimal comma'),
  })
  expect(sewallJson('describe', path, '--decimal', 'comma').columns[0].mean).toBe(2.5)
})

test.each(['runs.xlsx', 'runs.parquet'])('the built command reads %s', (name) => {
  expect(sewallJson('describe', join(import.meta.dirname, '../files/fixtures', name)).rows).toBe(4)
})

test('a matrix takes its sample size and standard deviations from flags, and must be positive definite', () => {
  const path = file('matrix.txt', 'a b c\n1\n.5 1\n.2 .4 1\n')
  const { rows, columns } = sewallJson('describe', path, '--n', '90', '--sd', '2,3,4')
  expect([rows, columns.map(({ sd }: { sd: number }) => sd)]).toEqual([90, [2, 3, 4]])
  const refused = sewall('search', file('bad.txt', '90\na b c d\n1\n.9 1\n0 0 1\n.9 -.9 0 1\n'))
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('"a", "b" and "d"') })
})

test('constants, ids, file names, timestamps and an unnamed index are set aside, and a counting setting is not', () => {
  const path = log(',version,run_id,output,started,threads,x,y', (run, x, _, y) => [
    run,
    3,
    `r${run}`,
    `out/${run}.log`,
    new Date(1.7e12 + 6e4 * run).toISOString(),
    1 + (run % 3),
    x,
    y,
  ])
  const aside = unused(sewallJson('describe', path).columns)
  expect(aside.map(({ name }) => name)).toEqual(['column 1', 'version', 'run_id', 'output', 'started'])
  expect(aside.filter(({ reason }) => !reason)).toEqual([])
  expect(sewallJson('describe', path, '--use', 'column 1').columns[0].used).toBe(true)
  const counting = log('threads,x,y', (run, x, _, y) => [run + 1, x, y], 16)
  expect(unused(sewallJson('describe', counting).columns)).toEqual([])
})

test('exact combinations are named, one of each is set aside, and the search runs', () => {
  const path = log('a,b,total,y,w', (_, x, m, y) => [x, m, x + m, y, 0.5 * x])
  const { variables, warnings } = sewallJson('search', path, '--outcome', 'y')
  expect(variables).toEqual(['a', 'b', 'y'])
  expect(warnings.join('\n')).toMatch(/total is set aside.* a and b/)
  expect(warnings.join('\n')).toMatch(/w is set aside.* a\b/)
})

test('more columns than rows give a search with a caution, and no index that does not exist', () => {
  const random = randomSource(1)
  const names = Array.from({ length: 14 }, (_, at) => `v${at}`)
  const { models, warnings, variables } = sewallJson(
    'search',
    log(names.join(), () => names.map(random.normal), 10),
  )
  expect(variables).toEqual(names)
  expect(warnings.join('\n')).toContain('more variables')
  expect(models[0].fit).toMatchObject({ chisq: null, rmsea: null })
})

test('extreme units give the same standardised model', () => {
  const arcsOf = (path: string): { from: string; to: string; standardized: number }[] =>
    sewallJson('search', path, '--outcome', 'y').models[0].arcs
  const ordinary = arcsOf(log('x,m,y', (_, x, m, y) => [x, m, y]))
  const extreme = arcsOf(log('x,m,y', (_, x, m, y) => [1e9 + x, 1e-9 * m, y]))
  expect(ordinary).toHaveLength(2)
  expect(extreme).toMatchObject(
    ordinary.map(({ from, to, standardized }) => ({
      from,
      to,
      standardized: expect.closeTo(standardized, 5),
    })),
  )
})

test('awkward names work from the file to the result', () => {
  const path = log('__proto__,"<b> & ""時間""",=1+1', (_, x, m, y) => [x, m, y])
  const { variables, models } = sewallJson('search', path, '--outcome', '=1+1', '--set', '__proto__')
  expect(variables).toEqual(['__proto__', '<b> & "時間"', '=1+1'])
  expect(models[0].arcs.map(({ to }: { to: string }) => to).sort()).toEqual(variables.slice(1))
})

test('flags read numbers as the reader does, or say why not', () => {
  const path = file('typed.csv', 'dose,wait\n0.5,1 s\n1,2 s\n1.5,3 s\n5,4 s\n0.5,5 s\n0.5,6 s\n5,-99.9 s\n')
  const waits = (...flags: string[]) => sewallJson('describe', path, '--keep-codes', ...flags).columns[1].mean
  expect(waits('--where', 'dose=0,5', '--where', 'wait>=1500 ms')).toBe(5.5)
  expect(waits('--where', 'dose>1,25', '--missing-code', 'wait=−99,9')).toBe(3.5)
  expect(sewall('describe', path, '--where', 'dose=1,5').stderr).toContain(
    'one value of dose by "1,5", or two',
  )
  expect(sewall('search', path, '--penalty', '1,500').stderr).toContain('may be 1500 or 1.5')
})

test('a path that the system refuses ends in one line, without a stack trace', () => {
  const { status, stderr } = sewall('describe', 'x'.repeat(300))
  expect(status).toBe(2)
  expect(stderr.trim().split('\n')).toHaveLength(1)
})
