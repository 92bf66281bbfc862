import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { type Earlier, previewFiles, readFiles } from '#main/files/read.ts'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { frameOf } from '#shared/data/columns/frame.ts'
import { describeColumns } from '#shared/data/roles/describe.ts'
import type { Source, Table } from '#shared/data/source/source.ts'
import { soloWork } from '#shared/work.ts'
import { columnsOf, readPaths, scratchReader } from '../../support/reading.ts'
import { settingsOf } from '../../support/tables.ts'

const { file, read } = scratchReader()

const dataSet = (source: Source, settings?: Partial<DataSettings>): Earlier => ({
  source,
  settings: settingsOf(settings),
  name: 'first',
})

async function appendTo(earlier: Earlier, text: string, options: ReadOptions = {}) {
  const { source, notes } = await readFiles([file('more.csv', text)], options, soloWork(), earlier)
  return { source: source as Table, notes: notes.join('\n'), columns: Object.fromEntries(columnsOf(source)) }
}

async function append(one: string, other: string, settings?: Partial<DataSettings>, options?: ReadOptions) {
  return appendTo(dataSet((await read(one, options)).source, settings), other)
}

test('a log that comes in parts, with its columns in any order, is the log in one file', async () => {
  const spellings: Record<string, string[]> = {
    batch: ['16', '32', '64', '16', '32', 'auto'],
    share: ['0.7', '0.65', '0.81', '72.5%', '68%', ''],
    wait: ['12 ms', '1.5 s', '480 ms', '2 s', 'timeout', '-1'],
    python: ['3.8', '3.9', '3.10', '3.11'],
    cached: ['true', 'false', 'False', 'NA', 'partly'],
    code: ['007', '010', '12'],
    score: ['1.25', '2.5', '3', '4.75', '-1', 'skipped', 'nan'],
    plan: ['A', 'B', 'skipped', ''],
  }
  const names = Object.keys(spellings)
  const row = fc.record(Object.fromEntries(names.map((name) => [name, fc.constantFrom(...spellings[name])])))
  const part = fc.record({
    rows: fc.array(row, { minLength: 1, maxLength: 12 }),
    order: fc.shuffledSubarray(names, { minLength: names.length }),
    delimiter: fc.constantFrom(',', '\t'),
  })
  const textOf = (rows: Record<string, string>[], order: string[], delimiter: string) =>
    [order, ...rows.map((cells) => order.map((name) => cells[name]))]
      .map((line) => line.join(delimiter))
      .join('\n')
  // Two rows may by chance look like a symmetric matrix.
  const format = 'delimited'
  const options: ReadOptions = {
    format,
    missingCodes: ['-1', 'skipped'],
    types: [{ column: 'code', type: 'text' }],
  }
  const meaning = (source: Source) => [columnsOf(source), describeColumns(source, settingsOf(), [])]
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 2, maxLength: 4 }), async ([first, ...later]) => {
      let { source } = await read(textOf(first.rows, first.order, first.delimiter), options)
      for (const { rows, order, delimiter } of later)
        source = (await appendTo(dataSet(source), textOf(rows, order, delimiter), { format })).source
      const all = [first, ...later].flatMap(({ rows }) => rows)
      expect(meaning(source)).toEqual(meaning((await read(textOf(all, first.order, ','), options)).source))
    }),
    { seed: 1, numRuns: 40 },
  )
})

describe('cells', () => {
  test('earlier rows stay in place, and a batch of timeouts stays among numbers', async () => {
    const { source, columns } = await append('t,k\n1 s,a\n2 s,b\n3 s,b\n', 'k,t\nc,timeout\na,timeout\n')
    expect(columns).toEqual({ t: [1, 2, 3, null, null], k: ['a', 'b', 'b', 'c', 'a'] })
    expect(source).toMatchObject({ columns: [{ unit: 's', unreadable: [{ row: 3 }, { row: 4 }] }, {}] })
  })

  test('times are converted, and other changes of unit refused', async () => {
    expect((await append('t,k\n1 s,1\n', 't,k\n500 ms,1\n')).columns.t).toEqual([1, 0.5])
    await expect(append('t,k\n1 kg,1\n', 't,k\n5 lb,1\n')).rejects.toThrow('kg in one file and lb in another')
  })

  test('the first import’s missing codes hold for every later one', async () => {
    const once = await append('a,b\n1,-7\n2,5\n', 'a,b\n-7,6\n', {}, { missingCodes: ['-7'] })
    expect((await appendTo(dataSet(once.source), 'a,b\n4,-7\n')).columns).toEqual({
      a: [1, 2, null, 4],
      b: [null, 5, 6, null],
    })
  })

  test('a word beside numbers is a new level, and a filter on the numbers still works', async () => {
    const settings = { filters: [{ kind: 'range' as const, column: 'batch', min: 20 }] }
    const { source, columns, notes } = await append(
      'batch,y\n16,1\n32,2\n16,3\n32,4\n',
      'batch,y\nauto,5\nauto,6\n',
      settings,
    )
    expect(columns.batch).toEqual(['16', '32', '16', '32', 'auto', 'auto'])
    expect(notes).toContain('"batch" holds levels')
    expect([...frameOf(source, settingsOf(settings)).sourceRows]).toEqual([1, 3])
  })

  test('percentages and shares come to one scale', async () => {
    expect((await append('p,k\n0.7,1\n0.65,2\n', 'p,k\n72.5%,3\n')).columns.p).toEqual([0.7, 0.65, 0.725])
  })

  test('a change of unit is told, and does not happen under a filter or a formula', async () => {
    const files = ['t,k\n2 s,1\n', 't,k\n500 ms,2\n700 ms,3\n'] as const
    const free = await append(...files)
    expect(free.columns.t).toEqual([2000, 500, 700])
    expect(free.notes).toMatch(/what was 2\S* s is now 2,?000 ms/)
    for (const settings of [
      { filters: [{ kind: 'range' as const, column: 't', max: 1 }] },
      { computed: [{ name: 'late', formula: 't > 1' }] },
    ]) {
      const { source, columns } = await append(...files, settings)
      expect(columns.t).toEqual([2, 0.5, 0.7])
      expect((await appendTo(dataSet(source, settings), 't,k\n100 ms,4\n')).columns.t).toEqual([
        2, 0.5, 0.7, 0.1,
      ])
    }
  })
})

