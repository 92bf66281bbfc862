import { abridged } from '#shared/text.ts'
import { holdsSource } from './data-sets.ts'
import type { State } from './store.ts'

/** Undoing an append takes the runs on the longer data out of view. This says so, if the step from `before` did. */
export function hiddenRunsText(state: State, before: State): string | undefined {
  if (state.contents === before.contents) return undefined
  const hidden = before.contents.dataSets.flatMap((earlier) => {
    const now = state.contents.dataSets.find(({ id }) => id === earlier.id)
    return state.runs.filter(
      ({ request: { data } }) =>
        now && holdsSource(earlier, data.sourceId) && !holdsSource(now, data.sourceId),
    )
  })
  if (hidden.length === 0) return undefined
  const numbers = abridged(
    hidden.map(({ id }) => String(id)),
    5,
  )
  return hidden.length > 1
    ? `Runs ${numbers} used the appended rows, and are hidden with them. Redo brings them back.`
    : `Run ${numbers} used the appended rows, and is hidden with them. Redo brings it back.`
}
