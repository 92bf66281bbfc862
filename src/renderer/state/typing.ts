import { useEffect } from 'react'
import { create } from 'zustand'

/** Whether the field with the focus holds text that it will hand over only when it is left. */
export const useUnfinished = create(() => false)

export function useMarkUnfinished(unfinished: boolean): void {
  useEffect(() => {
    if (!unfinished) return undefined
    useUnfinished.setState(true)
    return () => useUnfinished.setState(false)
  }, [unfinished])
}

/** Has that field hand its text over now. Call it before anything that saves, or that takes the field away. */
export function finishTyping(): void {
  const field = document.activeElement
  if (!useUnfinished.getState() || !(field instanceof HTMLElement)) return
  field.blur()
  field.focus()
}
