import { useEffect } from 'react'
import type { MenuCommand } from '#shared/protocol.ts'
import { finishTyping } from './typing.ts'

const listeners = new Set<(command: MenuCommand) => void>()

window.sewall.listen((event) => {
  if (event.kind !== 'menu') return
  if (event.command !== 'undo' && event.command !== 'redo') finishTyping()
  for (const listener of listeners) listener(event.command)
})

/** Answers the native menu, and its shortcuts, while the component is mounted. */
export function useMenuCommands(listener: (command: MenuCommand) => void): void {
  useEffect(() => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }, [listener])
}
