import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { pack, unpack } from '#main/session/packing.ts'
import { validSource } from '#main/session/validate.ts'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { joinTables } from '#shared/data/source/join.ts'
import type { Column, Table } from '#shared/data/source/source.ts'
import { columnsOf, scratchReader } from '../../support/reading.ts'

const { read } = scratchReader()

const tableOf = (name: string, cells: string[]): string =>
  `run\t${name}\n${cells.map((cell, row) => `${row}\t${cell}\n`).join('')}`

async function column(name: string, cells: string[] | string, options?: ReadOptions) {
  const reading = await read(tableOf(name, typeof cells === 'string' ? cells.split('|') : cells), options)
  return { ...reading, values: reading.entries[1][1], stored: (reading.source as Table).columns[1] }
}

const unitOf = (stored: Column): string | undefined => (stored.type === 'number' ? stored.unit : 'text')

test.each<[string, string, (number | null)[], string | undefined]>([
  ['time', '1m6s|37s|2m|500ms', [66, 37, 120, 0.5], 's'],
  [
    'time',
    '1h 2m 3.5s|1 min 30 sec|2 hours, 5 minutes|0m1.234s|1H 30M',
    [3723.5, 90, 7500, 1.234, 5400],
    's',
  ],
  ['x', '0 days 00:01:06.250000|1 day, 2:00:00|0:00:05|-1 days +23:59:59', [66.25, 93_600, 5, -1], 's'],
  ['x', '1-00:00:30|00:10:00|1.02:00:00', [86_430, 600, 93_600], 's'],
  ['x', 'PT1M6S|PT0.5S|P1DT1H', [66, 0.5, 90_000], 's'],
  ['time', '0:01:06|0:00:37|1:00:00', [66, 37, 3600], 's'],
  ['x', '1:06.50|12:00.00|1:00:01', [66.5, 720, 3601], 's'],
  ['elapsed', '12:30|09:15', [750, 555], 's'],
  ['duration (hh:mm)', '12:30|09:15', [45_000, 33_300], 's'],
  ['x', '5 minutes|1 minute|1.5 hours|2 minutes', [5, 1, 90, 2], 'minutes'],
  ['x', '1h30|-1m30s', [5400, -90], 's'],
  ['time', '1 day, 0:00:00|23:59:00|12:00:00', [86_400, 86_340, 43_200], 's'],
  ['x', '100 Mb/s|12 MB/s|80 Mb/s', [100, 96, 80], 'Mb/s'],
  ['x', '66 (1.2)|1.23(4)|0.66 [0.6, 0.7]|2.5 (1.9 to 3.1)', [66, 1.23, 0.66, 2.5], undefined],
  ['x', '1.2 × 10^3|3×10⁻²', [1200, 0.03], undefined],
  [
    'x',
    'tensor(nan)|tensor(0.5)|<tf.Tensor: shape=(), dtype=float32, numpy=0.25>',
    [null, 0.5, 0.25],
    undefined,
  ],
  ['x', '1 min. 30 sec.|45 sec.|90s (~1.5 minutes)|NaT', [90, 45, 90, null], 's'],
  ['x', '2^10|2**-2|10^-3|$10^{-4}$', [1024, 0.25, 0.001, 0.0001], undefined],
  [
    'x',
    '$66.0_{\\pm 1.2}$|$\\mathbf{67.5}_{\\pm 1}$|65†|~64|(63.5,)|62.5 (+1.2)',
    [66, 67.5, 65, 64, 63.5, 62.5],
    undefined,
  ],
  ['x', '12.5 ± 0.4a|15 ± 0.3b|11 ± 0.2ab', [12.5, 15, 11], undefined],
  ['x', '2 ± 1 d|5 ± 1 h|6 ± 1 h', [48, 5, 6], 'h'],
  ['x', '1234 ns/iter (+/- 56)|987 ns/iter (+/- 5)', [1234, 987], 'ns/iter'],
  ['x', '1Gi/s|512Mi/s|2Gi/s', [1, 0.5, 2], 'Gi/s'],
  ['x', '1.5×|2×', [1.5, 2], '×'],
  ['x', '20 ℃|25 °C', [20, 25], '°C'],
  ['x', '9.8 m/s^2|3 m/s^2', [9.8, 3], 'm/s^2'],
  ['x', '0.5|-nan(ind)|1.#INF|n.d.|n.a.|0.25', [0.5, null, null, null, null, 0.25], undefined],
  ['x', 'np.True_|np.False_', [1, 0], undefined],
  ['x', '5m|10m|2h', [5, 10, 120], 'min'],
  ['x', '5m|10m|2km', [5, 10, 2000], 'm'],
  ['x', '660 MB|1.2 GB|500 kB|370MB|0', [660, 1200, 0.5, 370, 0], 'MB'],
  ['x', '512 MiB|256 MiB|2 GiB', [512, 256, 2048], 'MiB'],
  ['x', '512B|4K|1.5M', [512, 4000, 1_500_000], 'B'],
  ['x', '256Mi|1Gi', [2 ** 28, 2 ** 30], undefined],
  ['x', '500|1.1k|2M|700', [500, 1100, 2e6, 700], undefined],
  ['x', '10k|20k', [10_000, 20_000], undefined],
  ['x', '125M|1.3B|7B', [125e6, 1.3e9, 7e9], undefined],
  ['x', '1k|100k|1m', [1000, 1e5, 1e6], undefined],
  ['x', '10u|4.7m|100n', [1e-5, 0.0047, 1e-7], undefined],
  ['x', '290|295.5|300 K|310', [290, 295.5, 300, 310], 'K'],
  ['x', '12 ms|15|1.5 s|14 ms', [12, 15, 1500, 14], 'ms'],
  ['x', '900 mV|1.2 V|800 mV', [900, 1200, 800], 'mV'],
  ['x', '2.4 GHz|800 MHz|3 GHz', [2.4, 0.8, 3], 'GHz'],
  ['x', '900 MB/s|1.5 GB/s|20 MB/s', [900, 1500, 20], 'MB/s'],
  ['x', '12 ns/op|1.5 us/op|80 ns/op', [12, 1500, 80], 'ns/op'],
  ['x', '$500|$1.2k|$2M', [500, 1200, 2e6], '$'],
  ['x', '0.7|0.65|72.5%', [0.7, 0.65, 0.725], undefined],
  ['x', '70%|65%|0.725', [70, 65, 72.5], '%'],
  ['x', '66.0 ± 1.2|37 +/- 1|$27.5 \\pm 0.3$|18.5 (1.5)', [66, 37, 27.5, 18.5], undefined],
  ['x', '66.0 ms ± 1.2 ms|(37 ± 1) ms|27 ± 2 ms|1.2 s ± 30 ms', [66, 37, 27, 1200], 'ms'],
  [
    'x',
    '**66.0**|`37`|\\textbf{27}|<b>18</b>|**9.5** ± 1|0.31**|_4_',
    [66, 37, 27, 18, 9.5, 0.31, 4],
    undefined,
  ],
  [
    'x',
    "tensor(0.66, device='cuda:0')|tensor([2.], grad_fn=<AddBackward0>)|np.float64(1e-05)|Decimal('1.5')|[7]|tf.Tensor(3.0, shape=(), dtype=float32)",
    [0.66, 2, 1e-5, 1.5, 7, 3],
    undefined,
  ],
])('%s: %s', async (name, cells, expected, unit) => {
  const { values, stored } = await column(name, cells)
  expect([values, unitOf(stored)]).toEqual([expected, unit])
})

