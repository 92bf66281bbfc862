import { useEffect } from 'react'
import { create } from 'zustand'

/** How many fields and forms hold text that they have yet to hand over. */
export const useUnfinished = create(() => 0)

export function useMarkUnfinished(unfinished: boolean): void {
  useEffect(() => {
    if (!unfinished) return undefined
    useUnfinished.setState((count) => count + 1)
    return () => useUnfinished.setState((count) => count - 1)
  }, [unfinished])
}

/** Has the focused field hand its text over. Call it before anything that saves, or that takes the field away. */
export function finishTyping(): void {
  const field = document.activeElement
  if (useUnfinished.getState() === 0 || !(field instanceof HTMLElement)) return
  field.blur()
  field.focus()
}
