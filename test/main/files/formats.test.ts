import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { previewFiles } from '#main/files/read.ts'
import { readPaths, scratchReader } from '../../support/reading.ts'

const { read } = scratchReader()
const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name)

const RUNS = {
  plan: ['A', 'B', 'A', null],
  rate: [0.1, 0.25, null, 1.234],
  steps: [10, 20, 30, 2 ** 40],
  ok: [1, 0, 1, 1],
  day: ['2024-01-01', '2024-01-02', '2024-01-03', '2024-01-04'],
}

describe('workbooks', () => {
  test('the sheet with the data is found, and its table below the title', async () => {
    const { columns, notes } = await readPaths([fixture('runs.xlsx')])
    expect(columns).toEqual(RUNS)
    expect(notes).toContain('"Runs" was read')
    expect((await previewFiles([fixture('runs.xlsx')], {})).sheets).toEqual(['Cover', 'Runs', 'Correlations'])
  })

  test('LibreOffice’s gives the same table', async () => {
    expect((await readPaths([fixture('runs.ods')])).columns).toEqual(RUNS)
  })

  test('another sheet can be chosen, and may hold a matrix', async () => {
    const { source } = await readPaths([fixture('runs.xlsx')], { sheet: 'Correlations', n: 50 })
    expect(source).toMatchObject({ kind: 'matrix', rows: 50, names: ['x', 'y', 'z'] })
    await expect(readPaths([fixture('runs.xlsx')], { sheet: 'Rums' })).rejects.toThrow(
      /no sheet "Rums".*"Runs"/,
    )
  })
})

test('Parquet is flattened across row groups', async () => {
  expect((await readPaths([fixture('runs.parquet')])).columns).toEqual({
    ...RUNS,
    'config.lr': [1, 2, 3, 4],
    'config.betas.0': Array(4).fill(0.9),
    'config.betas.1': Array(4).fill(0.99),
  })
})

test('Parquet’s times are seconds, and its categories keep their order', async () => {
  const { source, columns } = await readPaths([fixture('typed.parquet')])
  expect(columns).toEqual({
    size: ['small', 'large', null, 'medium'],
    took: [66.25, 0.5, null, 3600],
    at: [3600, 3601, 3602, 3603],
    lr: [0.1, 0.3, 0.1, 0.3],
  })
  expect(source).toMatchObject({
    columns: [{ ordered: true, levels: ['small', 'medium', 'large'] }, { unit: 's' }, { unit: 's' }, {}],
  })
})

test('Parquet’s columns of one name are told apart', async () => {
  expect((await readPaths([fixture('same-names.parquet')])).columns).toEqual({
    y: [1, null, 3],
    'y (2)': [4, 5, 6],
    'y (3)': ['a', 'b', 'a'],
  })
})

describe('archives', () => {
  const [first, second] = ['a,b\n1,2\n3,5\n', '4,1\n'].map((text) => gzipSync(text))

  test.each([1, 9, 65_536 - first.length, 200_000])(
    'gzip goes on after %i zeros, and may end in them',
    async (count) => {
      const zeros = Buffer.alloc(count)
      expect((await read(Buffer.concat([first, zeros, second, zeros]))).columns.a).toEqual([1, 3, 4])
    },
  )

  test('a zip’s logs become one table, and what lies beside them is named', async () => {
    const { columns, notes } = await read(
      zipSync({
        'run10/log.csv': strToU8('a,b\n7,1\n'),
        'run2/log.csv.gz': first,
        'config.json': strToU8('{"seed": 1}'),
        '__MACOSX/._log.csv': new Uint8Array(9),
      }),
    )
    expect(columns).toEqual({ a: [1, 3, 7], b: [2, 5, 1], file: ['log.csv.gz', 'log.csv.gz', 'log.csv'] })
    expect(notes).toBe('Left out of the zip archive: config.json.')
  })

  test.each(['runs.parquet', 'runs.xlsx'])('a zip may hold %s', async (name) => {
    expect((await read(zipSync({ [name]: readFileSync(fixture(name)) }))).columns).toMatchObject(RUNS)
  })

  test('a zip past the limit is refused before it is unpacked', async () => {
    const archive = Buffer.from(zipSync({ 'log.csv': strToU8('a,b\n1,2\n'.repeat(99)) }))
    archive.writeUInt32LE(4_100_000_000, archive.indexOf('PK\u0001\u0002') + 24)
    await expect(read(archive)).rejects.toThrow('4,000,000,000 bytes when unpacked')
  })
})

