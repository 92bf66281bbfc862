import type { Prepared } from '../data/prepared.ts'
import { fitModel, type FitRequest } from '../fit/fit.ts'
import type { Fit } from '../fit/result.ts'
import { type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import type { MarkedArc, Model } from '../graph/model.ts'
import { withEffectRanges } from '../search/effect-ranges.ts'
import { markArcs } from '../search/ranking.ts'
import { scoreModel } from '../search/score.ts'

export interface Assessment {
  score: number
  /** In the order of `model.arcs` and `fit.arcs`. */
  arcs: MarkedArc[]
  fit: Fit
}

/** What a run says of each model that it ranks, for a model that no search ranked. */
export function assess(
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  options: FitRequest & { penalty?: number },
): Assessment {
  const data = prepared.summary
  const fit = fitModel(model, prepared, { outcomes: outcomesOf(knowledge), ...options })
  return {
    score: scoreModel(model, data, knowledge, options),
    arcs: markArcs(model, data, knowledge),
    fit: withEffectRanges(fit, model, data, knowledge),
  }
}
