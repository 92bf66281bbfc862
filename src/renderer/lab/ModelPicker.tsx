import type { ReactElement } from 'react'
import { modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { currentModelRef, keptRefs, modelName } from '../state/model-list.ts'
import { outOfDateText, provenanceOf } from '../state/provenance.ts'
import { currentRun, useRun } from '../state/runs.ts'
import { setView, useStore } from '../state/store.ts'
import { Callout } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'

/** Picks the session's current model, from the current run's ranking and those kept beside it. */
export function ModelPicker({ label }: { label: string }): ReactElement {
  const state = useStore()
  const run = useRun(currentRun(state)?.id).value
  const current = currentModelRef(state)
  const refs: ModelRef[] = [
    ...(run?.models.map((_, index): ModelRef => ({ kind: 'ranked', runId: run.id, index })) ?? []),
    ...keptRefs(state).filter((ref) => provenanceOf(state, ref)?.here),
  ]
  const provenance = provenanceOf(state, current)
  return (
    <>
      <Select
        label={label}
        value={current && modelKey(current)}
        placeholder="No model yet"
        disabled={refs.length === 0}
        choices={refs.map((ref) => ({ value: modelKey(ref), label: modelName(state, ref) }))}
        onChange={(key) => setView({ model: refs.find((ref) => modelKey(ref) === key) })}
      />
      {provenance?.changed && <Callout tone="warning">{outOfDateText(provenance)}</Callout>}
    </>
  )
}
