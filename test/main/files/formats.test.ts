import { readFileSync } from 'node:fs'
import { join } from 'node:path'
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

test.each(['runs.xlsx', 'runs.parquet'])('a truncated %s is refused', async (name) => {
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
    ['rows', '[["a", "b"], [1, "x"], [2.5, "y"], [null, "x"]]'],
    ['JSON Lines', lines],
    ['JSON Lines after a message', `starting\n${lines}\n\n`],
  ])('%s', async (_, content) => {
    expect((await read(content)).columns).toEqual({ a: [1, 2.5, null], b: ['x', 'y', 'x'] })
  })

  test('records by name keep their names', async () => {
    expect((await read('{"r1": {"a": 1}, "r2": {"a": 2}}')).columns).toEqual({ key: ['r1', 'r2'], a: [1, 2] })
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

  test('a broken document is refused', async () => {
    await expect(read('[{"a": 1}, {"a": ')).rejects.toThrow('not valid JSON')
  })
})
