import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import { scratchReader } from '../../support/reading.ts'

const { read } = scratchReader()

const CLEAN = 'plan,rate,durée\nA,0.5,10\nB,0.25,20\nA,1.5,-30\nC,2,40\n'
const COLUMNS = { plan: ['A', 'B', 'A', 'C'], rate: [0.5, 0.25, 1.5, 2], durée: [10, 20, -30, 40] }
const [HEADER, ...ROWS] = CLEAN.trim().split('\n')
const BODY = `${ROWS.join('\n')}\n`
const utf16 = Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')

describe('the same result as the clean file', () => {
  test.each<[string, string | Uint8Array]>([
    ['clean', CLEAN],
    ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
    ['tabs and decimal commas', CLEAN.replaceAll(',', '\t').replaceAll('.', ',')],
    ['spaces and decimal commas', CLEAN.replaceAll(',', ' ').replaceAll('.', ',')],
    ['quoted decimal commas', CLEAN.replace(/(\d)\.(\d+)/g, '"$1,$2"')],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['runs of spaces', CLEAN.replace(/^(?=.)|,/gm, '   ')],
    ['spaces mixed with tabs', CLEAN.replaceAll(',', ' ').replace('B ', 'B\t')],
    ['a space after each comma', CLEAN.replaceAll(',', ', ')],
    ['quotes after spaces', CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', ')],
    ['quoted words', CLEAN.replace(/^[A-C]/gm, '"$&"')],
    ['a Markdown table', `${HEADER}\n---,--:,:-:\n${BODY}`.replace(/^.+/gm, '| $& |').replaceAll(',', ' | ')],
    ['a title', `Sweep of May, second try\n\n${CLEAN}`],
    ['a title padded by a spreadsheet', `Sweep of May,,\n,,\n${CLEAN}`],
    ['details above the header', `Exported,2024-05-01\nRows,4\n\n${CLEAN}`],
    ['# lines', `# seed=1, a, b\n${'# "x\n'.repeat(200)}${HEADER}\n# again\n${BODY}`],
    ['a header in a comment', `# ${CLEAN}`.replaceAll(',', ' ')],
    ["Excel's hint", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
    ['units', `${HEADER}\n,1/s,ms\n${BODY}`],
    ['a repeated header', [HEADER, ROWS[0], ROWS[1], HEADER, ROWS[2], ROWS[3]].join('\n')],
    ['a message between rows', CLEAN.replace('\nC', '\nRestarting the job\nC')],
    ['a trailing separator', CLEAN.replaceAll('\n', ',\n')],
    ['a trailing separator below the header', `${HEADER}\n${BODY.replaceAll('\n', ',\n')}`],
    ['empty rows', `\n${CLEAN.replace('\nB', '\n\n,,\n  \nB')}\n\n`],
    ['a block of statistics', `${CLEAN}\nSummary\nmean,1.06,10\nsd,0.8,29\n`],
    ['a title above runs of spaces', `Sweep of May, second try\n${CLEAN.replaceAll(',', ' ')}`],
    [
      'a drawn table',
      `+--+--+\n${CLEAN.replace(/^.+/gm, '| $& |').replaceAll(',', ' | ')}+--+--+\n4 rows in set\n`,
    ],
    ['totals', `${CLEAN}Total,4.25,40\n`],
    ['a byte-order mark', `\uFEFF${CLEAN}`],
    ['UTF-16', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['Windows-1252', Buffer.from(CLEAN, 'latin1')],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['no last line end', CLEAN.trim()],
    ['gzip', gzipSync(CLEAN)],
  ])('%s', async (_, content) => {
    expect((await read(content)).entries).toEqual(Object.entries(COLUMNS))
  })

  test('a clean file needs no note', async () => {
    expect((await read(CLEAN)).notes).toBe('')
  })
})

describe('headers', () => {
  test('awkward names stay as they are, and duplicates are told apart', async () => {
    const names = ['run time', 'a&b', 'say "x"', '時間', '__proto__', '<b>', '=1+1', 'x', 'x']
    const { entries, notes } = await read(Papa.unparse([names, names.map((_, at) => at), names.map(() => 1)]))
    expect(entries.map(([name]) => name)).toEqual([...names.slice(0, -1), 'x (2)'])
    expect(entries[4]).toEqual(['__proto__', [4, 1]])
    expect(notes).toContain('"x (2)"')
  })

  test.each([
    ['none', '5,2.5\n3,4.5\n6,1\n', ['column 1', 'column 2'], 3],
    ["pandas' index", ',a,b\n0,1,2\n1,3,5\n', ['column 1', 'a', 'b'], 2],
    ["R's row names", '"a" "b c"\n"1" 1 2\n"2" 3 5\n', ['column 1', 'a', 'b c'], 2],
    ['years', 'land,2020,2021\nx,1.5,2\ny,3,4\n', ['land', '2020', '2021'], 2],
    ['doses', 'plan,10,20,50\nx,1.5,2,3\ny,3,4.5,1\n', ['plan', '10', '20', '50'], 2],
    ['a first run without numbers', 'id,t,u\nr1,pending,auto\nr2,1,2\nr3,2,5\n', ['id', 't', 'u'], 3],
    ['a first run without values', ',a,b\nr1,,\nr2,1,2\nr3,2,5\n', ['column 1', 'a', 'b'], 3],
    ['questions', 'Q1,Q2\nHow calm are you?,Age\n"{""Id"":1}","{""Id"":2}"\n1,30\n4,25\n', ['Q1', 'Q2'], 2],
    [
      'a question of two lines',
      'Q1,Q2\n"How\ncalm?",Age\n"{""Id"":1}","{""Id"":2}"\n1,30\n4,25\n',
      ['Q1', 'Q2'],
      2,
    ],
    ['types and units', 'a,b,c\nfloat,float,int\ns,V,count\n1.5,2,3\n4,5,6\n', ['a', 'b', 'c'], 2],
    ['groups', ',t,t,m\n,mean,sd,mean\nlr,,,\n0.1,2,3,4\n0.2,5,6,1\n', ['lr', 't mean', 't sd', 'm mean'], 2],
    [
      'groups with gaps',
      'id,t,,m,\n,lo,hi,lo,hi\n7,2,3,4,5\n9,5,6,1,2\n',
      ['id', 't lo', 't hi', 'm lo', 'm hi'],
      2,
    ],
    [
      'answers',
      'Id,Age?,Rate,\n,Response,Price,Speed\n7,30,1,2\n9,41,2,2\n',
      ['Id', 'Age?', 'Rate Price', 'Rate Speed'],
      2,
    ],
    [
      'details with numbers',
      `Model,Scope\n${[...'ABCDE'].map((key) => `${key},2\n`).join('')}t,volts\n${'0.5,1\n'.repeat(12)}`,
      ['t', 'volts'],
      12,
    ],
    ['a last setting called mean', 'pool,t\nfirst,1\nlast,2\nfirst,4\nmean,9\n', ['pool', 't'], 4],
    ['loose quotes between tabs', 'a\tb\n"x" y\t1\n5" z\t2\n', ['a', 'b'], 2],
    ['numbered columns', '0,1,2\n0.5,7,2\n3,4,9\n8,1,1\n', ['0', '1', '2'], 3],
    ['a first column called #', '#,a\n1,5\n2,3\n', ['#', 'a'], 2],
    ['two lines in a name', '"run\ntime",b\n1,5\n2,3\n', ['run time', 'b'], 2],
    [
      'rows of truths',
      'a,b,c,d\nTrue,False,True,1\nTrue,True,True,2\nFalse,True,True,3\nTrue,False,False,4\n',
      [...'abcd'],
      4,
    ],
    ['only words', 'a,b\nx,y\nz,y\n', ['a', 'b'], 2],
    ['one column', 'run time\n1.5\n2\n', ['run time'], 2],
    ['a failed first run', 'id,t,u\nr1,timeout,NA\nr2,1,2\nr3,2,5\n', ['id', 't', 'u'], 3],
    ['cells that start with #', 'colour,t\n#ff0000,1\n#00ff00,2\n', ['colour', 't'], 2],
    ['rows that fill up', 'a,b,c\n0.5,,\n0.2,0.5,\n0.7,0.2,0.5\n0.1,0.7,0.2\n', ['a', 'b', 'c'], 4],
  ])('%s', async (_, content, names, rows) => {
    const { entries, source } = await read(content)
    expect([entries.map(([name]) => name), source.rows]).toEqual([names, rows])
  })
})

describe('damaged lines', () => {
  test.each(['D,0.7', 'D', '"D,0'])('a last line cut to %s is reported', async (cut) => {
    const { columns, notes } = await read(CLEAN + cut)
    expect(columns).toEqual(COLUMNS)
    expect(notes).toMatch(/line 6/i)
  })

  test('rows that are short or long in the middle are named', async () => {
    const { columns, notes } = await read(`${HEADER}\n${BODY}D,3\nE,1,2,3\n${BODY}`)
    expect(columns.durée).toEqual([...COLUMNS.durée, null, ...COLUMNS.durée])
    expect(notes).toMatch(/missing at the end of the row: line 6/)
    expect(notes).toMatch(/too many cells: line 7/)
  })

  test('a header that comes again in another order is refused', async () => {
    await expect(read(`${CLEAN}plan,durée,rate\nA,10,0.5\n`)).rejects.toThrow('Line 6 is a header')
  })

  test('unquoted separators all through are refused', async () => {
    await expect(read('a,b\n1,2\n1,200,3\n2,500,4\n5,6\n')).rejects.toThrow(/Line 3 has 3 cells/)
  })

  test('a quote that swallows lines is refused, and can be read as a character', async () => {
    const content = CLEAN.replace('B', '"B')
    await expect(read(content)).rejects.toThrow(/Line 3 opens a quote.*--no-quotes/)
    expect((await read(content, { quotes: false })).columns.plan).toEqual(['A', '"B', 'A', 'C'])
  })
})

test('each guess can be overridden', async () => {
  expect((await read('a:b\n1:2\n3:4\n', { delimiter: ':' })).columns).toEqual({ a: [1, 3], b: [2, 4] })
  expect((await read('7,9\n1,2\n3,4\n', { headerLine: 1 })).columns).toEqual({ 7: [1, 3], 9: [2, 4] })
  expect((await read(CLEAN, { headerLine: 0 })).source.rows).toBe(5)
  expect((await read(CLEAN, { dataLine: 4 })).columns.rate).toEqual([1.5, 2])
  expect((await read(`${CLEAN}Total,4.25,40\n`, { keepTotals: true })).source.rows).toBe(5)
  const russian = Buffer.from('\xe4\xe0,b\n1,2\n4,3\n', 'latin1')
  expect((await read(russian, { encoding: 'windows-1251' })).columns).toEqual({ да: [1, 4], b: [2, 3] })
  await expect(read(CLEAN, { encoding: 'klingon' })).rejects.toMatchObject({ name: 'InputError' })
})

test('rows that straddle pieces of the file lose nothing', async () => {
  const rows = Array.from({ length: 50_000 }, (_, row) => [
    row / 7,
    row % 1000 < 900 ? 'né' : 'x,\n"y"',
    -row,
  ])
  const { columns } = await read(Papa.unparse([['a', 'b', 'c'], ...rows]))
  expect([columns.a, columns.b].map(String)).toEqual([0, 1].map((at) => String(rows.map((row) => row[at]))))
})

test('any table that is written out reads back', async () => {
  const word = fc.stringMatching(/^[g-k][a-z ,;|"\n]{0,6}[a-z]$/).map((text) => `w${text}`)
  const row = fc.tuple(fc.double({ noNaN: true, noDefaultInfinity: true }), word, fc.integer())
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      fc.constantFrom(',', ';', '\t', '|'),
      async (rows, delimiter) => {
        const { entries } = await read(Papa.unparse([['x', 'note', 'k'], ...rows], { delimiter }), {
          decimal: 'point',
          keepCodes: true,
        })
        expect(entries.map(([, values]) => values.map(String))).toEqual(
          [0, 1, 2].map((at) => rows.map((cells) => String(cells[at]))),
        )
      },
    ),
    { seed: 1, numRuns: 150 },
  )
})
