import type { ReactElement, ReactNode } from 'react'
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components'
import { openTab, useStore } from '../state/store.ts'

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

/** Only the open tab is mounted. */
export function Tabs({ name, label, tabs, actions }: TabsProps): ReactElement {
  const remembered = useStore((state) => state.view.tabs[name])
  const open = tabs.find(({ id }) => id === remembered) ?? tabs[0]
  return (
    <AriaTabs className="tabs" selectedKey={open.id} onSelectionChange={(key) => openTab(name, String(key))}>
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
      <TabPanel key={open.id} id={open.id} className="tabs-panel">
        {open.content}
      </TabPanel>
    </AriaTabs>
  )
}
