import { X } from 'lucide-react'
import { type ReactElement, useEffect, useState } from 'react'
import { type Toast as Message, useStore } from '../state/store.ts'
import { IconButton } from '../ui/Button.tsx'

/** Time to notice it, and to read it at about 200 words a minute. */
function shownMs({ text, tone }: Message): number {
  return (tone === 'error' ? 8000 : 3000) + 50 * text.length
}

function dismiss(): void {
  useStore.setState({ toast: undefined })
}

/** It goes by itself, unless it is under the pointer or `lasting`. An error has a row of its own, and covers nothing. */
export function Toast({ lasting = false }: { lasting?: boolean }): ReactElement {
  const toast = useStore((state) => state.toast)
  const [pointed, setPointed] = useState<Message>()
  useEffect(() => {
    const timer = toast && toast !== pointed && !lasting ? setTimeout(dismiss, shownMs(toast)) : undefined
    return () => clearTimeout(timer)
  }, [toast, pointed, lasting])
  return (
    <div className="toast-row" aria-live="polite">
      {toast && (
        <div
          className={`toast ${toast.tone}`}
          role={toast.tone === 'error' ? 'alert' : 'status'}
          onPointerEnter={() => setPointed(toast)}
          onPointerLeave={() => setPointed(undefined)}
        >
          <span className="grow">{toast.text}</span>
          <IconButton icon={X} label="Dismiss" small onPress={dismiss} />
        </div>
      )}
    </div>
  )
}