test.each([
  ['$FL2@(#) IBM SPSS', 'SPSS data file (.sav)'],
  ['<stata_dta><header>', 'Stata data file (.dta)'],
  ['r\u0002\u0001\0\u0004\0', 'Stata data file (.dta)'],
  ['ARROW1\0\0', 'Feather'],
  ['BZh91AY&SY', 'bzip2'],
])('%j is refused as what it is', async (start, name) => {
  await expect(read(start)).rejects.toThrow(name)
})

test('BehaviorSpace’s spreadsheet output is refused as what it is', async () => {
  const text = '"BehaviorSpace results"\n"[run number]","1","2"\n"density","50","60"\n"[steps]","8","9"\n'
  await expect(read(text)).rejects.toThrow('Choose its table output')
})

test.each([
  [
    'Rich',
    '┏━━━┳━━━━━┓\n┃ n ┃ y   ┃\n┡━━━╇━━━━━┩\n│ 1 │ 0.5 │\n│ 2 │ 1.5 │\n│ 4 │ 2.5 │\n└───┴─────┘\n',
    /^$/,
  ],
  [
    'Polars',
    'shape: (9, 2)\n┌─────┬─────┐\n│ n   ┆ y   │\n│ --- ┆ --- │\n│ i64 ┆ f64 │\n╞═════╪═════╡\n│ 1   ┆ 0.5 │\n│ 2   ┆ 1.5 │\n│ …   ┆ …   │\n│ 4   ┆ 2.5 │\n└─────┴─────┘',
    /between the rows: line 9/,
  ],
])('a table in boxes, as %s prints it, is read', async (_, text, remarks) => {
  const { columns, notes } = await read(text)
  expect(columns).toEqual({ n: [1, 2, 4], y: [0.5, 1.5, 2.5] })
  expect(notes).toMatch(remarks)
})

test.each([
  [',,time,time\n,,mean,std\nn,mode,,', ['n', 'mode', 'time mean', 'time std']],
  [',,,time,time\n,,,mean,std\nn,k,mode,,', ['n', 'k', 'mode', 'time mean', 'time std']],
  ['value,params,params,params\n,a,b,c', ['value', 'params a', 'params b', 'params c']],
])('pandas’ levels of names are joined: %j', async (header, names) => {
  const rows = [1.5, 2.5, 4.5].map((value) => names.map((_, at) => value + at).join())
  const { source, columns } = await read([header, ...rows].join('\n'))
  expect([source.rows, Object.keys(columns)]).toEqual([3, names])
})

test('details above a header without a name for its index are no levels of names', async () => {
  const { columns } = await read('Operator,Ann\nShift,late\n,a,b\n0,1.5,2\n1,2.5,3\n2,4.5,5\n')
  expect(Object.keys(columns).slice(1)).toEqual(['a', 'b'])
})

describe('key=value lines', () => {
  test.each([
    (n: number, loss: number) => `n=${n} loss=${loss}`,
    (n: number, loss: number) => `[INFO] step done: n=${n}, loss=tensor(${loss}, device='cuda:0')`,
    (n: number, loss: number) => `n = ${n}; loss = ${String(loss).replace('.', ',')}`,
    (n: number, loss: number) => `{'n': ${n}, 'logs': {'loss': np.float64(${loss})}}`,
    (n: number, loss: number) => `INFO: n: ${n} | loss: ${loss}`,
  ])('%#', async (line) => {
    const { columns, notes } = await read(
      ['Starting up', line(1, 0.5), line(2, 0.25), line(4, 1.5)].join('\n'),
    )
    expect(columns).toEqual({ n: [1, 2, 4], loss: [0.5, 0.25, 1.5] })
    expect(notes).toContain('key=value pairs: line 1')
  })

  test('keep quoted text, units, times and keys that repeat', async () => {
    const line = '2026-01-01 10:00:00,123 msg="a \\"b\\" c=3" took=2 ms train loss=1 val loss=2 x=3 x=4\n'
    expect((await read(line)).entries.map(([name, [cell]]) => [name, cell])).toEqual([
      ['timestamp', '2026-01-01 10:00:00'],
      ['msg', 'a "b" c=3'],
      ['took', 2],
      ['train loss', 1],
      ['val loss', 2],
      ['x', 3],
      ['x (2)', 4],
    ])
  })

  test('within a table’s cells stay text', async () => {
    expect((await read('args,time\na=1 b=2,5\na=2 b=2,7\n')).columns.args).toEqual(['a=1 b=2', 'a=2 b=2'])
  })
})

