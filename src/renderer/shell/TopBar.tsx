import { Redo2, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { SearchControls } from '../models/SearchControls.tsx'
import { call } from '../state/bridge.ts'
import { currentDataSet, showDataSet } from '../state/data-sets.ts'
import { scheduleSave } from '../state/session.ts'
import { notifyFailure, redo, undo, useStore } from '../state/store.ts'
import { useUnfinished } from '../state/typing.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { OverlayGuard } from '../ui/overlays.tsx'
import { Logo } from './Logo.tsx'

export function TopBar(): ReactElement {
  const session = useStore((state) => state.session)
  const dataSets = useStore((state) => state.contents.dataSets)
  const dataSet = useStore(currentDataSet)
  const undoable = useStore((state) => state.past.at(-1)?.label)
  const redoable = useStore((state) => state.future.at(-1)?.label)
  return (
    <header className="top-bar">
      <Logo size={24} />
      <h1 className={session?.untitled && dataSets.length > 1 ? 'visually-hidden' : 'clip'}>
        {session?.untitled ? (dataSet?.name ?? 'Sewall') : session?.name}
      </h1>
      {dataSets.length > 1 && (
        <Select
          label="Data set"
          hideLabel
          value={dataSet?.id}
          choices={dataSets.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={showDataSet}
        />
      )}
      <div className="row grow">{dataSet && <SaveStatus />}</div>
      <IconButton
        icon={Undo2}
        repeats
        label={`Undo ${undoable ?? ''}`.trim()}
        isDisabled={!undoable}
        onPress={undo}
      />
      <IconButton
        icon={Redo2}
        repeats
        label={`Redo ${redoable ?? ''}`.trim()}
        isDisabled={!redoable}
        onPress={redo}
      />
      {dataSet && (
        <OverlayGuard>
          <ExportMenu />
          <SearchControls />
        </OverlayGuard>
      )}
    </header>
  )
}

function SaveStatus(): ReactElement {
  const saving = useStore((state) => state.saving)
  const untitled = useStore((state) => state.session?.untitled)
  const unfinished = useUnfinished() > 0
  const failed = typeof saving === 'object'
  const texts = { editing: 'Editing…', saving: 'Saving…', saved: untitled ? 'Saved as a draft' : 'Saved' }
  return (
    <>
      {failed ? (
        <span className="save-failure small" role="alert">
          Not saved. {saving.failure}
        </span>
      ) : (
        <span className="muted small clip" data-saving={unfinished ? 'editing' : saving}>
          {texts[unfinished ? 'editing' : saving]}
        </span>
      )}
      {failed && (
        <Button small onPress={scheduleSave}>
          Try again
        </Button>
      )}
      {(failed || untitled) && (
        <Button small variant="quiet" onPress={() => call('saveAs', undefined).catch(notifyFailure)}>
          Save As…
        </Button>
      )}
    </>
  )
}
