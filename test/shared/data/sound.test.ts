import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeColumns } from '#shared/data/roles/describe.ts'
import { proposeRoles } from '#shared/data/roles/proposal.ts'
import { InputError } from '#shared/errors.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { reportHtml } from '#shared/present/report/report.ts'
import { detailsOf } from '#shared/present/details.ts'
import { rankedSubject } from '#shared/analysis/subject.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { runResultSchema } from '#shared/analysis/run.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { soloWork } from '#shared/work.ts'
import { prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'

type Cell = (row: number, random: Random, before: number) => number | string | null

/** Columns as untidy logs have them. `before` is the row's last number so far. */
const KINDS: Record<string, Cell> = {
  noise: (_, random) => random.normal(),
  effect: (_, random, before) => before + random.normal(),
  bowl: (_, random, before) => (before - 2) ** 2 + 0.1 * random.normal(),
  copy: (_, __, before) => 2 * before,
  square: (_, __, before) => before ** 2,
  grid: (row) => 10 ** (row % 4),
  block: (row) => 1 + Math.floor(row / 5),
  flag: (_, random) => random.integer(2),
  plan: (row) => 'ABC'[row % 3],
  rare: (row) => (row === 1 ? 'odd' : 'usual'),
  gaps: (_, random, before) => (random.uniform() < 0.4 ? null : before + random.normal()),
  fails: (row, random) => (row % 4 === 3 ? null : random.normal()),
  patchy: (row, random) => (random.uniform() < 0.2 ? null : 'XYZ'[row % 3]),
}

const logs = fc.record({
  rows: fc.constantFrom(1, 3, 4, 6, 12, 40, 60),
  columns: fc.array(fc.tuple(fc.constantFrom(...Object.keys(KINDS)), fc.boolean()), {
    minLength: 1,
    maxLength: 5,
  }),
  missing: fc.constantFrom('fiml' as const, 'listwise' as const),
  clustered: fc.constantFrom(false, false, true),
  linear: fc.constantFrom(false, false, false, true),
  seed: fc.nat(1000),
})

test('any log gives a valid run and a report, or a clear refusal', { timeout: 60_000 }, async () => {
  await fc.assert(
    fc.asyncProperty(logs, async ({ rows, columns, missing, clustered, linear, seed }) => {
      const random = randomSource(seed)
      const names = columns.map(([kind], index) => `${kind}${index}`)
      const table = tableOf(rows, (row) => {
        let before = 0
        const cells = columns.map(([kind]) => {
          const cell = KINDS[kind](row, random, before)
          if (typeof cell === 'number') before = cell
          return cell
        })
        return Object.fromEntries(names.map((name, index) => [name, cells[index]]))
      })
      const knowledge = rolesOf(
        names.slice(0, -1).filter((_, index) => columns[index][1]),
        names.at(-1)!,
      )
      const settings = settingsOf({ missing, linear, unit: clustered ? { column: names[0] } : 'auto' })
      expect(describeColumns(table, settings, knowledge)).toHaveLength(names.length)
      proposeRoles(table, settings, [])
      try {
        const prepared = prepareTable(table, knowledge, settings)
        const options = searchOptionsSchema.parse({ top: 2 })
        const { result } = await runSearch(prepared, knowledge, options, soloWork())
        runResultSchema.parse(result)
        const subject = rankedSubject(result, { data: { settings, knowledge }, options })
        const html = reportHtml(
          subject,
          detailsOf(subject, table, prepared),
          { dataName: 'log' },
          {
            version: '1',
            date: new Date(0),
          },
        )
        expect(html).not.toMatch(/NaN|undefined|Infinity/)
      } catch (error) {
        if (!(error instanceof InputError)) throw error
      }
    }),
    { seed: 2, numRuns: 150 },
  )
})
