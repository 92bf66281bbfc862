import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { previewFiles } from '#main/files/read.ts'
import { scratchReader } from '../../support/reading.ts'
import { cellXml, rowsXml, workbook } from '../../support/workbooks.ts'

const { file, read } = scratchReader()
const ROWS = [
  ['a', 'b', 'c'],
  [1, 2, 9],
  [4, 3, 7],
  [2, 8, 5],
  [6, 1, 1],
]
const COLUMNS = { a: [1, 4, 2, 6], b: [2, 3, 8, 1], c: [9, 7, 5, 1] }

/** The table with one more cell. */
function withCell(address: string, cell: string) {
  const line = Number(address.replace(/\D+/, ''))
  const rows = rowsXml(ROWS, (at) => (at === line ? cell : ''))
  return line > ROWS.length ? `${rows}<row r="${line}">${cell}</row>` : rows
}

describe.each(['XFD1', 'XFD3', 'A1048576', 'F1048576', 'XFD1048576'])('a stray cell in %s', (address) => {
  const valued = withCell(address, cellXml(address, 99))

  test('is left out and reported', async () => {
    const { columns, notes } = await read(workbook({ Runs: valued }))
    expect(columns).toEqual(COLUMNS)
    expect(notes).toBe(`Left out for lying far from the table: "99" in ${address}.`)
  })

  test('needs no note if it has only a style', async () => {
    const { columns, notes } = await read(workbook({ Runs: withCell(address, `<c r="${address}" s="1"/>`) }))
    expect({ columns, notes }).toEqual({ columns: COLUMNS, notes: '' })
  })

  test('on another sheet changes nothing', async () => {
    const path = file('two.xlsx', workbook({ Runs: rowsXml(ROWS), Other: valued }))
    expect(await previewFiles([path], {})).toMatchObject({
      total: 4,
      notes: [expect.stringContaining('"Runs" was read')],
    })
  })
})

test('whole rows and columns are data, however far away', async () => {
  const far = (line: number) => cellXml(`XFD${line}`, line === 1 ? 'd' : line)
  const last = `<row r="9000">${['A', 'B', 'C'].map((letter) => cellXml(`${letter}9000`, 0)).join('')}</row>`
  const { columns, notes } = await read(workbook({ Runs: rowsXml(ROWS, far) + last }))
  expect(columns).toMatchObject({ a: [...COLUMNS.a, 0], d: [2, 3, 4, 5, null] })
  expect(notes).toBe('')
})

describe('LibreOffice’s runs of equal cells', () => {
  const cell = (value: number, more: string = ''): string =>
    `<table:table-cell office:value="${value}" ${more}/>`
  const row = (cells: string, repeats: number = 1): string =>
    `<table:table-row table:number-rows-repeated="${repeats}">${cells}</table:table-row>`
  const names = [...'abc']
    .map((name) => `<table:table-cell><text:p>${name}</text:p></table:table-cell>`)
    .join('')
  const sheet = (rows: string): Uint8Array =>
    zipSync({
      mimetype: strToU8(''),
      'content.xml': strToU8(`<table:table>${row(names)}${rows}</table:table>`),
    })

  test('are written out, and empty ones take no room', async () => {
    const filler = '<table:table-cell table:number-columns-repeated="16000"/>'
    const time = '<table:table-cell office:time-value="PT00H01M06S"/>'
    const rows = row(cell(5, 'table:number-columns-repeated="2"') + time + filler, 2) + row(filler, 1_048_000)
    expect((await read(sheet(rows))).columns).toEqual({ a: [5, 5], b: [5, 5], c: [66, 66] })
  })

  test('are refused where they stand for millions', async () => {
    const rows = row(cell(5, 'table:number-columns-repeated="4000"'), 40_000)
    await expect(read(sheet(rows))).rejects.toThrow('2,000,000 empty or tiny parts')
  })
})

describe('cells', () => {
  const strings =
    '<si><r><t xml:space="preserve">R&amp;D </t></r><r><t>&#128512;</t></r><rPh><t>guide</t></rPh></si><si><t>a_x005F_x0041_</t></si>'
  const styles =
    '<numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm"/><numFmt numFmtId="165" formatCode="0 &quot;days&quot;"/></numFmts>' +
    '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>' +
    '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>' +
    '<xf numFmtId="46"/><xf numFmtId="47"/><xf numFmtId="21"/></cellXfs>'
  const valueOf = async (cell: string, properties?: string) => {
    const rows = `${rowsXml([['n', 'x']])}<row><c><v>5</v></c>${cell}</row>`
    return (await read(workbook({ Runs: rows }, { strings, styles, properties }), { headerLine: 1 })).columns
      .x[0]
  }

  test.each([
    ['runs of text', '<c t="s"><v>0</v></c>', 'R&D 😀'],
    ['an escape', '<c t="s"><v>1</v></c>', 'a_x0041_'],
    ['a formula', '<c><f>1+2</f><v>3</v></c>', 3],
    ['a formula that gives text', '<c t="str"><f>A1</f><v>n</v></c>', 'n'],
    ['an error', '<c t="e"><v>#DIV/0!</v></c>', null],
    ['a truth value', '<c t="b"><v>1</v></c>', 1],
    ['a date', '<c s="1"><v>45292</v></c>', '2024-01-01'],
    ['a time', '<c s="2"><v>45292.5</v></c>', '2024-01-01T12:00:00.000Z'],
    ['a duration', '<c s="4"><v>1.25</v></c>', 108_000],
    ['minutes and seconds', '<c s="5"><v>0.000766782407407</v></c>', 66.25],
    ['a short time on the clock', '<c s="6"><v>0.0625</v></c>', 5400],
    ['a time of day', '<c s="6"><v>0.625</v></c>', '15:00:00'],
    ['a number with a word in its format', '<c s="3"><v>12</v></c>', 12],
    ['prefixed elements', '<x:c xmlns:x="x"><x:v>7</x:v></x:c>', 7],
  ])('%s', async (_, cell, value) => {
    expect(await valueOf(cell)).toBe(value)
  })

  test('a date counted from 1904', async () => {
    expect(await valueOf('<c s="1"><v>1</v></c>', 'date1904="1"')).toBe('1904-01-02')
  })

  test.each([
    ['<c t="s"><v>2</v></c>', 'the text of B2 is missing'],
    [cellXml('B99999999999', 1), 'out of place'],
    [`${'<x>'.repeat(10_000)}${'</x>'.repeat(10_000)}`, '32 levels of nesting'],
  ])('damage is refused: %#', async (cell, message) => {
    await expect(valueOf(cell)).rejects.toThrow(message)
  })
})
