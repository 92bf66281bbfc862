import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { simulatedLog } from '../support/sessions.ts'
import { type Bench, median } from './bench.ts'

export const title = 'The exact search'

const TARGETS = [
  { variables: 12, top: 10, seconds: 0.1 },
  { variables: 20, top: 1, seconds: 0.5 },
  { variables: 20, top: 10, seconds: 3 },
  { variables: 24, top: 1, seconds: 15 },
]

/** Each search is a fresh process, so its time includes warming up. */
export function run(bench: Bench): void {
  const rows = TARGETS.map(({ variables, top, seconds }) => {
    const log = join(bench.folder, `exact-${variables}.csv`)
    writeFileSync(log, simulatedLog(variables, 1000))
    const runs = Array.from({ length: variables > 20 && !bench.full ? 1 : 5 }, () => {
      const timed = bench.sewall(['search', log, '--method', 'exact', '--top', String(top), '--json'])
      const { search, models } = JSON.parse(timed.stdout)
      if (!search.optimal || models.length !== top) throw new Error(`${variables} variables were not proven.`)
      return [search.seconds as number, timed.seconds, timed.peakMegabytes]
    })
    const medians = [0, 1, 2].map((column) => median(runs.map((figures) => figures[column])))
    bench.target(`${top === 1 ? 'the optimum' : 'the top ten'} at ${variables} variables`, medians[0], {
      atMost: seconds,
      unit: 's',
    })
    return [variables, top, ...medians]
  })
  bench.table(['Variables', 'Classes', 'Search (s)', 'Whole process (s)', 'Peak memory (MB)'], rows)
}
