import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Run } from '#shared/analysis/run.ts'
import { modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { COMPARED_LIMIT, modelName, sameModel } from '../state/model-list.ts'
import { provenanceOf } from '../state/provenance.ts'
import { setView, useStore } from '../state/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'

const LISTED_RUNS = 20

/** One list for each place in the comparison. */
export function ModelPicker({ refs, run }: { refs: ModelRef[]; run: Run | undefined }): ReactElement {
  const state = useStore()
  const all = [
    ...(run?.models.map((_, index): ModelRef => ({ kind: 'ranked', runId: run.id, index })) ?? []),
    ...state.contents.drawnModels.map(({ id }): ModelRef => ({ kind: 'drawn', id })),
    ...state.contents.labels.filter(({ starred, name }) => starred || name).map(({ model }) => model),
    ...state.runs
      .slice(-LISTED_RUNS)
      .map(({ id }): ModelRef => ({ kind: 'ranked', runId: id, index: 0 }))
      .reverse(),
    ...refs,
  ].filter((ref) => provenanceOf(state, ref))
  const known = new Map(all.map((ref) => [modelKey(ref), ref]))
  const choices = Array.from(known, ([value, ref]) => ({ value, label: modelName(state, ref) }))
  const spare = all.find(
    (ref) => provenanceOf(state, ref)?.here && !refs.some((other) => sameModel(ref, other)),
  )

  /** Picking a model that is already in the comparison swaps the two. */
  function put(at: number, ref: ModelRef): void {
    setView({
      compared: refs.map((other, place) => (place === at ? ref : sameModel(other, ref) ? refs[at] : other)),
    })
  }

  return (
    <div className="model-picker row wrap" role="group" aria-label="Models to compare">
      {refs.map((ref, at) => (
        <div key={at} className="picked">
          <Select
            label={`Compared model ${at + 1}`}
            hideLabel
            value={modelKey(ref)}
            choices={choices}
            onChange={(key) => put(at, known.get(key)!)}
          />
          {refs.length > 2 && (
            <IconButton
              small
              icon={X}
              label={`Take out ${modelName(state, ref)}`}
              onPress={() => setView({ compared: refs.toSpliced(at, 1) })}
            />
          )}
        </div>
      ))}
      {spare && refs.length < COMPARED_LIMIT && (
        <Button variant="quiet" icon={Plus} onPress={() => setView({ compared: [...refs, spare] })}>
          Add a model
        </Button>
      )}
    </div>
  )
}
