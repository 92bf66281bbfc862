import './models.css'
import type { ReactElement } from 'react'
import { Empty } from '../ui/content.tsx'

export function ModelsPage(): ReactElement {
  return <Empty title="No models yet">Search to see ranked path diagrams.</Empty>
}