test.each([
  ['time', '09:30:00|14:05:10|17:45:59'],
  ['started at', '00:30:00|01:05:10'],
  ['dilution', '1:10|1:20|1:50'],
  ['layers', '[64, 32]|[128, 64]|[64]'],
  ['x', 'tensor([1., 2.])|tensor([3., 4.])'],
  ['x', '03.04.24|05.04.24'],
  ['x', '1 (low)|2 (high)'],
])('%s stays text with no order: %s', async (name, cells) => {
  const { values, stored } = await column(name, cells)
  expect(values).toEqual(cells.split('|'))
  expect(stored).not.toHaveProperty('ordered')
})

describe('versions', () => {
  test.each([
    ['x', '3.8|3.9|3.10|3.11|3.12'],
    ['x', '1.1|1.2|1.9|1.10|2.0'],
    ['x', '1.9.2|1.10.0|1.10.11|2.0.0'],
    ['x', 'v1.2|v1.10|v2.0'],
    ['python', '3.9|3.11|3.12'],
    ['lib_version', '0.9|0.10|0.20'],
    ['torchVersion', '2.0.1|2.1.0rc1|2.1.0'],
  ])('%s: %s', async (name, labels) => {
    const cells = [...labels.split('|').reverse(), ...labels.split('|')]
    const { values, stored } = await column(name, [...cells, 'NA'])
    expect(values).toEqual([...cells, null])
    expect(stored).toMatchObject({ ordered: true, levels: labels.split('|') })
  })

  test('are found among decimal commas', async () => {
    expect((await read('x;t\n3,9;0,5\n3,10;1,10\n')).columns).toEqual({ x: ['3.9', '3.10'], t: [0.5, 1.1] })
  })

  test('are found where the first 3.10 is far down', async () => {
    const { stored } = await column('x', [...Array<string>(20_000).fill('3.9'), '3.10'])
    expect(stored).toMatchObject({ levels: ['3.9', '3.10'] })
  })

  test.each([
    ['dropout', '0.1|0.25|0.50|0.10|0.9'],
    ['x', '3.10|3.20|3.90'],
    ['x', '1.5|1.50|2.10'],
    ['conversion', '0.9|0.10|0.9|0.10'],
    ['python', '3.91|4.10|2.77'],
  ])('are not %s: %s', async (name, cells) => {
    expect((await column(name, cells)).values).toEqual(cells.split('|').map(Number))
  })
})

