import { useEffect, useMemo, useState } from 'react'
import type { ColumnDescription } from '#shared/data/roles/describe.ts'
import { useDataRef } from '../state/data-sets.ts'
import { type TaskState, useTask } from '../state/tasks.ts'
import { withGuessedRoles } from './edits.ts'

/** Choosing the equations takes a pilot search, so a burst of changes waits this long for its end. */
const PAUSE_MS = 200

/** What Sewall notices of the current data and settles for them, under the roles that are on screen. */
export function useDataNotices(
  columns: readonly ColumnDescription[],
): Pick<TaskState<'dataNotices'>, 'value' | 'latest' | 'pending'> {
  const data = useDataRef()!
  const wanted = useMemo(
    () => JSON.stringify({ ...data, knowledge: withGuessedRoles(data, columns).knowledge }),
    [data, columns],
  )
  const [asked, setAsked] = useState(wanted)
  useEffect(() => {
    const timer = setTimeout(() => setAsked(wanted), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [wanted])
  const { value, latest, pending } = useTask('dataNotices', JSON.parse(asked))
  return asked === wanted ? { value, latest, pending } : { latest, pending: true }
}
