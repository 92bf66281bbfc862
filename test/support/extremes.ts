/** Small files that stand for vast ones. The tests check their memory, and the benchmarks their time. */

import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { cellXml, rowsXml, workbook } from './workbooks.ts'

export interface Extreme {
  name: string
  files(): (string | Uint8Array)[]
  /** The rows that are read, or the refusal. */
  result: number | RegExp
  /** Only counting shows that it is past a limit, so it may take longer. */
  counted?: boolean
}

/** `unit` about `times` times between `head` and `tail`. Repeating one gzip member is quick to make. */
function packed(head: string, unit: string, times: number, tail = ''): Buffer {
  const each = Math.ceil(1e6 / unit.length)
  const middle = Array<Buffer>(Math.ceil(times / each)).fill(gzipSync(unit.repeat(each)))
  return Buffer.concat([gzipSync(head), ...middle, gzipSync(tail)])
}

const repeated = (head: string, unit: string, times: number) =>
  gzipSync(head + unit.repeat(times), { level: 1 })
const names = (count: number) => Array.from({ length: count }, (_, at) => `c${at}`)
const record = (keys: number) => JSON.stringify(Object.fromEntries(names(keys).map((name) => [name, 1])))
const line = (columns: number) => `${names(columns).map((_, at) => at % 7)}\n`
const csv = (columns: number, rows: number) => `${names(columns)}\n${line(columns).repeat(rows)}`

const runs = (rows: number) => [
  ['a', 'b', 'c'],
  ...Array.from({ length: rows }, (_, row) => [(row * 7) % 11, (row * row) % 13, (row * 5) % 17]),
]
const TABLE = rowsXml(runs(3_000))
const lastRow = (cell: string) => `<row r="1048576">${cell}</row>`
const sheet = (rows: string) => [workbook({ Runs: rows })]
const parquet = (name: string) => [
  readFileSync(resolve(import.meta.dirname, `../main/files/fixtures/${name}.parquet`)),
]

const NESTING = /32 levels of nesting/
const ROWS = /10,000,000 rows/
const COLUMNS = /5,000 columns/
const CELLS = /200,000,000 cells/
const IDLE = /1,100,000 lines without data/
const TINY = /2,000,000 empty or tiny parts/

type Row = [name: string, files: Extreme['files'], result: Extreme['result']]

const quick: Row[] = [
  ['workbook, a value in A1048576', () => sheet(TABLE + lastRow(cellXml('A1048576', 1))), 3_000],
  ['workbook, a value in XFD1048576', () => sheet(TABLE + lastRow(cellXml('XFD1048576', 'x'))), 3_000],
  [
    'workbook, a style in XFD of every row',
    () => sheet(rowsXml(runs(20_000), (line) => `<c r="XFD${line}" s="1"/>`)),
    20_000,
  ],
  [
    'workbook, 5,000,000 empty cells',
    () => sheet(TABLE + `<row>${'<c/>'.repeat(5_000)}</row>`.repeat(1_000)),
    TINY,
  ],
  [
    'workbook, 5,000,000 empty strings',
    () => [workbook({ Runs: TABLE }, { strings: '<si/>'.repeat(5e6) })],
    TINY,
  ],
  ['JSON, 10,000 [', () => ['['.repeat(10_000)], NESTING],
  ['JSON, 100,000,000 [', () => [packed('[[', '[', 1e8)], NESTING],
  ['JSON, 100,000,000 empty records', () => [packed('[', '{},', 1e8, '{}]')], ROWS],
  ['JSON, 100,000,000 empty rows', () => [packed('[["a","b"],', '[],', 1e8, '[]]')], ROWS],
  ['JSON, 9,000,000 empty records', () => [packed('{"runs":[', '{},', 9e6, '{}]}')], /no rows/],
  ['JSON, a row of 9,000,000 cells', () => [packed('[[', '1,', 9e6, '1]]')], COLUMNS],
  [
    'JSON, 20,000,000 empty records under keys',
    () => [packed('{', `"k":[${'{},'.repeat(999)}{}],`, 2e4, '"a":1}')],
    TINY,
  ],
  [
    'JSON, 15,000 columns of 10,000 values',
    () => [packed('{', `"k":[${'1,'.repeat(9_999)}1],`, 15_000, '"a":[]}')],
    COLUMNS,
  ],
  ['JSON Lines, 100,000,000 empty records', () => [packed('', '{}\n', 1e8)], ROWS],
  ['JSON Lines, 300,000,000 empty lines', () => [packed('{"a":1}\n{"a":2}\n', '\n', 3e8)], IDLE],
  [
    'JSON Lines, a list of 5,000,000 records',
    () => [packed('{"a":1}\n{"a":2}\n{"a":4,"b":[', '{},', 4.9e6, '{}]}\n')],
    3,
  ],
  ['CSV, 100,000,000 rows', () => [packed('a\n', '1\n', 1e8)], ROWS],
  ['CSV, 12,000,000 rows of words', () => [repeated('a,b\n', 'x,y\n', 12e6)], ROWS],
  ['CSV, 300,000,000 empty lines', () => [packed('a,b\n1,2\n3,5\n', '\n', 3e8)], IDLE],
  ['CSV, 7,000,000 columns', () => [packed('a', ',a', 7e6, '\n1,2\n')], COLUMNS],
  ['matrix, 100,000,000 rows', () => [packed('50\na b c\n1\n.1 1\n.1 .2 1\n', '1\n', 1e8)], COLUMNS],
  ['Parquet, lists of 150,000,000 values', () => parquet('vast-list'), 3],
  ['Parquet, such lists within records', () => parquet('vast-inner-list'), TINY],
  ['Parquet, records of 210,000,000 cells', () => parquet('vast-record'), CELLS],
]

