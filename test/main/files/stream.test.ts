import { expect, test } from 'vitest'
import { openContents, textOf, wholeText } from '#main/files/stream.ts'
import { scratchFiles } from '../../support/cli.ts'

const file = scratchFiles()
const decoded = async (bytes: Buffer) =>
  wholeText(textOf(await openContents(file('text', bytes))), 'document')

const plain = '1,2,abc\n'.repeat(150_000)
const mixed = 'Größe,温度,😀,\u001B[31mred\n'.repeat(60_000)
const utf16 = Buffer.from(`\uFEFF${mixed}`, 'utf16le')

test.each([
  ['UTF-8 whose characters straddle the pieces', Buffer.from(`\uFEFF${mixed}`), mixed],
  ['UTF-8 that starts with a megabyte of ASCII', Buffer.from(plain + mixed), plain + mixed],
  ['UTF-16', utf16, mixed],
  ['big-endian UTF-16', Buffer.from(utf16).swap16(), mixed],
  ['Windows-1252 that could pass for Greek', Buffer.from('Größe,Höhe\n', 'latin1'), 'Größe,Höhe\n'],
  ['Windows-1252 after a megabyte of ASCII', Buffer.from(`${plain}\x80 é`, 'latin1'), `${plain}€ é`],
  ['text without ASCII', Buffer.from('\uFEFF温度', 'utf16le'), '温度'],
])('%s reads whole', async (_, bytes, text) => {
  expect((await decoded(bytes)) === text).toBe(true)
})

test('a last character cut short spoils nothing before it', async () => {
  expect(await decoded(Buffer.from('温度,b\n1,2\n3,温').subarray(0, -1))).toMatch(/^温度,b\n1,2\n/)
})