describe('missing codes', () => {
  const real = ['13.5', '15.25', '14', '12.75', '16', '11.5']

  test.each([
    '-99',
    '-999.0|-888',
    '-9999',
    '999',
    '99|99',
    '-999.25',
    '-9|-9|-8',
    '9999|-99',
    '2147483647',
    '9.91E+37|9.9E+37',
    '1.7976931348623157e308|3.4028235e38',
  ])('%s', async (text) => {
    const codes = text.split('|')
    const { values, notes } = await column('b', [...codes, ...real])
    expect(values).toEqual([...codes.map(() => null), ...real.map(Number)])
    expect(notes).toContain(`missing, in ${codes.length} cell`)
    expect((await column('b', [...codes, ...real], { keepCodes: true })).values[0]).toBe(Number(codes[0]))
  })

  test('−1 is one among positive measurements, and not among whole numbers, beside 0 or alone', async () => {
    const some = (first: number) => Array.from({ length: 20 }, (_, at) => first + at)
    const first = async (...cells: number[]) => (await column('b', cells.map(String))).values[0]
    expect(await first(-1, -1, ...some(2.5))).toBeNull()
    expect(await first(-1, -1, ...some(2))).toBe(-1)
    expect(await first(-1, -1, 0, ...some(2.5))).toBe(-1)
    expect(await first(-1, ...some(2.5))).toBe(-1)
  })

  test.each([
    '-99|-95|-70|-42|-99',
    '50|90|95|99|99',
    '1|2|4|8|999|1|2|4|8|999',
    '400|650|700|999',
    '3|5|4|7|99',
  ])('are not in %s', async (cells) => {
    expect((await column('b', cells)).values).toEqual(cells.split('|').map(Number))
  })
})

test('None is a level of a setting, and a gap among measurements and ratings', async () => {
  const setting = '4|8|16|None|4|8|16|None|NA'
  expect((await column('depth', setting)).values).toEqual([...setting.split('|').slice(0, -1), null])
  expect((await column('depth', setting, { missingCodes: ['None'] })).values[3]).toBeNull()
  expect((await column('loss', '0.5|0.25|None|0.75|None|0.125')).values[2]).toBeNull()
  expect((await column('rating', `${'1|2|3|4|5|'.repeat(4)}None|None`)).values.at(-1)).toBeNull()
})

