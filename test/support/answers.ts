/** Trials of the answers on simulated logs and on tables in which every configuration was measured. */
import { type Aims, aimsSchema } from '#shared/analysis/answers/aims.ts'
import { answersOf, poolOf } from '#shared/analysis/answers/answers.ts'
import { batchOf } from '#shared/analysis/answers/choose/batch.ts'
import { effectsOn } from '#shared/analysis/answers/effects/index.ts'
import { experimentOf } from '#shared/analysis/answers/experiment.ts'
import { otherRunsOf } from '#shared/analysis/answers/other-runs.ts'
import { predictRuns } from '#shared/analysis/answers/predict.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { experimentLog, SETTINGS } from './logs.ts'
import { rolesOf, settingsOf, tableOf } from './tables.ts'

/** The experiment of a table whose outcome is `y`, unless others are named. */
export function experimentFrom(
  table: Table,
  set: string[],
  settings: Partial<DataSettings> = {},
  outcomes = ['y'],
) {
  return experimentOf(table, settingsOf(settings), rolesOf(set, ...outcomes))
}

/** The effects on `y`, by names such as `a:b`. */
export function effectsOf(table: Table, set: string[], settings: Partial<DataSettings> = {}) {
  const experiment = experimentFrom(table, set, settings)
  const outcome = effectsOn(experiment, experiment.outcomes[0])
  return {
    ...outcome,
    by: Object.fromEntries(outcome.effects.map((effect) => [effect.of.join(':'), effect])),
  }
}

export function advise(
  table: Table,
  set: string[],
  aims: Partial<Aims>,
  more: { candidates?: Table; outcomes?: string[] } = {},
) {
  return answersOf(experimentFrom(table, set, {}, more.outcomes), aimsSchema.parse(aims), more)
}

export function rowsOf(table: Table, rows: number[], names = table.columns.map(({ name }) => name)): Table {
  const columns = table.columns
    .filter(({ name }) => names.includes(name))
    .map((column) =>
      column.type === 'text'
        ? { ...column, codes: Int32Array.from(rows, (row) => column.codes[row]) }
        : {
            type: column.type,
            name: column.name,
            unreadable: [],
            values: Float64Array.from(rows, (row) => column.values[row]),
          },
    )
  return { kind: 'table', rows: rows.length, columns }
}

export function shuffledRows(count: number, { uniform }: Random) {
  const keys = Array.from({ length: count }, uniform)
  return [...keys.keys()].sort((one, other) => keys[one] - keys[other])
}

