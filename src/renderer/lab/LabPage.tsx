import './lab.css'
import type { ReactElement } from 'react'
import { Tabs } from '../ui/Tabs.tsx'
import { RunsNeededTab } from './RunsNeededTab.tsx'
import { ScoreTab } from './ScoreTab.tsx'
import { SimulateTab } from './SimulateTab.tsx'
import { StudiesTab } from './StudiesTab.tsx'

export function LabPage(): ReactElement {
  return (
    <Tabs
      name="lab"
      label="Lab"
      tabs={[
        { id: 'simulate', label: 'Simulate', content: <SimulateTab /> },
        { id: 'score', label: 'Score against the truth', content: <ScoreTab /> },
        { id: 'runs', label: 'How many runs do I need?', content: <RunsNeededTab /> },
        { id: 'studies', label: 'Studies', content: <StudiesTab /> },
      ]}
    />
  )
}
