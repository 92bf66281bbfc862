import { useEffect } from 'react'
import type { MenuCommand } from '#shared/tasks/protocol.ts'
import { finishTyping, remindOfForm } from './typing.ts'

const LEAVE_FIELDS_ALONE = new Set<MenuCommand>(['undo', 'redo', 'stop'])

const listeners = new Set<(command: MenuCommand) => void>()

window.sewall.listen((event) => {
  if (event.kind !== 'menu') return
  if (!LEAVE_FIELDS_ALONE.has(event.command)) {
    if (remindOfForm()) return
    finishTyping()
  }
  for (const listener of listeners) listener(event.command)
})

/** Answers the native menu, and its shortcuts, while the component is mounted. */
export function useMenuCommands(listener: (command: MenuCommand) => void): void {
  useEffect(() => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }, [listener])
}