/** A very long log of one kind, from which short ones are drawn and against which their answers are judged. */
export function population(kind: string, rows: number, seed: number) {
  const { names, columns } = experimentLog(kind, rows, seed)
  const random = randomSource(seed + 1)
  const y = columns[names.indexOf('y')]
  // A diverged run lies at least five standard deviations above the mean, and an effect describes the others.
  const tame = [...y.keys()].filter((row) => kind !== 'diverged' || y[row] < 19)
  const acting = (name: string) => (name === 's1' ? Math.log : Number)
  const sorted = Object.fromEntries(
    SETTINGS.map((name) => {
      const values = columns[names.indexOf(name)].map(acting(name))
      return [name, tame.map((row) => [values[row], y[row]]).sort((one, other) => one[0] - other[0])]
    }),
  )
  /** Exactly for a setting with levels, and otherwise by a straight line through the nearest 8% of the runs. */
  function meanAt(name: string, value: number) {
    if (name === 'inert') return 0
    const [pairs, x] = [sorted[name], acting(name)(value)]
    const reach = Math.round(pairs.length / 25)
    const middle = pairs.findIndex(([own]) => own >= x)
    const near =
      name === 's2' || name === 's4'
        ? pairs.filter(([own]) => own === x)
        : pairs.slice(Math.max(0, middle - reach), middle + reach)
    const mean = (of: (pair: number[]) => number) =>
      near.reduce((sum, pair) => sum + of(pair), 0) / near.length
    const [mx, my] = [mean(([own]) => own), mean(([, own]) => own)]
    return my + (mean(([a, b]) => (a - mx) * (b - my)) / mean(([a]) => (a - mx) ** 2) || 0) * (x - mx)
  }
  const draw = (count: number, inert: () => number) => {
    const picked = shuffledRows(rows, random).slice(0, count)
    const kept = names.filter((name) => !/^m\d/.test(name))
    return tableOf(count, (at) => ({
      ...Object.fromEntries(kept.map((name) => [name, columns[names.indexOf(name)][picked[at]]])),
      inert: inert(),
    }))
  }

  /** The shares of the effects' intervals and of new runs' that cover, and whether an inert setting is called real. */
  return function trial(count: number, predicted = true) {
    const levels = [0, 2, 4][random.integer(3)]
    const inert = () => (levels ? random.integer(levels) : random.uniform())
    const experiment = experimentFrom(draw(count, inert), [...SETTINGS, 'inert'])
    const mains = effectsOn(experiment, experiment.outcomes[0]).effects.filter(({ of }) => of.length === 1)
    const covered = mains.flatMap(({ of: [name], contrasts }) =>
      contrasts.map(({ from, to, lower, upper }) => {
        const truth = meanAt(name, Number(to[0])) - meanAt(name, Number(from[0]))
        return Number(lower! <= truth && truth <= upper!)
      }),
    )
    return {
      effects: covered.reduce((sum, one) => sum + one) / covered.length,
      inert: Number(mains.find(({ of }) => of[0] === 'inert')!.verdict === 'real'),
      runs: predicted
        ? predictRuns(experiment, otherRunsOf(experiment, draw(400, inert), 'They')).checks[0].covered
        : undefined,
    }
  }
}

export interface Measured {
  table: Table
  set: string[]
  outcome: string
  better: 'lower' | 'higher'
}

function resultsOf({ table, outcome }: Measured) {
  return (table.columns.find(({ name }) => name === outcome) as NumberColumn).values
}

/** From 10 random runs and six batches of five, the percentage of the table that beats the best run found. */
export function regret(measured: Measured, seed: number) {
  const { table, set, outcome, better } = measured
  const candidates = rowsOf(table, [...Array(table.rows).keys()], set)
  const aims = aimsSchema.parse({ goals: [{ outcome, better }], next: 5 })
  const rows = shuffledRows(table.rows, randomSource(seed)).slice(0, 10)
  while (rows.length < 40) {
    const experiment = experimentFrom(rowsOf(table, rows, [...set, outcome]), set, {}, [outcome])
    rows.push(...batchOf(poolOf(experiment, aims, candidates), aims).runs.map(({ candidate }) => candidate!))
  }
  const gains = resultsOf(measured).map((value) => (better === 'lower' ? -value : value))
  const best = Math.max(...rows.map((row) => gains[row]))
  return (100 * gains.filter((gain) => gain > best).length) / table.rows
}

/** From 60 random runs, the rank correlation of prediction and truth on the rest. */
export function ranking(measured: Measured, seed: number) {
  const { table, set, outcome } = measured
  const rows = shuffledRows(table.rows, randomSource(seed))
  const experiment = experimentFrom(rowsOf(table, rows.slice(0, 60), [...set, outcome]), set, {}, [outcome])
  const { runs } = predictRuns(
    experiment,
    otherRunsOf(experiment, rowsOf(table, rows.slice(60), set), 'They'),
  )
  const [one, other] = [
    runs.map(({ predicted }) => predicted[0].value),
    rows.slice(60).map((row) => resultsOf(measured)[row]),
  ].map((values) => {
    const sorted = Float64Array.from(values).sort()
    return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - values.length + 1) / 2)
  })
  const product = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * b[at], 0)
  return product(one, other) / Math.sqrt(product(one, one) * product(other, other))
}
