import { spawnSync } from 'node:child_process'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { readText } from '#main/files/read.ts'
import { CLI } from '../../support/cli.ts'
import { scratchReader } from '../../support/reading.ts'

const { file, read } = scratchReader()
const latin1 = (text: string) => Buffer.from(text, 'latin1')
const joined = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)))

const plain = '1,2,abc\n'.repeat(150_000)
const mixed = 'Größe,温度,😀,\u001B[31mred\n'.repeat(60_000)
const utf16 = Buffer.from(`\uFEFF${mixed}`, 'utf16le')
const toChunkEnd = 'x'.repeat(65_535)

test.each([
  ['UTF-8 whose characters straddle the pieces', Buffer.from(`\uFEFF${mixed}`), mixed],
  ['UTF-8 whose only accent straddles two pieces', Buffer.from(`${toChunkEnd}é`), `${toChunkEnd}é`],
  ['UTF-8 that starts with a megabyte of ASCII', Buffer.from(plain + mixed), plain + mixed],
  ['UTF-16', utf16, mixed],
  ['big-endian UTF-16', Buffer.from(utf16).swap16(), mixed],
  ['Windows-1252 that could pass for Greek', latin1('Größe,Höhe\n'), 'Größe,Höhe\n'],
  ['Windows-1252 with quotes', latin1('\x93a\x94,\x8012\n'), '“a”,€12\n'],
  ['Windows-1252 whose only accent ends it', latin1('a\ncafé'), 'a\ncafé'],
  ['Windows-1252 after a megabyte of ASCII', latin1(`${plain}\x80 é`), `${plain}€ é`],
  ['gzipped Windows-1252', gzipSync(latin1(`${plain}Genève\n`)), `${plain}Genève\n`],
  ['text without ASCII', Buffer.from('\uFEFF温度', 'utf16le'), '温度'],
])('%s reads whole', async (_, bytes, text) => {
  expect((await readText(file('text', bytes))) === text).toBe(true)
})

describe('one Latin-1 byte in UTF-8', () => {
  const head = 'city,n\n'
  const cities = 'Genève,1\nBern,2\n'.repeat(70_000)
  const ascii = 'Bern,2\n'.repeat(200_000)
  const stray = latin1('café,3\n')

  test.each([
    ['first', joined(head, stray, cities)],
    ['a megabyte before any other accent', joined(head, stray, ascii, cities)],
    ['in the middle', joined(head, cities, stray, cities)],
    ['last', joined(head, cities, stray)],
    ['in a gzip', gzipSync(joined(head, stray, cities))],
  ])('spoils only its own cell, and is reported: %s', async (_, bytes) => {
    const { columns, notes } = await read(bytes)
    expect(new Set(columns.city)).toEqual(new Set(['Genève', 'Bern', 'caf\uFFFD']))
    expect(notes).toMatch(/not UTF-8 text.*"caf\uFFFD,3".*--encoding/)
  })

  test('does the same through a pipe', () => {
    const path = file('piped.gz', gzipSync(joined(head, stray, ascii, cities)))
    const command = 'cat "$2" | "$0" "$1" describe /dev/stdin --json'
    const { stdout } = spawnSync('sh', ['-c', command, process.execPath, CLI, path], { encoding: 'utf8' })
    const { rows, columns } = JSON.parse(stdout)
    expect(rows).toBe(340_001)
    expect(columns[0].levels.toSorted()).toEqual(['Bern', 'Genève', 'caf\uFFFD'])
  })

  test('is reported where too few accents speak for UTF-8', async () => {
    const bytes = joined(head, 'Genève,1\n', stray)
    expect((await read(bytes)).notes).toMatch(/not UTF-8, and was read as Windows-1252/)
    expect((await read(bytes, { encoding: 'utf-8' })).columns.city).toEqual(['Genève', 'caf\uFFFD'])
  })
})

test('a file in another encoding is told how to name it', async () => {
  const shiftJis = latin1('\x91\x90\x8f\xe4,b\n1,2\n4,3\n')
  expect((await read(shiftJis)).notes).toMatch(/read as Windows-1252.*--encoding/)
  expect((await read(shiftJis, { encoding: 'shift_jis' })).columns).toEqual({ 草丈: [1, 4], b: [2, 3] })
})

test('a last character cut short spoils nothing before it', async () => {
  const { columns, notes } = await read(Buffer.from('温度,b\n1,低\n4,高\n3,温').subarray(0, -1))
  expect(columns).toEqual({ 温度: [1, 4, 3], b: ['低', '高', '\uFFFD'] })
  expect(notes).toContain('not UTF-8 text')
})
