import { useMemo, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { DataRef, DataSummary } from '#shared/data/prepared.ts'
import { messageOf } from '#shared/errors.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { Fit, FitOptions } from '#shared/fit/result.ts'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { toArcs } from '#shared/model/graph.ts'
import type { MarkedArc, Model } from '#shared/model/model.ts'
import { withEffectRanges } from '#shared/search/effect-ranges.ts'
import { exploredGraph } from '#shared/search/explored.ts'
import { isTentative } from '#shared/search/find.ts'
import { markArcs } from '#shared/search/ranking.ts'
import type { Run } from '#shared/search/run.ts'
import { scoreModel } from '#shared/search/score.ts'
import type { ModelRef } from '#shared/session/workspace.ts'
import { currentModelRef, modelName } from './model-list.ts'
import { type Loaded, useExplored, useRun } from './runs.ts'
import { useStore } from './store.ts'
import { useTask } from './tasks.ts'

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

export interface ModelState extends Loaded<ShownModel> {
  /** The last model that this hook gave, to keep on screen while the next is pending. */
  latest?: ShownModel
  pending: boolean
}

type Structure = Omit<ShownModel, 'name' | 'fit' | 'fitOptions'>

export function useCurrentModel(): ModelState {
  return useModel(useStore(useShallow(currentModelRef)))
}

/** A ranked model keeps its run's fit; any other is fitted here on the moments, and by the engine if rows matter. */
export function useModel(wanted: ModelRef | undefined): ModelState {
  const ref = useStore(useShallow(() => wanted))
  const run = useRun(ref && ref.kind !== 'drawn' ? ref.runId : undefined)
  const { value: structure, error } = useStructure(ref, run)
  const name = useStore((state) => (ref ? modelName(state, ref) : ''))
  const fitOptions = useStore((state) => state.view.options.fit)

  const asRun = JSON.stringify(run.value?.request.options.fit) === JSON.stringify(fitOptions)
  const stored = ref?.kind === 'ranked' && asRun ? run.value?.models[ref.index]?.fit : undefined
  const needsRows = structure && (structure.data.incomplete || structure.data.clusters || fitOptions.robust)
  const { value: onRows } = useTask(
    'fit',
    needsRows && !stored
      ? { data: structure.dataRef, model: structure.model, options: fitOptions }
      : undefined,
  )
  const fitted = useMemo(
    () => structure && attempt(() => stored ?? refit(structure, fitOptions, onRows)),
    [structure, stored, fitOptions, onRows],
  )
  const value = useMemo(
    () => structure && fitted?.value && { ...structure, name, fit: fitted.value, fitOptions },
    [structure, fitted, name, fitOptions],
  )

  const [latest, setLatest] = useState(value)
  if (value && value !== latest) setLatest(value)
  const failure = error ?? fitted?.error
  return { value, latest, error: failure, pending: ref !== undefined && !value && failure === undefined }
}

function refit(
  { model, data, dataRef, outcomes }: Structure,
  options: FitOptions,
  onRows: Fit | undefined,
): Fit {
  const fit = onRows ?? fitModel(model, { summary: data }, { ...options, outcomes })
  return withEffectRanges(fit, model, data, dataRef.knowledge)
}

function useStructure(ref: ModelRef | undefined, run: Loaded<Run>): Loaded<Structure> {
  const explored = useExplored(ref?.kind === 'explored' ? ref.runId : undefined)
  const drawn = useStore(({ contents }) =>
    contents.drawnModels.find(({ id }) => ref?.kind === 'drawn' && id === ref.id),
  )
  const { value: summary, error } = useTask('summarize', drawn?.data)
  const penalty = useStore((state) => state.view.options.penalty)
  return useMemo((): Loaded<Structure> => {
    if (!ref) return {}
    if (ref.kind === 'drawn') {
      if (!drawn) return { error: 'This model has been deleted.' }
      if (!summary) return { error }
      const { model, data } = drawn
      return attempt(() =>
        structureOf(ref, model, summary, data, scoreModel(model, summary, data.knowledge, { penalty })),
      )
    }
    if (!run.value) return { error: run.error }
    const { data, models, request } = run.value
    const variables = data.moments.names
    if (ref.kind === 'ranked') {
      const ranked = models.at(ref.index)
      if (!ranked) return { error: 'The run has no such model.' }
      const arcs = ranked.arcs.map(({ from, to, kind }) => ({ from, to, kind }))
      return { value: structureOf(ref, { variables, arcs }, data, request.data, ranked.score, ranked.arcs) }
    }
    const log = explored.value
    if (!log) return { error: explored.error }
    const model = { variables, arcs: toArcs(exploredGraph(log, ref.index), log.names) }
    return attempt(() => structureOf(ref, model, data, request.data, log.scores[ref.index]))
  }, [ref, run, explored, drawn, summary, error, penalty])
}

function structureOf(
  ref: ModelRef,
  model: Model,
  data: DataSummary,
  dataRef: DataRef,
  score: number,
  arcs: MarkedArc[] = markArcs(model, data, dataRef.knowledge),
): Structure {
  const outcomes = outcomesOf(dataRef.knowledge).filter((outcome) => data.variables.includes(outcome))
  return {
    ref,
    model,
    arcs,
    score,
    data,
    dataRef,
    outcomes,
    tentative: isTentative(dataRef.knowledge, data.variables),
  }
}

function attempt<Value>(compute: () => Value): Loaded<Value> {
  try {
    return { value: compute() }
  } catch (error) {
    return { error: messageOf(error) }
  }
}
