import './data.css'
import { type ReactElement, useMemo, useState } from 'react'
import { currentDataSet, useDataRef } from '../state/data-sets.ts'
import { openTab, useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { Callout, Empty, Progress } from '../ui/content.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { ColumnPanel } from './ColumnPanel.tsx'
import { Columns } from './Columns.tsx'
import { Correlations } from './Correlations.tsx'
import { DataSetMenu, DataSetPanel } from './DataSetPanel.tsx'
import type { Place } from './ScrollGrid.tsx'
import { TableView } from './TableView.tsx'

export function DataPage(): ReactElement {
  const data = useDataRef()!
  const confirmed = useStore((state) => currentDataSet(state)?.rolesConfirmed ?? true)
  const { latest, pending, error } = useTask('dataOverview', data)
  const [chosen, setChosen] = useState<string>()
  const [spot, setSpot] = useState<Place>()
  // Turning down the guessed outcome must not pass the guess on to the next column.
  const [outcomeDeclined, setOutcomeDeclined] = useState(false)
  const overview = useMemo(() => {
    const columns = latest?.columns.map((column) =>
      confirmed || (outcomeDeclined && column.guessedRole === 'outcome')
        ? { ...column, guessedRole: column.role, guessReason: undefined }
        : column,
    )
    return latest && { ...latest, columns: columns! }
  }, [latest, confirmed, outcomeDeclined])

  const column = overview?.columns.find((other) => other.column === chosen)
  const choose = (name: string): void => {
    setChosen(name)
    openTab('dataSide', 'column')
  }
  const showRow = (row: number): void => {
    setSpot({ row, column: overview!.columns.indexOf(column!) })
    openTab('data', 'table')
  }
  const waiting = error ? null : (
    <div className="padded">
      <Progress label="Reading the columns" />
    </div>
  )
  const columnsTab = overview && (
    <Columns
      columns={overview.columns}
      confirmed={confirmed}
      ready={!pending && !error}
      chosen={chosen}
      onChoose={choose}
      onDeclineOutcome={() => setOutcomeDeclined(true)}
    />
  )
  const tableTab = overview?.hasRows ? (
    <TableView data={data} overview={overview} spot={spot} onSpotShown={() => setSpot(undefined)} />
  ) : (
    overview && (
      <Empty title="No rows to show">
        These data are a published matrix. Its values are under Correlations.
      </Empty>
    )
  )
  const columnTab = column ? (
    <ColumnPanel key={column.column} data={data} overview={overview!} column={column} onShowRow={showRow} />
  ) : (
    <Empty title="No column chosen">
      Choose a column’s name to rename, retype or filter it, or to choose its equation.
    </Empty>
  )
  return (
    <div className="split">
      <div className="page">
        {error && (
          <div className="padded">
            <Callout tone="error">{error}</Callout>
          </div>
        )}
        <Tabs
          name="data"
          label="Views of the data"
          actions={<DataSetMenu hasRows={overview?.hasRows ?? false} />}
          tabs={[
            { id: 'columns', label: 'Columns', content: columnsTab ?? waiting },
            { id: 'table', label: 'Table', content: tableTab ?? waiting },
            { id: 'correlations', label: 'Correlations', content: <Correlations data={data} /> },
          ]}
        />
      </div>
      <aside className="side" aria-label="Data settings">
        <Tabs
          name="dataSide"
          label="Settings"
          tabs={[
            {
              id: 'data set',
              label: 'Data set',
              content: <DataSetPanel overview={overview} onChoose={choose} />,
            },
            { id: 'column', label: 'Column', content: columnTab },
          ]}
        />
      </aside>
    </div>
  )
}
