import type { ReactElement } from 'react'
import { currentDataSet } from '../state/data-sets.ts'
import { failPage, setView, shownPage, useStore } from '../state/store.ts'
import { Guard, useOutgoing } from '../ui/Guard.tsx'
import { Welcome } from '../welcome/Welcome.tsx'
import { PAGES } from './pages.tsx'

/** The page that the rail has chosen. Another data set starts it afresh. */
export function CurrentPage(): ReactElement {
  const page = useStore(shownPage)
  const failed = useStore((state) => state.failed.page !== undefined)
  const dataSetId = useStore((state) => currentDataSet(state)?.id)
  const wanted = `${page} ${dataSetId}`
  const shown = useOutgoing(wanted)
  const { label, Content, worksWithoutData } = PAGES[page]
  const record = {
    failed,
    onFailure: () => {
      if (shown === wanted) failPage(page)
    },
    onRetry: () => setView({ page }),
  }
  return (
    <main className="page" aria-label={label}>
      <Guard key={shown} record={record}>
        {shown === wanted && (dataSetId || worksWithoutData ? <Content /> : <Welcome />)}
      </Guard>
    </main>
  )
}
