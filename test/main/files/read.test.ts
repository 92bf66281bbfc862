import { randomBytes } from 'node:crypto'
import { mkdirSync, truncateSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { limits } from '#main/files/limits.ts'
import { previewFiles, readFiles, readText } from '#main/files/read.ts'
import type { ReadProgress } from '#shared/data/columns/reading.ts'
import { soloWork } from '#shared/work.ts'
import { readPaths, scratchReader } from '../../support/reading.ts'

const { file, read } = scratchReader()
const LONG = `a,b\n${'1.5,2\n2.5,3\n'.repeat(150_000)}`

describe('several files', () => {
  test('become one table with the file as a column', async () => {
    mkdirSync(file('one'))
    mkdirSync(file('two'))
    const paths = [file('one/log.csv', 'a,b\n1,x\n2,y\n'), file('two/log.csv', 'b;a;c\nz;3,5;1\n')]
    const { columns, notes } = await readPaths(paths)
    expect(columns).toEqual({
      a: [1, 2, 3.5],
      b: ['x', 'y', 'z'],
      c: [null, null, 1],
      file: ['one/log.csv', 'one/log.csv', 'two/log.csv'],
    })
    expect(notes).toContain('one/log.csv has no "c"')
  })

  test('are refused where their columns differ', async () => {
    await expect(readPaths([file('a.csv', 'a,b\n1,2\n'), file('b.csv', 'x,y\n1,2\n')])).rejects.toThrow(
      'The columns of b.csv are not those of a.csv',
    )
  })
})

describe('a long file', () => {
  test('reports rising progress', async () => {
    const seen: ReadProgress[] = []
    await readFiles(
      [file('long.csv', LONG)],
      {},
      { ...soloWork(), report: (progress) => seen.push(progress) },
    )
    expect(seen.length).toBeGreaterThan(5)
    expect(seen).toEqual(seen.toSorted((one, other) => one.done - other.done))
    expect(seen.at(-1)).toEqual({ rows: 300_000, done: 1 })
  })

  test('can be cancelled', async () => {
    await expect(
      readFiles(
        [file('long.csv', LONG)],
        {},
        soloWork(() => true),
      ),
    ).rejects.toThrow('cancelled')
  })

  test('is previewed from its start', async () => {
    const preview = await previewFiles([file('long.csv', LONG)], {})
    expect(preview).toMatchObject({
      total: undefined,
      understood: { delimiter: ',', decimal: 'point', headerLine: 1 },
    })
    expect(preview.rows.slice(0, 2)).toEqual([
      ['1.5', '2'],
      ['2.5', '3'],
    ])
  })
})

test('a preview holds the problem beside the guesses so far', async () => {
  const preview = await previewFiles([file('a.csv', 'a;b\n1,234;2\n')], {})
  expect(preview).toMatchObject({
    problem: expect.stringContaining('ambiguous'),
    understood: { delimiter: ';' },
  })
  expect(preview.understood.decimal).toBeUndefined()
  expect(preview.lines[1]).toBe('1,234;2')
})

test('small text files are decoded like data', async () => {
  expect(await readText(file('k.txt', Buffer.from('\uFEFFdurée', 'utf16le')))).toBe('durée')
})

describe('refusals name their cause', () => {
  test.each<[string, string | Uint8Array, RegExp]>([
    ['empty', '', /empty/],
    ['only a header', 'a,b\n', /no rows/],
    ['an image', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 0, 0]), /not text/],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as .xlsx/],
    ['cut gzip', gzipSync(LONG).subarray(0, 900), /end too early/],
    [
      'columns',
      `${Array.from({ length: 5001 }, (_, at) => `c${at}`)}\n${Array(5001).fill(1)}\n`,
      /5,000 columns/,
    ],
    ['a cell', `a,b\n1,${'x'.repeat(1_000_001)}\n`, /1,000,000 characters in one cell/],
    [
      'a value',
      `${'a=1 b=2\n'.repeat(3)}a=1 b=${'x'.repeat(15_000_000)}`,
      /1,000,000 characters in one cell/,
    ],
    ['a row', gzipSync('x'.repeat(17_000_000)), /16,000,000 characters in one row/],
    ['rows', gzipSync(`a\n${'1\n'.repeat(limits.rows.most + 5)}`), /10,000,000 rows/],
    ['nesting', `[${'{"a":'.repeat(40)}1${'}'.repeat(40)}]`, /32 levels of nesting/],
  ])('%s', async (_, content, message) => {
    await expect(read(content)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    })
  })

  test('size', async () => {
    truncateSync(file('huge.csv', 'a,b\n'), limits.unpacked.most + 1)
    await expect(readPaths([file('huge.csv')])).rejects.toThrow('4,000,000,000 bytes')
  })

  test("a workbook's unpacked size", async () => {
    const archive = Buffer.from(zipSync({ 'xl/workbook.xml': randomBytes(500_000) }))
    const sizeInDirectory = archive.indexOf('PK\u0001\u0002') + 24
    archive.writeUInt32LE(limits.document.most + 1, sizeInDirectory)
    await expect(read(archive)).rejects.toThrow('400,000,000 bytes when unpacked')
  })

  test('no file, or a folder', async () => {
    await expect(readPaths([file('absent.csv')])).rejects.toThrow(
      'Cannot read absent.csv. There is no such file.',
    )
    await expect(readPaths([file('')])).rejects.toThrow('It is a folder.')
  })
})

test('any text gives a sound table, a matrix or a message', async () => {
  const token = fc.constantFrom(
    ...'a b 1 2.5 0,3 -7 NA " , ; | # { } [ ] : % e'.split(' '),
    ' ',
    '\t',
    '\n',
    '\n',
    '\r',
  )
  await fc.assert(
    fc.asyncProperty(fc.array(token, { maxLength: 60, size: 'max' }), async (tokens) => {
      const { problem, columns, rows, total } = await previewFiles([file('fuzz.txt', tokens.join(''))], {})
      const names = new Set(columns.map(({ name }) => name).filter(Boolean))
      expect(problem !== undefined || (total! > 0 && rows.every((row) => row.length === names.size))).toBe(
        true,
      )
    }),
    { seed: 2, numRuns: 600 },
  )
})
