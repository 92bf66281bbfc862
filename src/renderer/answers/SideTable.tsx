import { FileUp, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { chooseSideTable, type SideUse } from '../import/offer.ts'
import { currentDataSet, editDataSet } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'

const LABELS: Record<SideUse, string> = {
  candidates: 'Choose a table of candidates…',
  toPredict: 'Predict a file…',
}

/** Picks a table that goes with the data set, or shows the one that was picked. */
export function SideTable({ use }: { use: SideUse }): ReactElement {
  const table = useStore((state) => currentDataSet(state)?.[use])
  return (
    <div className="row">
      <Button small icon={FileUp} onPress={() => void chooseSideTable(use)}>
        <span className="clip">{table?.name ?? LABELS[use]}</span>
      </Button>
      {table && (
        <IconButton
          small
          icon={X}
          label={`Remove ${table.name}`}
          onPress={() => editDataSet(`remove ${table.name}`, () => ({ [use]: undefined }))}
        />
      )}
    </div>
  )
}
