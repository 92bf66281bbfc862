/** Work that the user asks for with a button. It goes on, and its result stays, when the view that asked is gone. */

import { useMemo } from 'react'
import { create } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import type { TaskInput, TaskName } from '#shared/tasks/index.ts'
import { runTask, type TaskState } from './tasks.ts'

export interface AskedTask<Name extends TaskName> extends Omit<TaskState<Name>, 'latest'> {
  /** Starts it, or starts it again after a stop or a failure. */
  start(): void
}

type Entry = Pick<TaskState<TaskName>, 'pending' | 'error' | 'stop'> & { value?: unknown; progress?: unknown }

const MOST_KEPT = 20
const UNASKED: Entry = { pending: false, stop: () => {} }

const useEntries = create(() => new Map<string, Entry>())

function keyOf<Name extends TaskName>(name: Name, input: TaskInput<Name>): string {
  return JSON.stringify([name, input])
}

/** One task of a name runs at a time, so this stops any other. */
function askTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): void {
  const key = keyOf(name, input)
  const others = [...useEntries.getState()].filter(([other]) => other !== key)
  for (const [other, entry] of useEntries.getState()) if (other.startsWith(`["${name}"`)) entry.stop()
  const update = (entry: Entry): void =>
    useEntries.setState(
      (entries) => (entries.get(key)?.stop === stop ? new Map(entries).set(key, entry) : entries),
      true,
    )
  const { result, stop } = runTask(name, input, (progress) => update({ pending: true, progress, stop }))
  useEntries.setState(new Map(others.slice(1 - MOST_KEPT)).set(key, { pending: true, stop }), true)
  result.then(
    (value) => update({ ...UNASKED, value }),
    (error) => update({ ...UNASKED, error: messageOf(error) }),
  )
}

/** The state of the task with this input, compared as JSON. Memoise the input. */
export function useAskedTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): AskedTask<Name> {
  const key = useMemo(() => keyOf(name, input), [name, input])
  const entry = useEntries((entries) => entries.get(key) ?? UNASKED)
  return { ...entry, start: () => askTask(name, input) } as AskedTask<Name>
}
