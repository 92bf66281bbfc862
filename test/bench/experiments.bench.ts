import { covarianceOf } from '#shared/numeric/covariance.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { crossover, rates, replicated, straightLines, sweetSpot, verdicts } from '../support/experiments.ts'
import { prepareTable, rolesOf } from '../support/tables.ts'
import { type Bench, median } from './bench.ts'

export const title = 'Curves, interactions and replicates'

/** The thresholds were chosen on seeds below 2,000. */
const FIRST_SEED = 100_000

export async function run(bench: Bench) {
  const trials = { firstSeed: FIRST_SEED, trials: bench.full ? 1000 : 200 }
  const { curve, interaction, needless, inert, real } = verdicts
  const [atLeast, atMost] = ['atLeast', 'atMost'].map((side) => (bound: number) => ({
    [side]: bound,
    unit: '%',
  }))
  bench.note(`${trials.trials} simulated trials of each design, with every option at its default.`)
  bench.target('sweet spot found', (await rates(sweetSpot, trials, [curve]))[0], atLeast(95))
  bench.target('crossover interaction found', (await rates(crossover, trials, [interaction]))[0], atLeast(95))
  bench.target(
    'needless term on straight lines',
    (await rates(straightLines, trials, [needless]))[0],
    atMost(10),
  )

  const designs = Object.entries({
    '30 configurations × 10 seeds': replicated(),
    'through a mediator': replicated({ mediated: true }),
    'three configurations of 80 seeds, the rest of 3': replicated({
      sizeOf: (index) => (index < 3 ? 80 : 3),
    }),
  })
  for (const [name, design] of designs) {
    const [wrong, right] = await rates(design, trials, [inert, real])
    bench.target(`inert setting called a cause, ${name}`, wrong, atMost(10))
    bench.target(`real setting found, ${name}`, right, atLeast(90))
  }
  const [naive] = await rates(replicated(), trials, [inert], { unit: 'row', curves: false })
  bench.note(
    `With --no-cluster --no-curves, the inert setting is called a cause in ${naive}% of the first design's trials.`,
  )
  const weak = replicated({ shared: 0, effect: 0.2 })
  const [[usual], [byRows]] = [
    await rates(weak, trials, [real]),
    await rates(weak, trials, [real], { unit: 'row' }),
  ]
  bench.note(
    `With independent replicates, a weak effect is found in ${usual}% of trials, and in ${byRows}% with --no-cluster.`,
  )

  bench.table(
    ['Rows × columns', 'Covariances (s)', 'All preparation (s)', 'After a knowledge edit (s)'],
    [preparation(1_000_000, 20), preparation(2000, 1000)],
  )
}

function cpuSeconds(work: () => unknown) {
  const start = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1e6
}

function preparation(rows: number, size: number) {
  const random = randomSource(1)
  const values = Array.from({ length: size }, () => new Float64Array(rows).map(random.uniform))
  const times = Array.from({ length: 3 }, () => {
    // New views of the same numbers, which no cache has seen.
    const columns = values.map((own, index): NumberColumn => ({
      type: 'number',
      name: `v${index}`,
      values: own.subarray(),
      unreadable: [],
    }))
    const table: Table = { kind: 'table', rows, columns }
    return [
      () => covarianceOf(values),
      () => prepareTable(table),
      () => prepareTable(table, rolesOf([], 'v1')),
    ].map(cpuSeconds)
  })
  return [
    `${rows.toLocaleString('en-US')} × ${size.toLocaleString('en-US')}`,
    ...[0, 1, 2].map((part) => median(times.map((time) => time[part]))),
  ]
}
