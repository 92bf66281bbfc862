import { searchSample } from '../../data/prepare-rows.ts'
import type { Prepared } from '../../data/prepared.ts'
import { memo } from '../../memo.ts'
import { scoreDataOf } from './data.ts'
import { jacobianOf } from './likelihood.ts'
import { LocalScore } from './local-score.ts'
import { isPlainNumber } from '../../data/traits.ts'

const scores = memo<object, LocalScore>(2)

/** The local score of prepared data. Without their rows it sees straight lines. */
export function localScoreOf({ summary, rows, shaping }: Prepared, penalty?: number): LocalScore {
  return scores(rows ?? summary, penalty ?? null, () => {
    const shaped =
      shaping?.menus.some(({ shapes }) => shapes.length > 0) || shaping?.wishes.some(({ wanted }) => wanted)
    const needsRows = rows && (shaped || summary.incomplete || !summary.traits.every(isPlainNumber))
    const sample = needsRows ? searchSample(summary, rows, shaping) : undefined
    return new LocalScore(scoreDataOf(sample?.moments ?? summary.moments, sample, sample && shaping, penalty))
  })
}

const bareScores = memo<object, number>(1)

/** The score of the model without arcs: −2 log-likelihood in the variables' own units, so that any two scales compare. */
export function bareScore(prepared: Prepared): number {
  const { summary, rows } = prepared
  return bareScores(rows ?? summary, '', () => {
    const local = localScoreOf(prepared)
    const { names, n, logVariances, sample } = local.data
    const normal = (at: number): number => n * (1 + Math.log(2 * Math.PI) + logVariances[at])
    const own = (at: number): number => {
      if (!sample) return normal(at) + (rows ? jacobianOf(summary.traits[at], rows.columns[at]) : 0)
      const plain = isPlainNumber(sample.traits[at]) && !sample.ownRows[at] && !local.data.irregular[at]
      return plain
        ? normal(at) + jacobianOf(sample.traits[at], sample.columns[at])
        : local.likelihoodOf(at).bare()
    }
    return names.reduce((sum, _, at) => sum + own(at), 0)
  })
}
