import { useMemo } from 'react'
import { type Comparison, compareModels } from '#shared/analysis/compare/comparison.ts'
import type { Run } from '#shared/analysis/run.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { comparedRefs, drawnRefs, sameModel } from '../state/model-list.ts'
import { type ShownModel, useModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'

export interface Chosen {
  refs: ModelRef[]
  /** Those of `refs` that are ready, once there are two and none is still loading. */
  models?: ShownModel[]
  comparison?: Comparison
  errors: string[]
  pending: boolean
}

/** The models that the user picked. Until there are two, the run's best stand in, and then the user's own. */
export function useChosen(run: Run | undefined): Chosen {
  const state = useStore()
  const picked = comparedRefs(state)
  const { penalty } = state.view.options
  const standIns = [
    ...(run?.models.slice(0, 2).map((_, index): ModelRef => ({ kind: 'ranked', runId: run.id, index })) ??
      []),
    ...drawnRefs(state),
  ].filter((ref) => !picked.some((other) => sameModel(ref, other)))
  const refs = [...standIns.slice(0, Math.max(0, 2 - picked.length)), ...picked]

  const states = [useModel(refs[0]), useModel(refs[1]), useModel(refs[2]), useModel(refs[3])]
  const loading = states.some(({ pending }) => pending)
  const [first, second, third, fourth] = states.map(({ value }) => value)
  const models = useMemo(() => {
    const loaded = [first, second, third, fourth].filter((model) => model !== undefined)
    return loading || loaded.length < 2 ? undefined : loaded
  }, [first, second, third, fourth, loading])
  const level = models !== undefined && isOfOneRun(models)
  const scores = useTask(
    'levelScores',
    models && !level
      ? { models: models.map(({ dataRef, stated }) => ({ data: dataRef, model: stated })), penalty }
      : undefined,
  )
  const comparison = useMemo(
    () => (models && (level || scores.value) ? compareModels(models, scores.value) : undefined),
    [models, level, scores.value],
  )
  const errors = [...states, scores].flatMap(({ error }) => error ?? [])
  return { refs, models, comparison, errors, pending: loading || scores.pending }
}

/** Only then do their own scores compare. */
function isOfOneRun(models: readonly ShownModel[]): boolean {
  const runs = new Set(models.map(({ ref }) => (ref.kind === 'drawn' ? undefined : ref.runId)))
  return runs.size === 1 && !runs.has(undefined)
}
