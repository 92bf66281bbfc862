/** Edits rerun a small search by themselves, and only the latest few of those runs are worth keeping. */

import { currentRuns } from './data-sets.ts'
import { deleteRuns, spareRuns } from './runs.ts'
import { notifyFailure, useStore } from './store.ts'

export const LIVE_RUNS_KEPT = 5

/** By the header, since a session that replaces this one has runs of the same numbers. */
const live = new WeakSet<object>()

/** Notes that an edit made this run, and deletes the data set's older such runs that are spare. */
export function keepLiveRun(runId: number): void {
  const state = useStore.getState()
  const made = state.runs.find(({ id }) => id === runId)
  if (made) live.add(made)
  const older = currentRuns(state)
    .filter((run) => live.has(run))
    .slice(0, -LIVE_RUNS_KEPT)
  const spare = spareRuns(
    state,
    older.map(({ id }) => id),
  )
  for (const run of older) if (spare.includes(run.id)) live.delete(run)
  if (spare.length > 0) deleteRuns(spare).catch(notifyFailure)
}