describe('a column of units', () => {
  test('converts the columns that it is named for, and no others', async () => {
    const { columns, source, notes } = await read(
      'size,time_limit,real_time,cpu_time,time_unit\n1,5,100,90,us\n2,5,1.1,1,ms\n3,5,300,280,us\n',
    )
    expect(columns).toEqual({
      size: [1, 2, 3],
      time_limit: [5, 5, 5],
      real_time: [100, 1100, 300],
      cpu_time: [90, 1000, 280],
      time_unit: ['us', 'us', 'us'],
    })
    expect((source as Table).columns.map(unitOf)).toEqual([undefined, undefined, 'us', 'us', 'text'])
    expect(notes).toContain('All became us')
  })

  test('converts a score with its error', async () => {
    const { columns } = await read(
      'Score,Score Error (99.9%),Unit,n\n2,1,ms/op,1\n500,10,us/op,2\n3,1,ms/op,3\n',
    )
    expect([columns.Score, columns['Score Error (99.9%)'], columns.n]).toEqual([
      [2, 0.5, 3],
      [1, 0.01, 1],
      [1, 2, 3],
    ])
  })

  test('may be typed loosely, and a value without one is unreadable', async () => {
    const { columns, notes } = await read('time,unit\n1,ms\n2,ms\n500,US\n3,ms.\n4,NA\n')
    expect(columns.time).toEqual([1, 2, 0.5, 3, null])
    expect(notes).toContain('"4 of no unit" in row 5')
  })

  test('says so where its units measure different things', async () => {
    const { columns, notes } = await read('value,unit\n2,ms\n500,MB\n')
    expect(columns.value).toEqual([2, 500])
    expect(notes).toContain('no units of one thing')
  })

  test('is not one of machines', async () => {
    expect((await read('value,unit\n2,K\n5,M\n')).columns).toEqual({ value: [2, 5], unit: ['K', 'M'] })
  })
})

test('joined tables are the table of all their rows', async () => {
  const kinds = [
    '1.5 s|20 ms|300 ms|1m6s|timeout|0|',
    '660 MB|1.2 GB|2 GB|NA',
    '3.8|3.9|3.10|3.11|3.1',
    '16|32|64|auto',
    '4|8|None',
    '13.5|15.25|14|12.75|-99|-1',
    '0.7|0.65|72.5%|68%',
    'True|False|maybe',
    '500|1.5k|2M',
  ].map((kind) => fc.array(fc.constantFrom(...kind.split('|')), { minLength: 3, maxLength: 12 }))
  const parts = fc.oneof(...kinds.map((kind) => fc.array(kind, { minLength: 2, maxLength: 3 })))
  const table = async (cells: string[], options?: ReadOptions): Promise<Table> =>
    (await column('x', cells, { headerLine: 1, dataLine: 2, ...options })).source as Table
  const meaning = (whole: Table): unknown => {
    const { written: _, ...stored } = { written: undefined, ...whole.columns[1] }
    return [columnsOf(whole)[1], stored]
  }
  await fc.assert(
    fc.asyncProperty(parts, async ([first, ...later]) => {
      const options = { missingCodes: ['-1'] }
      let joined = await table(first, options)
      for (const cells of later) joined = joinTables([joined, await table(cells)])
      expect(meaning(joined)).toEqual(meaning(await table([first, ...later].flat(), options)))
    }),
    { seed: 1, numRuns: 150 },
  )
})

test('what a source keeps of its cells outlasts a session file', async () => {
  const { source } = await read('t,unit,m\n1,ms,2 GB\n500,us,5 MB\n', { missingCodes: ['-1'] })
  expect(validSource(unpack(new Uint8Array(Buffer.concat([...pack(source)]))))).toEqual(source)
})

test('joined tables share the commonest unit of their column of units', async () => {
  const parts = [await read('t,unit\n1,ms\n2,ms\n500,us\n'), await read('t,unit\n7,us\n8,us\n')]
  expect(columnsOf(joinTables(parts.map(({ source }) => source as Table)))).toEqual([
    ['t', [1000, 2000, 500, 7, 8]],
    ['unit', Array(5).fill('us')],
  ])
})
