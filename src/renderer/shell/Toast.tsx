import { X } from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import { useStore } from '../state/store.ts'
import { IconButton } from '../ui/Button.tsx'

const SHOWN_MS = 5000

function dismiss(): void {
  useStore.setState({ toast: undefined })
}

/** An error stays until it is dismissed. */
export function Toast(): ReactElement {
  const toast = useStore((state) => state.toast)
  useEffect(() => {
    const timer = toast?.tone === 'info' ? setTimeout(dismiss, SHOWN_MS) : undefined
    return () => clearTimeout(timer)
  }, [toast])
  return (
    <div aria-live="polite">
      {toast && (
        <div className={`toast ${toast.tone}`} role={toast.tone === 'error' ? 'alert' : 'status'}>
          <span>{toast.text}</span>
          <IconButton icon={X} label="Dismiss" small onPress={dismiss} />
        </div>
      )}
    </div>
  )
}
