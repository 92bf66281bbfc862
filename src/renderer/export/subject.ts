import type { DataRef } from '#shared/data/prepared.ts'
import type { Details, Subject } from '#shared/present/report/subject.ts'
import type { TaskInput } from '#shared/tasks/index.ts'
import { currentDataSet } from '../state/data-sets.ts'
import { useRun } from '../state/runs.ts'
import { useCurrentModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'

export type WindowSubject = Subject & { dataRef: DataRef }

/** The model on the Models page, once its fit is final. */
export function useSubject(): WindowSubject | undefined {
  const { value: shown } = useCurrentModel()
  const ref = shown?.ref
  const { value: run } = useRun(ref && ref.kind !== 'drawn' ? ref.runId : undefined)
  const dataName = useStore((state) => currentDataSet(state)?.name ?? '')
  const view = useStore((state) => state.view)
  if (!shown || (shown.data.hasRows && shown.fit.method?.errors === 'approximate')) return undefined
  const { settings, knowledge } = shown.dataRef
  const rank = shown.ref.kind === 'ranked' ? shown.ref.index : undefined
  const search =
    run && shown.ref.kind !== 'drawn' ? { result: run, options: run.request.options, rank } : undefined
  return { ...shown, dataName, settings, knowledge, search, view, drawn: shown.ref.kind === 'drawn' }
}

export function detailsInput({ dataRef, model, fit, fitOptions }: WindowSubject): TaskInput<'exportDetails'> {
  return { data: dataRef, model, fit, fitOptions }
}

export function loadDetails(subject: WindowSubject): Promise<Details> {
  return runTask('exportDetails', detailsInput(subject)).result
}
