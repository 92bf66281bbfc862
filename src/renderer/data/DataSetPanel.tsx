import { ClipboardPaste, FolderOpen, ListPlus, Plus, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { DataOverview } from '#shared/tasks/data.ts'
import { whole } from '#shared/text.ts'
import { DesignPanel } from '../experiments/DesignPanel.tsx'
import { chooseData, useImportWish, withoutFlags } from '../import/offer.ts'
import { currentDataSet, editDataSet, editSettings } from '../state/data-sets.ts'
import { notify, useStore } from '../state/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { Stat } from '../ui/Explain.tsx'
import { TextField } from '../ui/fields.tsx'
import { Menu } from '../ui/overlays.tsx'
import { Switch } from '../ui/toggles.tsx'
import { removeDataSet } from './edits.ts'
import { FilterList } from './Filters.tsx'

export function DataSetMenu({ hasRows }: { hasRows: boolean }): ReactElement {
  const actions = [
    { label: 'Open another data set…', icon: FolderOpen, run: () => void chooseData(false) },
    {
      label: 'Append runs to this one…',
      icon: ListPlus,
      disabled: !hasRows,
      run: () => void chooseData(true),
    },
    {
      label: 'Paste a table or a matrix…',
      icon: ClipboardPaste,
      run: () => useImportWish.setState({ typing: true }, true),
    },
  ]
  return (
    <Menu groups={[{ actions }]}>
      <Button small variant="quiet" icon={Plus}>
        Add data
      </Button>
    </Menu>
  )
}

export function DataSetPanel({
  overview,
  onChoose,
}: {
  overview?: DataOverview
  onChoose(column: string): void
}): ReactElement {
  const { name, notes, settings } = useStore(currentDataSet)!
  const remove = (): void => {
    removeDataSet()
    notify(`${name} was removed. Undo brings it back.`)
  }
  return (
    <div className="stack padded data-panel">
      <div className="row">
        <div className="grow">
          <TextField
            label="Name of the data set"
            hideLabel
            value={name}
            onCommit={(text) => text.trim() && editDataSet(`rename ${name}`, () => ({ name: text.trim() }))}
          />
        </div>
        <IconButton icon={Trash2} label="Remove this data set" onPress={remove} />
      </div>
      {overview && (
        <dl className="stats">
          <Stat
            label={overview.hasRows ? 'Rows read' : 'Cases'}
            text="The size of the data as they were imported."
          >
            {whole(overview.rowsRead)}
          </Stat>
          {overview.hasRows && (
            <Stat label="Rows kept" text="What the filters, and any reduction to one row per run, leave.">
              {whole(overview.rows)}
            </Stat>
          )}
          <Stat label="Columns used" text="The others are ignored or set aside, each with its reason.">
            {whole(overview.columns.filter(({ used }) => used).length)} of {whole(overview.columns.length)}
          </Stat>
        </dl>
      )}
      {notes.length > 0 && (
        <Callout
          actions={
            <Button small onPress={() => editDataSet('dismiss the notes', () => ({ notes: [] }))}>
              Dismiss
            </Button>
          }
        >
          <ul className="import-notes data-notes" tabIndex={0} aria-label="Notes on the import">
            {notes.map((note, at) => (
              <li key={at}>{withoutFlags(note)}</li>
            ))}
          </ul>
        </Callout>
      )}
      {(overview?.untidy || !settings.tidy) && (
        <Switch
          label="Tidy the log’s rows and columns"
          value={settings.tidy}
          onChange={(tidy) =>
            editSettings(`switch tidying ${tidy ? 'on' : 'off'}`, (current) => ({ ...current, tidy }))
          }
        />
      )}
      {overview?.hasRows !== false && (
        <FilterList filters={settings.filters} columns={overview?.columns ?? []} onChoose={onChoose} />
      )}
      {overview?.hasRows && <DesignPanel columns={overview.columns} />}
    </div>
  )
}
