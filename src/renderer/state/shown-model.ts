import type { DataRef, DataSummary } from '#shared/data/prepared.ts'
import type { Fit, FitOptions } from '#shared/fit/result.ts'
import type { MarkedArc, Model } from '#shared/model/model.ts'
import type { ModelRef } from '#shared/session/workspace.ts'

/** A found, explored or drawn model, with all that a view needs of it. */
export interface ShownModel {
  ref: ModelRef
  name: string
  model: Model
  /** In the order of `model.arcs` and `fit.arcs`. */
  arcs: MarkedArc[]
  fit: Fit
  fitOptions: FitOptions
  score: number
  data: DataSummary
  /** The data and the knowledge that it was found or drawn under. */
  dataRef: DataRef
  outcomes: string[]
  /** Nothing is set and there are no tiers. */
  tentative: boolean
}
