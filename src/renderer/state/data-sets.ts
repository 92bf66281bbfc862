import { useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { DataRef, Notice } from '#shared/data/prepared.ts'
import { type DataSettings, defaultSettings } from '#shared/data/columns/settings.ts'
import { withoutNotes } from '#shared/knowledge/edit.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import type { RunHeader } from '#shared/analysis/run.ts'
import type { DataSet, KnowledgeSet } from '#shared/present/workspace.ts'
import { edit, setView, type State, useStore } from './store.ts'

export function currentDataSet({ contents, view }: State): DataSet | undefined {
  return contents.dataSets.find(({ id }) => id === view.dataSetId) ?? contents.dataSets.at(-1)
}

export function currentKnowledgeSet(state: State): KnowledgeSet | undefined {
  const id = currentDataSet(state)?.knowledgeSetId
  return state.contents.knowledgeSets.find((set) => set.id === id)
}

const NO_KNOWLEDGE: Knowledge = []

export function dataRefOf({ contents }: State, { sourceId, settings, knowledgeSetId }: DataSet): DataRef {
  const knowledge =
    contents.knowledgeSets.find(({ id }) => id === knowledgeSetId)?.constraints ?? NO_KNOWLEDGE
  return { sourceId, settings, knowledge }
}

export function currentDataRef(state: State): DataRef | undefined {
  const dataSet = currentDataSet(state)
  return dataSet && dataRefOf(state, dataSet)
}

/** The current data set under its settings and knowledge: what most tasks take. */
export function useDataRef(): DataRef | undefined {
  return useStore(useShallow(currentDataRef))
}

/** For the tasks of a view in which notes are typed, so that no key restarts them. */
export function useDataRefWithoutNotes(): DataRef {
  const data = useDataRef()!
  return useMemo(() => ({ ...data, knowledge: withoutNotes(data.knowledge) }), [data])
}

export function holdsSource(dataSet: DataSet | undefined, sourceId: string): boolean {
  return dataSet !== undefined && [dataSet.sourceId, ...dataSet.earlierSourceIds].includes(sourceId)
}

/** The current data set's runs, oldest first. */
export function currentRuns(state: State): RunHeader[] {
  const dataSet = currentDataSet(state)
  return state.runs.filter(({ request }) => holdsSource(dataSet, request.data.sourceId))
}

export interface NewDataSet {
  name: string
  sourceId: string
  settings?: DataSettings
  knowledge?: Knowledge
  notes?: string[]
  rolesConfirmed?: boolean
  truth?: DataSet['truth']
}

/** Adds a data set with a knowledge set of its own, and shows it. */
export function addDataSet({ knowledge = [], ...given }: NewDataSet): void {
  const knowledgeSet: KnowledgeSet = { id: crypto.randomUUID(), name: given.name, constraints: knowledge }
  const dataSet: DataSet = {
    id: crypto.randomUUID(),
    name: given.name,
    sourceId: given.sourceId,
    settings: given.settings ?? defaultSettings(),
    knowledgeSetId: knowledgeSet.id,
    rolesConfirmed: given.rolesConfirmed ?? false,
    earlierSourceIds: [],
    notes: given.notes ?? [],
    truth: given.truth,
  }
  edit(`add ${dataSet.name}`, (contents) => ({
    ...contents,
    dataSets: [...contents.dataSets, dataSet],
    knowledgeSets: [...contents.knowledgeSets, knowledgeSet],
  }))
  showDataSet(dataSet.id)
  setView({ page: 'data' })
}

export function showDataSet(dataSetId: string): void {
  setView({ dataSetId, runId: undefined, model: undefined })
  useStore.setState({ selection: undefined })
}

export type DataSetChange = Partial<Omit<DataSet, 'id'>> & { knowledge?: Knowledge }

/** Changes the current data set, its settings and its knowledge together, as one step to undo. */
export function editDataSet(
  label: string,
  change: (current: DataSet & { knowledge: Knowledge }) => DataSetChange,
): void {
  const state = useStore.getState()
  const dataSet = currentDataSet(state)
  const knowledgeSet = currentKnowledgeSet(state)
  if (!dataSet || !knowledgeSet) return
  const { knowledge, ...changed } = change({ ...dataSet, knowledge: knowledgeSet.constraints })
  edit(label, (contents) => ({
    ...contents,
    dataSets: contents.dataSets.map((other) => (other === dataSet ? { ...dataSet, ...changed } : other)),
    knowledgeSets: contents.knowledgeSets.map((other) =>
      other === knowledgeSet && knowledge ? { ...other, constraints: knowledge } : other,
    ),
  }))
}

export function editSettings(label: string, change: (settings: DataSettings) => DataSettings): void {
  editDataSet(label, ({ settings }) => ({ settings: change(settings) }))
}

export function editKnowledge(label: string, change: (knowledge: Knowledge) => Knowledge): void {
  editDataSet(label, ({ knowledge }) => ({ knowledge: change(knowledge) }))
}

export function acceptOffer(offer: Notice['offers'][number]): void {
  editDataSet(offer.label, ({ settings, knowledge }) => ({
    settings: offer.settings ?? settings,
    knowledge: [...knowledge, ...(offer.constraints ?? [])],
  }))
}
