import { useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { DataRef, DataSummary } from '#shared/data/prepared.ts'
import { messageOf } from '#shared/errors.ts'
import type { FitOptions } from '#shared/fit/result.ts'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { toArcs } from '#shared/graph/graph.ts'
import type { Model } from '#shared/graph/model.ts'
import { type Assessment, assess } from '#shared/analysis/assessment.ts'
import { exploredGraph } from '#shared/search/explored.ts'
import { isTentative } from '#shared/search/find.ts'
import type { RankedModel, Run } from '#shared/analysis/run.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { useLatest } from '../ui/latest.ts'
import { currentModelRef, modelName } from './model-list.ts'
import { type Loaded, useExplored, useRun } from './runs.ts'
import { useStore } from './store.ts'
import { useTask } from './tasks.ts'

/** A found, explored or drawn model, with all that a view needs of it. */
export interface ShownModel extends Assessment {
  ref: ModelRef
  name: string
  model: Model
  fitOptions: FitOptions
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

interface Structure extends Pick<ShownModel, 'ref' | 'model' | 'data' | 'dataRef'> {
  ranked?: RankedModel
}

/** A refit of up to this many terms takes about a frame. */
const REFIT_HERE = 60

export function useCurrentModel(): ModelState {
  return useModel(useStore(useShallow(currentModelRef)))
}

/** A ranked model keeps its run's fit. Any other is fitted here on the moments, or by the engine if it is large or rows matter. */
export function useModel(wanted: ModelRef | undefined): ModelState {
  const ref = useStore(useShallow(() => wanted))
  const run = useRun(ref && ref.kind !== 'drawn' ? ref.runId : undefined)
  const { value: structure, error } = useStructure(ref, run)
  const name = useStore((state) => (ref ? modelName(state, ref) : ''))
  const fitOptions = useStore((state) => state.view.options.fit)
  const penalty = useStore((state) => (run.value?.request.options ?? state.view.options).penalty)

  const asRun = JSON.stringify(run.value?.request.options.fit) === JSON.stringify(fitOptions)
  const stored = asRun ? structure?.ranked : undefined
  const large = structure !== undefined && structure.data.terms.length > REFIT_HERE
  const needsRows = structure?.data.incomplete || structure?.data.clusters || fitOptions.robust
  const engine = useTask(
    'assessment',
    structure && !stored && (large || needsRows)
      ? { data: structure.dataRef, model: structure.model, options: fitOptions, penalty }
      : undefined,
  )
  const assessed = useMemo((): Loaded<Assessment> => {
    const known = stored ?? engine.value
    if (known || large || !structure) return { value: known }
    const { model, data, dataRef } = structure
    return attempt(() => assess(model, { summary: data }, dataRef.knowledge, { ...fitOptions, penalty }))
  }, [structure, stored, engine.value, large, fitOptions, penalty])
  const value = useMemo(
    () => structure && assessed.value && shownModel(structure, assessed.value, name, fitOptions),
    [structure, assessed, name, fitOptions],
  )

  const latest = useLatest(value)
  const failure = error ?? assessed.error ?? engine.error
  return { value, latest, error: failure, pending: ref !== undefined && !value && failure === undefined }
}

function shownModel(
  { ranked, ...structure }: Structure,
  assessed: Assessment,
  name: string,
  fitOptions: FitOptions,
): ShownModel {
  const { variables } = structure.data
  const { knowledge } = structure.dataRef
  // Only a ranking knows the close calls.
  const { arcs, score } = ranked ?? assessed
  const outcomes = outcomesOf(knowledge).filter((outcome) => variables.includes(outcome))
  return {
    ...structure,
    name,
    arcs,
    score,
    fit: assessed.fit,
    fitOptions,
    outcomes,
    tentative: isTentative(knowledge, variables),
  }
}

function useStructure(ref: ModelRef | undefined, run: Loaded<Run>): Loaded<Structure> {
  const explored = useExplored(ref?.kind === 'explored' ? ref.runId : undefined)
  const drawn = useStore(({ contents }) =>
    contents.drawnModels.find(({ id }) => ref?.kind === 'drawn' && id === ref.id),
  )
  const { value: summary, error } = useTask('summarize', drawn?.data)
  return useMemo((): Loaded<Structure> => {
    if (!ref) return {}
    if (ref.kind === 'drawn') {
      if (!drawn) return { error: 'This model has been deleted.' }
      return summary ? { value: { ref, model: drawn.model, data: summary, dataRef: drawn.data } } : { error }
    }
    if (!run.value) return { error: run.error }
    const { data, models, request } = run.value
    const found = (arcs: Model['arcs'], ranked?: RankedModel): Loaded<Structure> => ({
      value: { ref, model: { variables: data.moments.names, arcs }, data, dataRef: request.data, ranked },
    })
    if (ref.kind === 'ranked') {
      const ranked = models.at(ref.index)
      if (!ranked) return { error: 'The run has no such model.' }
      return found(
        ranked.arcs.map(({ from, to, kind }) => ({ from, to, kind })),
        ranked,
      )
    }
    const log = explored.value
    return log ? found(toArcs(exploredGraph(log, ref.index), log.names)) : { error: explored.error }
  }, [ref, run, explored, drawn, summary, error])
}

function attempt<Value>(compute: () => Value): Loaded<Value> {
  try {
    return { value: compute() }
  } catch (error) {
    return { error: messageOf(error) }
  }
}
