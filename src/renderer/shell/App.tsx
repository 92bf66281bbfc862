import './shell.css'
import { type ReactElement, useEffect } from 'react'
import { Import } from '../import/Import.tsx'
import { ConflictDialog } from '../knowledge/Conflict.tsx'
import { currentDataSet } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'
import { Guard } from '../ui/Guard.tsx'
import { Welcome } from '../welcome/Welcome.tsx'
import { DropTarget } from './DropTarget.tsx'
import { useWindowCommands } from './commands.ts'
import { PAGES } from './pages.tsx'
import { Rail } from './Rail.tsx'
import { Toast } from './Toast.tsx'
import { TopBar } from './TopBar.tsx'

export function App(): ReactElement {
  const name = useStore((state) => state.session?.name)
  const page = useStore((state) => state.view.page)
  const dataSetId = useStore((state) => currentDataSet(state)?.id)
  useWindowCommands()
  useEffect(() => {
    if (name !== undefined) document.title = `${name} – Sewall`
  }, [name])
  if (name === undefined) return <Toast />
  const { label, Content, worksWithoutData } = PAGES[page]
  return (
    <div className="app">
      <TopBar />
      <Rail />
      <main className="page" aria-label={label}>
        <Guard key={`${page} ${dataSetId}`}>
          {dataSetId || worksWithoutData ? <Content /> : <Welcome />}
        </Guard>
      </main>
      <DropTarget />
      <Import />
      <ConflictDialog />
      <Toast />
    </div>
  )
}