test.each(['runs.xlsx', 'runs.ods', 'runs.parquet'])('a truncated %s is refused', async (name) => {
  await expect(read(readFileSync(fixture(name)).subarray(0, 1500))).rejects.toThrow(/no readable/)
})

describe('JSON', () => {
  const records = [
    { a: 1, b: 'x' },
    { a: 2.5, b: 'y' },
    { b: 'x', a: null },
  ]
  const lines = records.map((record) => JSON.stringify(record)).join('\n')

  test.each([
    ['a list', JSON.stringify(records)],
    ['an indented list', JSON.stringify(records, undefined, 2)],
    ['a list with a record on each line', `[\n${lines.replaceAll('\n', ',\n')}\n]`],
    ['a list beside details', JSON.stringify({ machine: { cores: 2 }, report: { results: records } })],
    ['columns', '{"a": [1, 2.5, NaN], "b": ["x", "y", "x"]}'],
    ["pandas' columns", '{"a": {"0": 1, "1": 2.5, "2": null}, "b": {"0": "x", "1": "y", "2": "x"}}'],
    [
      "pandas' split",
      '{"columns": ["a", "b"], "index": [0, 1, 2], "data": [[1, "x"], [2.5, "y"], [null, "x"]]}',
    ],
    ["pandas' index", JSON.stringify({ ...records })],
    ['columns that leave out their gaps', '{"a": {"0": 1, "1": 2.5}, "b": {"0": "x", "1": "y", "2": "x"}}'],
    [
      "pandas' table",
      JSON.stringify({ schema: { fields: [...'abcd'].map((name) => ({ name })) }, data: records }),
    ],
    ['rows', '[["a", "b"], [1, "x"], [2.5, "y"], [null, "x"]]'],
    ['JSON Lines', lines],
    ['JSON Lines after a message', `starting\n${lines}\n\n`],
  ])('%s', async (_, content) => {
    expect((await read(content)).columns).toEqual({ a: [1, 2.5, null], b: ['x', 'y', 'x'] })
  })

  test('records by name keep their names', async () => {
    expect((await read('{"r1": {"a": 1}, "r2": {"a": 2}}')).columns).toEqual({ key: ['r1', 'r2'], a: [1, 2] })
  })

  test.each([
    '{"a": {"p": 1, "q": 2}, "b": {"p": "x", "q": "y"}}',
    '{"p": {"a": 1, "b": "x"}, "q": {"a": 2, "b": "y"}}',
    '{"columns": ["a", "b"], "index": ["p", "q"], "data": [[1, "x"], [2, "y"]]}',
  ])('a named index is a column: %s', async (content) => {
    expect((await read(content)).entries.map(([, cells]) => cells)).toEqual([
      ['p', 'q'],
      [1, 2],
      ['x', 'y'],
    ])
  })

  test('nested keys are flattened, whichever record has them', async () => {
    const { entries, notes } = await read(
      `{"config": null, "__proto__": 1, "t": "12 ms"}\n{"config": {"lr": 0.1, "on": true}, "t": Infinity, "loss": [${Array(40).fill(1)}]}`,
    )
    expect(entries).toEqual([
      ['__proto__', [1, null]],
      ['t', [12, null]],
      ['config.lr', [null, 0.1]],
      ['config.on', [null, 1]],
    ])
    expect(notes).toMatch(/left out: loss/)
  })

  test('a last record cut short is reported', async () => {
    const { source, notes } = await read(`${lines}\n{"a": 3, "b`)
    expect(source.rows).toBe(3)
    expect(notes).toContain('Line 4, the last, is cut short')
  })

  test('lines may end in commas, and a list with a record on each line is still a list', async () => {
    const records = '{"a": 1},\n{"a": 2},\n{"a": 3}'
    for (const text of [`${records},\n`, `[\n${records}\n]`])
      expect(await read(text)).toMatchObject({ columns: { a: [1, 2, 3] }, notes: '' })
  })

  test('a broken document is refused', async () => {
    await expect(read('[{"a": 1}, {"a": ')).rejects.toThrow('not valid JSON')
  })
})
