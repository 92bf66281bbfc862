import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { previewFiles, readFiles } from '#main/files/read.ts'
import { soloWork } from '#shared/work.ts'
import { describeExtreme, EXTREMES, MOST_MEGABYTES } from '../../support/extremes.ts'
import { readPaths, scratchReader } from '../../support/reading.ts'

const { file, read } = scratchReader()

test.each(EXTREMES)('$name: read or refused within the memory', (extreme) => {
  const { status, stdout, stderr, megabytes } = describeExtreme(extreme, file(''))
  const { result } = extreme
  const outcome = status === 0 ? `${JSON.parse(stdout).rows} rows` : stderr
  expect(outcome).toMatch(typeof result === 'number' ? new RegExp(`^${result} rows$`) : result)
  expect(status).toBe(typeof result === 'number' ? 0 : 2)
  expect(megabytes).toBeLessThan(MOST_MEGABYTES)
})

describe.each([
  ['lists', `${'['.repeat(10_000)}1${']'.repeat(10_000)}`],
  ['records', `${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`],
])('deep %s are refused', (_, deep) => {
  test.each([
    ['as a document', deep],
    ['in a record', `[{"a":${deep}}]`],
    ['in a cell of a row', `[["a","b"],[1,${deep}]]`],
    ['in a column', `{"a":[1,${deep}],"b":[1,2]}`],
    ['in a record of JSON Lines', `{"a":1}\n{"a":${deep}}\n`],
    ['as a line of JSON Lines', `{"a":1}\n{"a":2}\n${deep}\n`],
  ])('%s', async (_, content) => {
    expect((await previewFiles([file('deep', content)], {})).problem).toContain('32 levels of nesting')
  })
})

test('32 levels are read', async () => {
  expect((await read(`[${'{"a":'.repeat(32)}1${'}'.repeat(32)}]`)).entries).toEqual([
    [Array(32).fill('a').join('.'), [1]],
  ])
})

test('keys that never hold a value are limited too', async () => {
  const lines = Array.from({ length: 200_001 }, (_, at) => `{"k${at}":{}}`)
  await expect(read(lines.join('\n'))).rejects.toThrow('200,000 different keys')
})

test("all of a sheet's empty lines are within the limit", async () => {
  expect((await read(`a,b\n1,2\n4,3\n${',\n'.repeat(1_048_573)}`)).columns).toEqual({ a: [1, 4], b: [2, 3] })
})

test('the lines within cells are not without data', async () => {
  expect(
    (await read(`a,b\n${'1,x\n'.repeat(200)}${`2,"x${'\n'.repeat(2_000)}y"\n`.repeat(600)}`)).source.rows,
  ).toBe(800)
})

test('files that had to be counted are then read in full, with each note once', async () => {
  const names = Array.from({ length: 1_000 }, (_, at) => `c${at}`)
  const full = `${names.map((_, at) => at + 0.5)}\n`
  const long = `${names}\n${full.repeat(20)}${'7,8\n'.repeat(13_000)}${names}\n${full}`
  const paths = [file('long.gz', gzipSync(long)), file('short.csv', `${names}\n${full}`)]
  const seen: number[] = []
  const { source, notes } = await readFiles(
    paths,
    {},
    { ...soloWork(), report: ({ done }) => seen.push(done) },
  )
  expect(seen.filter((done) => done === 1)).toHaveLength(2)
  expect(source.rows).toBe(13_022)
  const last = source.kind === 'table' && source.columns[999]
  expect(last && last.type === 'number' && [...last.values.slice(-3)]).toEqual([NaN, 999.5, 999.5])
  expect(notes.filter((note) => note.includes('repeat of the header'))).toHaveLength(1)
})

test('a vast list in Parquet is named as left out', async () => {
  const { notes } = await readPaths([`${import.meta.dirname}/fixtures/vast-list.parquet`])
  expect(notes).toContain('left out: steps')
})
