/** What a result belongs to. Every heading, out-of-date mark and export derives from this one record. */
import type { RunHeader } from '#shared/analysis/run.ts'
import type { DataRef } from '#shared/data/prepared.ts'
import type { DataSet, ModelRef } from '#shared/present/workspace.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import { searchedData } from '#shared/tasks/estimated.ts'
import { listed } from '#shared/text.ts'
import { currentDataSet, dataRefOf, holdsSource } from './data-sets.ts'
import type { State } from './store.ts'

const PARTS = { sourceId: 'the rows', settings: 'the data settings', knowledge: 'the knowledge' }

/** Select it with `useShallow`. */
export interface Provenance {
  /** The rows, the settings and the knowledge that it was made under. */
  data: DataRef
  /** The search that met it. A drawn model has none. */
  run?: RunHeader
  /** The data set that holds its rows, as that is now. */
  dataSet: DataSet
  /** It is of the data set in view. */
  here: boolean
  /** What its data set has changed since, such as "the rows and the knowledge". Undefined while it is up to date. */
  changed?: string
}

/** Undefined once the model, its run or its data set is gone. */
export function provenanceOf(state: State, ref: ModelRef | undefined): Provenance | undefined {
  const run = ref?.kind === 'drawn' ? undefined : state.runs.find(({ id }) => id === ref?.runId)
  const data =
    ref?.kind === 'drawn'
      ? state.contents.drawnModels.find(({ id }) => id === ref.id)?.data
      : run?.request.data
  const dataSet = data && state.contents.dataSets.find((each) => holdsSource(each, data.sourceId))
  if (!data || !dataSet) return undefined
  // A copy reads the data as the search that it came from did, which may be as classic path analysis.
  const reader = run ?? state.runs.findLast(({ request }) => !changesSince(searchedData(request), data))
  const changed = changesSince(data, dataRefOf(state, dataSet), reader?.request.options)
  return { data, run, dataSet, here: dataSet === currentDataSet(state), changed }
}

/** The one test of whether a result is out of date. A search's `options` bear on how it reads the data. */
export function changesSince(then: DataRef, now: DataRef, options?: SearchOptions): string | undefined {
  const [before, after] = [then, now].map((data) => (options ? searchedData({ data, options }) : data))
  const parts = (Object.keys(PARTS) as (keyof DataRef)[]).filter(
    (part) => before[part] !== after[part] && fingerprint(before[part]) !== fingerprint(after[part]),
  )
  return listed(parts.map((part) => PARTS[part])) || undefined
}

/** The data or the knowledge has changed since this run. */
export function isStale({ request }: Pick<RunHeader, 'request'>, data: DataRef | undefined): boolean {
  return !data || changesSince(request.data, data, request.options) !== undefined
}

/** Undefined while it is up to date. */
export function outOfDateText({ run, changed }: Provenance): string | undefined {
  return changed && `Out of date: ${changed} changed after ${run ? `run ${run.id}` : 'this model was drawn'}.`
}

const fingerprints = new WeakMap<object, string>()

/** Equal for data that give the same result, whatever the notes and the order of the keys. The store's values never change. */
export function fingerprint(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const text =
    fingerprints.get(value) ??
    JSON.stringify(value, (key, part: unknown) => {
      if (key === 'note' || (key === 'off' && !part)) return undefined
      const isRecord = typeof part === 'object' && part !== null && !Array.isArray(part)
      return isRecord ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part
    })
  fingerprints.set(value, text)
  return text
}
