import { useMemo } from 'react'
import { type Comparison, compareModels } from '#shared/analysis/compare/comparison.ts'
import type { Run } from '#shared/analysis/run.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { sameModel } from '../state/model-list.ts'
import { type ShownModel, useModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'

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
  const picked = useStore((state) => state.view.compared)
  const drawn = useStore((state) => state.contents.drawnModels)
  const penalty = useStore((state) => state.view.options.penalty)
  const standIns = [
    ...(run?.models.slice(0, 2).map((_, index): ModelRef => ({ kind: 'ranked', runId: run.id, index })) ??
      []),
    ...drawn.map(({ id }): ModelRef => ({ kind: 'drawn', id })),
  ].filter((ref) => !picked.some((other) => sameModel(ref, other)))
  const refs = [...standIns.slice(0, Math.max(0, 2 - picked.length)), ...picked]

  const states = [useModel(refs[0]), useModel(refs[1]), useModel(refs[2]), useModel(refs[3])]
  const pending = states.some((state) => state.pending)
  const [first, second, third, fourth] = states.map(({ value }) => value)
  const ready = useMemo(() => {
    const models = [first, second, third, fourth].filter((model) => model !== undefined)
    if (pending || models.length < 2) return {}
    const runOf = ({ ref }: ShownModel): number | undefined => (ref.kind === 'drawn' ? undefined : ref.runId)
    const ofOneRun = models.every((model) => runOf(model) !== undefined && runOf(model) === runOf(models[0]))
    const comparison = compareModels(
      models.map((model) => ({
        ...model,
        knowledge: model.dataRef.knowledge,
        drawn: model.ref.kind === 'drawn',
      })),
      { penalty, scores: ofOneRun ? models.map(({ score }) => score) : undefined },
    )
    return { models, comparison }
  }, [first, second, third, fourth, pending, penalty])
  return { refs, ...ready, errors: states.flatMap(({ error }) => error ?? []), pending }
}