describe('names', () => {
  const renamed = { columns: [{ column: 't', rename: 'time' }] }
  const namesIn = (source: Source, settings: Partial<DataSettings>) =>
    describeColumns(source, settingsOf(settings), []).map(({ name, problem }) =>
      problem ? `${name}!` : name,
    )

  test('a column under its new name is the renamed one', async () => {
    expect((await append('x,t\n1,5\n2,6\n', 'time,x\n7,3\n', renamed)).columns).toEqual({
      x: [1, 2, 3],
      t: [5, 6, 7],
    })
  })

  test('another with the name of a renamed or a computed one is numbered, the same each time', async () => {
    const settings = { ...renamed, computed: [{ name: 'rate', formula: 'x / time' }] }
    const more = 'x,t,time,rate\n3,7,70,0.4\n'
    const once = await append('x,t\n1,5\n2,6\n', more, settings)
    const twice = await appendTo(dataSet(once.source, settings), more)
    expect(once.notes).toContain('computed column called "rate"')
    expect(namesIn(twice.source, settings)).toEqual(['x', 'time', 'time (2)', 'rate (2)', 'rate'])
  })

  test('a data set that holds such a clash is shown, and can be mended', async () => {
    const { source } = await read('x,t,time,rate\n1,5,9,1\n2,7,8,4\n3,6,6,2\n')
    const computed = [{ name: 'rate', formula: 'x / time' }]
    expect(namesIn(source, { ...renamed, computed })).toEqual(['x', 'time', 'time (2)!', 'rate (2)!', 'rate'])
    const mended = [
      ...renamed.columns,
      { column: 'time (2)', rename: 'clock' },
      { column: 'rate (2)', use: 'ignored' as const },
    ]
    expect(namesIn(source, { columns: mended, computed })).toEqual(['x', 'time', 'clock', 'rate (2)', 'rate'])
  })

  test('new runs need only the settings and the outcome, with a gathered category as one column', async () => {
    const log = 'id,a,b,c,d,kind_p,kind_q,y\n1,1,1,1,1,1,0,5\n2,2,2,2,2,0,1,6\n'
    const { source, notes } = await append(log, 'kind,y\nq,7\nr,8\n')
    const kind = frameOf(source, settingsOf()).columns.find(({ name }) => name === 'kind')!
    expect([...kind.values].map((code) => kind.levels![code])).toEqual(['p', 'q', 'q', 'r'])
    expect(notes).not.toContain('kind')
  })
})

describe('the column of files', () => {
  test('names the new file too, apart from an earlier one of its name', async () => {
    const { source } = await readPaths([file('a.csv', 'x,y\n1,2\n'), file('more.csv', 'x,y\n3,4\n')])
    const { columns, notes } = await appendTo(dataSet(source), 'x,y\n5,6\n')
    expect(columns.file).toEqual(['a.csv', 'more.csv', 'more.csv (2)'])
    expect(notes).not.toContain('has no')
  })

  test('names the earlier rows where several files follow one', async () => {
    const paths = [file('b.csv', 'x,y\n3,4\n'), file('c.csv', 'x,y\n5,6\n')]
    const { source } = await readFiles(paths, {}, soloWork(), dataSet((await read('x,y\n1,2\n')).source))
    expect(columnsOf(source).at(-1)).toEqual(['file', ['first', 'b.csv', 'c.csv']])
  })

  test('is never a column of the user’s own', async () => {
    expect((await append('file,y\na.txt,1\nb.txt,2\n', 'y,z\n3,4\n')).columns.file).toEqual([
      'a.txt',
      'b.txt',
      null,
    ])
  })
})

describe('the preview', () => {
  const preview = async (one: string, other: string, options?: ReadOptions) =>
    previewFiles([file('more.csv', other)], {}, dataSet((await read(one, options)).source))

  test.each([
    ['a,b\n1,2\n', 'x,y\n1,2\n', 'not those of the data set'],
    ['t,k\n1 kg,1\n', 't,k\n5 lb,1\n', 'kg in one file and lb in another'],
    ['9\na b\n1\n.5 1\n', 'a,b\n1,2\n', 'published matrix'],
  ])('refuses what the import would: %j, then %j', async (one, other, problem) => {
    expect((await preview(one, other)).problem).toContain(problem)
    await expect(append(one, other)).rejects.toThrow(problem)
  })

  test('names the columns that either side lacks, and shows the earlier codes as missing', async () => {
    const { notes, rows } = await preview('a,b,c\n1,2,3\n', 'a,b,d\n-7,2,4\n', { missingCodes: ['-7'] })
    expect(notes.join()).toMatch(/The new file has no "c".*The data set has no "d"/)
    expect(rows).toEqual([['', '2', '4']])
  })
})
