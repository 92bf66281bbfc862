import { type ReactNode, useEffect, useState } from 'react'

/** The whole window takes dropped files. */
export function DropTarget(): ReactNode {
  const [over, setOver] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return
          event.preventDefault()
          listener(event)
        },
        { signal: listening.signal },
      )
    on('dragover', () => setOver(true))
    on('dragleave', (event) => setOver(event.relatedTarget !== null))
    on('drop', (event) => {
      setOver(false)
      window.sewall.drop([...event.dataTransfer!.files])
    })
    return () => listening.abort()
  }, [])
  return over && <div className="drop-target">Drop to open</div>
}
