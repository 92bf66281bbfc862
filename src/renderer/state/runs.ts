import { useEffect } from 'react'
import { create } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import type { Explored } from '#shared/search/explored.ts'
import type { Run, RunHeader } from '#shared/analysis/run.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { call } from './bridge.ts'
import { currentRuns } from './data-sets.ts'
import { setView, type State, useStore } from './store.ts'

export interface Loaded<Value> {
  value?: Value
  error?: string
}

interface RunCache<Value> {
  use(runId: number | undefined): Loaded<Value>
  peek(runId: number): Value | undefined
  put(runId: number, value: Value): void
  clear(): void
}

const NOT_LOADED: Loaded<never> = {}

/** Keeps what was loaded for the latest runs. An entry that is dropped while in use loads again. */
function runCache<Value>(limit: number, load: (runId: number) => Promise<Value>): RunCache<Value> {
  const useEntries = create(() => new Map<number, Loaded<Value>>())
  const set = (runId: number, entry: Loaded<Value>): void =>
    useEntries.setState((entries) => new Map([...new Map(entries).set(runId, entry)].slice(-limit)), true)
  function useLoaded(runId: number | undefined): Loaded<Value> {
    const entry = useEntries((entries) => (runId === undefined ? undefined : entries.get(runId)))
    useEffect(() => {
      if (runId === undefined || useEntries.getState().has(runId)) return
      set(runId, NOT_LOADED)
      load(runId).then(
        (value) => set(runId, { value }),
        (error) => set(runId, { error: messageOf(error) }),
      )
    }, [runId, entry])
    return entry ?? NOT_LOADED
  }
  return {
    use: useLoaded,
    peek: (runId) => useEntries.getState().get(runId)?.value,
    put: (runId, value) => set(runId, { value }),
    clear: () => useEntries.setState(new Map(), true),
  }
}

export const loadedRuns = runCache<Run>(16, (runId) => call('loadRun', { runId }))
export const loadedExplored = runCache<Explored>(6, (runId) => call('loadExplored', { runId }))

export const useRun = loadedRuns.use
export const useExplored = loadedExplored.use

/** The run of the model that the user picked, or the run that they picked, or else the current data set's latest. */
export function currentRun(state: State): RunHeader | undefined {
  const runs = currentRuns(state)
  const { model, runId } = state.view
  const ofModel = model?.kind === 'drawn' ? undefined : runs.find(({ id }) => id === model?.runId)
  return ofModel ?? runs.find(({ id }) => id === runId) ?? runs.at(-1)
}

export function showRun(runId: number): void {
  setView({ runId, model: undefined })
}

export function addRun(run: Run): void {
  const { id, finishedAt, request, search } = run
  loadedRuns.put(id, run)
  useStore.setState(({ runs }) => ({ runs: [...runs, { id, finishedAt, request, search }] }))
}

export async function deleteRun(runId: number): Promise<void> {
  await call('deleteRun', { runId })
  const kept = (ref: ModelRef): boolean => ref.kind === 'drawn' || ref.runId !== runId
  useStore.setState(({ runs, view, contents }) => ({
    runs: runs.filter(({ id }) => id !== runId),
    view: { ...view, runId: undefined, model: undefined, compared: view.compared.filter(kept) },
    contents: { ...contents, labels: contents.labels.filter(({ model }) => kept(model)) },
  }))
  loadedRuns.clear()
  loadedExplored.clear()
}
