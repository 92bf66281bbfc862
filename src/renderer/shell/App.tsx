import './shell.css'
import { type ReactElement, useEffect } from 'react'
import { Import } from '../import/Import.tsx'
import { closeImport } from '../import/offer.ts'
import { cancelHeldChange } from '../knowledge/changes.ts'
import { ConflictDialog } from '../knowledge/Conflict.tsx'
import { useStore } from '../state/store.ts'
import { OverlayGuard } from '../ui/overlays.tsx'
import { CurrentPage } from './CurrentPage.tsx'
import { DropTarget } from './DropTarget.tsx'
import { useWindowCommands } from './commands.ts'
import { Rail } from './Rail.tsx'
import { Toast } from './Toast.tsx'
import { TopBar } from './TopBar.tsx'

export function App(): ReactElement {
  const name = useStore((state) => state.session?.name)
  useWindowCommands()
  useEffect(() => {
    if (name !== undefined) document.title = `${name} – Sewall`
  }, [name])
  if (name === undefined) return <Toast lasting />
  return (
    <div className="app">
      <TopBar />
      <Rail />
      <CurrentPage />
      <DropTarget />
      <OverlayGuard onClose={closeImport}>
        <Import />
      </OverlayGuard>
      <OverlayGuard onClose={cancelHeldChange}>
        <ConflictDialog />
      </OverlayGuard>
      <Toast />
    </div>
  )
}
