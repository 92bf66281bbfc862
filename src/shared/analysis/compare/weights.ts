import { CLEAR_GAP } from '../../search/score.ts'
import { percent } from '../../text.ts'
import type { Subject } from '../fitted-model.ts'
import type { Run } from '../run.ts'
import { rankedSubject } from '../subject.ts'

/** A model with its share of the belief in a set of models. */
export interface Weighted extends Subject {
  weight: number
}

/** Shares in proportion to exp(−score / 2). A score that does not exist gets none. */
export function scoreWeights(scores: readonly (number | null)[]): number[] {
  const best = Math.min(...scores.map((score) => score ?? Infinity))
  const odds = scores.map((score) => (score === null ? 0 : Math.exp((best - score) / 2)))
  const total = odds.reduce((sum, each) => sum + each, 0)
  return odds.map((each) => each / total || 0)
}

/** No weight is quite none or all, so none rounds to either. */
export function weightText(weight: number | null): string {
  return weight !== null && weight < 0.005
    ? '<1%'
    : weight !== null && weight >= 0.995
      ? '>99%'
      : percent(weight)
}

/** A run's listed classes that come close enough to its best to be close calls. */
export function goodModels(run: Run): Weighted[] {
  const best = Math.min(...run.models.map(({ score }) => score))
  const good = [...run.models.keys()].filter((index) => run.models[index].score <= best + CLEAR_GAP)
  const weights = scoreWeights(good.map((index) => run.models[index].score))
  return good.map((index, at) => ({ ...rankedSubject(run, run.request, index), weight: weights[at] }))
}