const counted: Row[] = [
  ['CSV, 201,000,000 cells', () => [packed(csv(1_000, 0), line(1_000), 201_000)], CELLS],
  [
    'CSV, 40,001 short rows of 5,000 columns',
    () => [csv(5_000, 20) + '1,2\n'.repeat(39_980) + line(5_000)],
    CELLS,
  ],
  [
    'JSON Lines, 5,000 keys in the last of 40,001',
    () => [`${`${record(2)}\n`.repeat(40_000)}${record(5_000)}\n`],
    CELLS,
  ],
  [
    'three files of 70,000,000 cells',
    () => Array(3).fill(`${record(1_000)}\n${`${record(1)}\n`.repeat(69_999)}`),
    CELLS,
  ],
  ['a wide file and a long one', () => [csv(5_000, 3), csv(2, 100_000)], CELLS],
]

export const EXTREMES: Extreme[] = [...quick, ...counted].map((row) => ({
  name: row[0],
  files: row[1],
  result: row[2],
  counted: counted.includes(row),
}))

export const MOST_MEGABYTES = 500

/** Linux counts the parent's memory into a child's `maxRSS`, but not into its VmHWM. */
const REPORT = `
import { existsSync, readFileSync, writeSync } from 'node:fs'
process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage()
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : ''
  const kilobytes = Number(/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? maxRSS)
  writeSync(3, JSON.stringify({ megabytes: kilobytes / 1000, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 }))
})`

/** Runs `sewall describe` with its heap capped. `megabytes` is the peak resident size, typed arrays included. */
export function describeExtreme({ files }: Extreme, folder: string) {
  const paths = files().map((content, at) => {
    writeFileSync(join(folder, `extreme-${at}`), content)
    return join(folder, `extreme-${at}`)
  })
  const flags = [
    `--max-old-space-size=${MOST_MEGABYTES}`,
    `--import=data:text/javascript,${encodeURIComponent(REPORT)}`,
  ]
  const cli = resolve(import.meta.dirname, '../../out/main/cli.js')
  const start = performance.now()
  const { status, stdout, stderr, output } = spawnSync(
    process.execPath,
    [...flags, cli, 'describe', ...paths, '--json'],
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    },
  )
  if (!output[3]) throw new Error(`sewall describe was aborted:\n${stderr}`)
  const usage: { megabytes: number; cpuSeconds: number } = JSON.parse(output[3])
  return { status, stdout, stderr, seconds: (performance.now() - start) / 1000, ...usage }
}
