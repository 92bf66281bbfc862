/** Prepared data over other rows, without choosing anything again. */
import { selectMoments, sharedMoments } from './columns/moments.ts'
import { groupRows, hasMissing, pick } from './columns/rows.ts'
import type { DataSummary, Moments, Prepared, Rows, Shaping, WithRows } from './prepared.ts'
import { type Sample, type Sampled, sampleOf, thinnedRows } from './sample.ts'
import { onScale } from './scales.ts'

type Described = Pick<DataSummary, 'traits' | 'units' | 'time'>

const samples = new WeakMap<Rows, Sample>()

/** What a search sees of these rows. It is worked out once. */
export function searchSample(described: Described, rows: Rows, shaping?: Shaping): Sample {
  if (!samples.has(rows))
    samples.set(
      rows,
      sampleOf({
        traits: described.traits,
        columns: rows.columns,
        ...dependenceOf(described, rows),
        set: shaping?.set ?? [],
        outcomes: shaping?.outcomes ?? [],
      }),
    )
  return samples.get(rows)!
}

/** Over all the rows where they are complete numbers, and otherwise those of the search's sample. */
export function summaryMoments(described: Described, rows: Rows, shaping?: Shaping): Moments {
  const { traits } = described
  const names = traits.map(({ variable }) => variable)
  if (!rows.columns.some(hasMissing) && traits.every(({ kind }) => kind !== 'category'))
    return sharedMoments(
      names,
      rows.columns.map((values, at) => onScale(traits[at].scale, values)),
    )
  return {
    ...selectMoments(searchSample(described, rows, shaping).moments, names),
    n: rows.sourceRows.length,
  }
}

/** The same variables, traits and shapes over other rows, such as simulated ones. */
export function withValues({ summary, shaping }: Prepared, rows: Rows): WithRows {
  const countOf = (groups: Int32Array): number => groupRows([groups]).count
  let moments: Moments | undefined
  const own = {
    // With gaps they take far longer than a fit, which seldom needs them. Spreading a summary would compute them.
    get moments(): Moments {
      return (moments ??= summaryMoments(summary, rows, shaping))
    },
    hasRows: true,
    incomplete: rows.columns.some(hasMissing),
    units: summary.units.map(({ name }, at) => ({ name, count: countOf(rows.units[at]) })),
    clusters: rows.clusters && countOf(rows.clusters),
    wildRows: [],
  } satisfies Partial<DataSummary>
  const parts = { ...Object.getOwnPropertyDescriptors(summary), ...Object.getOwnPropertyDescriptors(own) }
  return { summary: Object.defineProperties({} as DataSummary, parts), rows, shaping }
}

/**
 * Some of the rows, which may repeat: a bootstrap sample, a fold or a group. `copies` numbers the picked rows'
 * clusters, for one that is drawn twice is two; without it, rows keep the clusters that they had.
 */
export function prepareRows(prepared: WithRows, picked: Int32Array, copies?: Int32Array): WithRows {
  const { columns, sourceRows, units, clusters } = prepared.rows
  const regrouped = (groups: Int32Array): Int32Array =>
    groupRows([pick(groups, picked), ...(copies && clusters ? [copies] : [])]).groups
  return withValues(prepared, {
    columns: columns.map((values) => pick(values, picked)),
    sourceRows: pick(sourceRows, picked),
    units: units.map(regrouped),
    clusters: clusters && regrouped(clusters),
  })
}

/** A long log cut down to about `most` rows, in whole units or stretches of time. */
export function shortened(prepared: WithRows, most: number): WithRows {
  const { summary, rows } = prepared
  return prepareRows(prepared, thinnedRows({ columns: rows.columns, ...dependenceOf(summary, rows), most }))
}

function dependenceOf({ traits, units }: Described, rows: Rows): Pick<Sampled, 'units' | 'ordered'> {
  return {
    units: new Map(units.map(({ name }, at) => [name, rows.units[at]])),
    ordered: traits.some(({ serial }) => serial),
  }
}
