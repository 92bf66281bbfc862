import type { ReactElement } from 'react'
import { modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { currentDataSet, holdsSource } from '../state/data-sets.ts'
import { currentModelRef, modelName, sameModel } from '../state/model-list.ts'
import { currentRun, useRun } from '../state/runs.ts'
import { setView, useStore } from '../state/store.ts'
import { Select } from '../ui/fields.tsx'

/** Picks the session's current model, from the current run's ranking and the user's own models. */
export function ModelPicker({ label }: { label: string }): ReactElement {
  const state = useStore()
  const run = useRun(currentRun(state)?.id).value
  const current = currentModelRef(state)
  const refs: ModelRef[] = [
    ...(run?.models.map((_, index): ModelRef => ({ kind: 'ranked', runId: run.id, index })) ?? []),
    ...state.contents.drawnModels
      .filter(({ data }) => holdsSource(currentDataSet(state), data.sourceId))
      .map(({ id }): ModelRef => ({ kind: 'drawn', id })),
  ]
  if (current && !refs.some((ref) => sameModel(ref, current))) refs.push(current)
  return (
    <Select
      label={label}
      value={current && modelKey(current)}
      placeholder="No model yet"
      disabled={refs.length === 0}
      choices={refs.map((ref) => ({ value: modelKey(ref), label: modelName(state, ref) }))}
      onChange={(key) => setView({ model: refs.find((ref) => modelKey(ref) === key) })}
    />
  )
}
