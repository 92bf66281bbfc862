import type { Details } from '#shared/present/details.ts'
import type { Origin } from '#shared/present/report/origin.ts'
import type { TaskInput } from '#shared/tasks/index.ts'
import { currentDataSet } from '../state/data-sets.ts'
import { useRun } from '../state/runs.ts'
import { type ShownModel, useCurrentModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'

/** A model to export, with where it came from. */
export type Exported = ShownModel & Origin

/** The model on the Models page, once it is fitted. */
export function useExportedModel(): Exported | undefined {
  const { value: shown } = useCurrentModel()
  const ref = shown?.ref
  const { value: run } = useRun(ref && ref.kind !== 'drawn' ? ref.runId : undefined)
  const dataName = useStore((state) => currentDataSet(state)?.name ?? '')
  const view = useStore((state) => state.view)
  const rank = ref?.kind === 'ranked' ? ref.index : undefined
  const search = run && { result: run, options: run.request.options, rank }
  return shown && { ...shown, dataName, search, view }
}

export function exportInput({
  dataRef,
  stated,
  arcs,
  score,
  fit,
  fitOptions,
  name,
}: Exported): TaskInput<'exportDetails'> {
  return { data: dataRef, model: { ...stated, arcs, score, fit }, options: fitOptions, name }
}

export function loadDetails(subject: Exported): Promise<Details> {
  return runTask('exportDetails', exportInput(subject)).result
}
