import type { ReactElement, ReactNode } from 'react'
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components'
import { failTab, openTab, useStore } from '../state/store.ts'
import { Guard, useOutgoing } from './Guard.tsx'

export interface TabEntry {
  id: string
  label: string
  content: ReactNode
}

interface TabsProps {
  /** The key under which the session remembers the open tab. */
  name: string
  label: string
  tabs: TabEntry[]
  /** Controls at the right end of the bar. */
  actions?: ReactNode
}

/** Only the open tab is mounted. If it fails, the others still work. */
export function Tabs({ name, label, tabs, actions }: TabsProps): ReactElement {
  const failed = useStore((state) => state.failed.tabs[name])
  const remembered = useStore((state) => state.view.tabs[name])
  const open = tabs.find(({ id }) => id === (failed ?? remembered)) ?? tabs[0]
  const shown = useOutgoing(open.id)
  const record = {
    failed: failed !== undefined,
    onFailure: () => {
      if (shown === open.id) failTab(name, shown, (tabs.find((tab) => tab !== open) ?? open).id)
    },
    onRetry: () => openTab(name, open.id),
  }
  return (
    <AriaTabs className="tabs" selectedKey={shown} onSelectionChange={(key) => openTab(name, String(key))}>
      <div className="tabs-bar">
        <TabList aria-label={label}>
          {tabs.map((tab) => (
            <Tab key={tab.id} id={tab.id}>
              {tab.label}
            </Tab>
          ))}
        </TabList>
        {actions}
      </div>
      <TabPanel key={shown} id={shown} className="tabs-panel">
        <Guard record={record}>{shown === open.id && open.content}</Guard>
      </TabPanel>
    </AriaTabs>
  )
}
