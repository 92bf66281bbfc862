import { defaultSettings } from '#shared/data/columns/settings.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { rolesOf, tableOf } from './tables.ts'

/** The places, from 0, of the runs whose latency was mis-recorded. */
export const WILD_ROWS = [17, 101]

/**
 * A service under load. Threads have a sweet spot at 8 in a log-normal latency, which the cache halves. Retries are a
 * count that grows with the load, and each makes an alarm likelier.
 */
export function serviceLog(rows: number) {
  const random = randomSource(3)
  const poisson = (mean: number) => {
    let count = 0
    for (let left = random.uniform(); left > Math.exp(-mean); left *= random.uniform()) count++
    return count
  }
  const source = tableOf(rows, (row) => {
    const [threads, load, cached] = [2 + 2 * random.integer(7), 3 * random.uniform(), random.integer(2)]
    const latency =
      20 * Math.exp(((threads - 8) / 4) ** 2 + 0.5 * load + 0.2 * random.normal()) * 0.5 ** cached
    const retries = poisson(Math.exp(load - 1))
    return {
      threads,
      load,
      cache: cached ? 'on' : 'off',
      latency: WILD_ROWS.includes(row) ? 1e7 : latency,
      retries,
      alarm: random.uniform() < 1 / (1 + Math.exp(2 - retries)) ? 'yes' : 'no',
    }
  })
  return {
    source,
    settings: defaultSettings(),
    knowledge: rolesOf(['threads', 'load', 'cache'], 'latency', 'alarm'),
  }
}
