import { emMoments } from '../fit/classic/missing.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { compileRules } from '../knowledge/rules.ts'
import { momentsOf } from './columns/moments.ts'
import { smallestOverlap } from './columns/overlap.ts'
import type { Prepared } from './prepared.ts'
import { agreementWithin, unitMoments } from './replicates.ts'
import { groupRows, hasMissing, pick } from './columns/rows.ts'

/**
 * The same terms in some of the rows, which may repeat: a bootstrap sample, a fold or a group. `clusters` gives
 * the picked rows' units, for a unit drawn twice is two; without it, rows keep the units that they had.
 */
export function prepareRows(
  { summary, rows }: Required<Prepared>,
  picked: Int32Array,
  knowledge: Knowledge,
  clusters: Int32Array | undefined = rows.clusters && pick(rows.clusters, picked),
): Required<Prepared> {
  const { names } = summary.moments
  const columns = rows.columns.map((values) => pick(values, picked))
  const incomplete = columns.some(hasMissing)
  const moments = incomplete ? emMoments(names, columns) : momentsOf(names, columns)
  const overlap = smallestOverlap(columns).rows
  let scoreMoments = incomplete ? { ...moments, n: overlap } : undefined
  const units = clusters && groupRows([clusters])
  if (units) {
    const { exogenous } = compileRules(summary.terms, [...knowledge, ...summary.implied])
    const indices = [...names.keys()]
    const set = indices.filter((term) => exogenous[term])
    const data = {
      terms: summary.terms,
      columns,
      moments,
      set,
      measured: indices.filter((term) => !exogenous[term]),
    }
    const agreement = agreementWithin(units, data)
    scoreMoments = agreement
      ? unitMoments(units, data, agreement)
      : { ...moments, n: Math.min(overlap, units.count) }
  }
  return {
    summary: { ...summary, moments, scoreMoments, incomplete, clusters: units?.count },
    rows: { columns, sourceRows: pick(rows.sourceRows, picked), clusters: units?.groups },
  }
}
