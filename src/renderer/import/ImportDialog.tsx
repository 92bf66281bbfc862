import './import.css'
import { memo, type ReactElement, useCallback, useEffect, useMemo, useRef, useState } from 'react'
import type { Preview, ReadOptions, ReadProgress } from '#shared/data/columns/reading.ts'
import { messageOf } from '#shared/errors.ts'
import type { CallInput, OfferedFile } from '#shared/tasks/protocol.ts'
import { counted } from '#shared/text.ts'
import { call, startJob } from '../state/bridge.ts'
import { addDataSet, currentDataSet, editDataSet } from '../state/data-sets.ts'
import { setView, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Progress } from '../ui/content.tsx'
import { Select, showMistyped } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { closeImport, useImportWish, withoutFlags } from './offer.ts'
import { PreviewTable } from './PreviewTable.tsx'
import { ReadControls } from './ReadControls.tsx'

/** Progress redraws the dialog many times a second. */
const SteadyTable = memo(PreviewTable)

type Request = CallInput<'previewFiles'>

/** The preview of the latest request that has arrived, and whether that is the present one. */
function usePreview(request: Request): { preview?: Preview; fresh: boolean } {
  const [shown, setShown] = useState<{ preview: Preview; request: Request }>()
  useEffect(() => {
    let wanted = true
    const failed = (error: unknown): Preview => ({
      understood: request.options,
      sheets: [],
      lines: [],
      columns: [],
      rows: [],
      notes: [],
      problem: messageOf(error),
    })
    void call('previewFiles', request)
      .catch(failed)
      .then((preview) => wanted && setShown({ preview, request }))
    return () => void (wanted = false)
  }, [request])
  return { preview: shown?.preview, fresh: shown?.request === request }
}

/** The file's name without its endings, numbered if a data set already has it. */
function nameFor(files: OfferedFile[], sheet: string | undefined): string {
  const stem = files[0].name.replace(/(?<=.)(\.\w{1,7})?(\.gz)?$/i, '')
  const wanted =
    files.length > 1 ? `${stem} and ${files.length - 1} more` : sheet ? `${stem}, ${sheet}` : stem
  const taken = useStore.getState().contents.dataSets.map(({ name }) => name)
  let name = wanted
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted} (${copy})`
  return name
}

function sizeText({ understood, total, columns }: Preview): string {
  if (understood.format === 'matrix')
    return `A matrix of ${counted(columns.length, 'variable')}, from ${counted(total ?? 0, 'case')}`
  const size = counted(columns.length, 'column')
  return total === undefined
    ? `${size}, previewed from the start of the file`
    : `${counted(total, 'row')} and ${size}`
}

export function ImportDialog({ files }: { files: OfferedFile[] }): ReactElement {
  const dataSet = useStore(currentDataSet)
  const append = useImportWish((wish) => wish.append) && dataSet
  const use = useImportWish((wish) => wish.use)
  const [options, setOptions] = useState<ReadOptions>({})
  const [progress, setProgress] = useState<ReadProgress>()
  const [failure, setFailure] = useState<string>()
  const request = useMemo(
    (): Request => ({
      tokens: files.map(({ token }) => token),
      options,
      appendTo: append
        ? { sourceId: append.sourceId, settings: append.settings, name: append.name }
        : undefined,
    }),
    [files, options, append],
  )
  const { preview, fresh } = usePreview(request)
  const controls = useRef<HTMLDivElement>(null)
  const cancel = useRef<() => void>(undefined)
  useEffect(() => () => cancel.current?.(), [])

  const problem = failure ?? preview?.problem
  const start = async (): Promise<void> => {
    if (progress || showMistyped(controls.current)) return
    const { result, stop } = startJob((jobId) => call('importFiles', { ...request, jobId }), setProgress)
    let cancelled = false
    cancel.current = () => {
      cancelled = true
      stop()
    }
    setFailure(undefined)
    setProgress({ rows: 0, done: 0 })
    try {
      const { sourceId, notes } = await result
      if (cancelled) return
      if (use) editDataSet(`add ${files[0].name}`, () => ({ [use]: { name: files[0].name, sourceId } }))
      else if (append)
        editDataSet(`append ${files[0].name}`, (current) => ({
          sourceId,
          earlierSourceIds: [...current.earlierSourceIds, current.sourceId],
          notes: [...current.notes, ...notes],
        }))
      else addDataSet({ name: nameFor(files, options.sheet), sourceId, notes })
      // Results that are appended on the Answers page are for that page.
      if (!use && !(append && useStore.getState().view.page === 'answers'))
        setView({
          page: 'data',
          tabs: { ...useStore.getState().view.tabs, data: 'columns', dataSide: 'data set' },
        })
      closeImport()
    } catch (error) {
      if (!cancelled) setFailure(messageOf(error))
    } finally {
      cancel.current = undefined
      setProgress(undefined)
    }
  }

  const footer = (
    <>
      <div className="row grow import-status" role="status">
        {progress && (
          <>
            <Progress
              label="Importing"
              done={progress.done > 0 && progress.done < 1 ? progress.done : undefined}
            />
            <span className="muted">
              {progress.done < 1 ? `${counted(progress.rows, 'row')} read` : 'Saving…'}
            </span>
          </>
        )}
        {!progress && preview && !preview.problem && <span className="muted clip">{sizeText(preview)}</span>}
      </div>
      {dataSet && !progress && !use && (
        <Select
          label="Import as"
          hideLabel
          value={append ? 'append' : 'new'}
          choices={[
            { value: 'new', label: 'As a new data set' },
            { value: 'append', label: `As more rows of ${dataSet.name}` },
          ]}
          onChange={(value) => {
            setFailure(undefined)
            useImportWish.setState({ append: value === 'append' })
          }}
        />
      )}
      <Button onPress={() => (cancel.current ?? closeImport)()}>Cancel</Button>
      <Button
        variant="primary"
        autoFocus
        isDisabled={progress !== undefined || (fresh && preview?.problem !== undefined)}
        onPress={start}
      >
        Import
      </Button>
    </>
  )
  const change = useCallback((next: ReadOptions): void => {
    setFailure(undefined)
    setOptions((current) => ({ ...current, ...next }))
  }, [])
  return (
    <Dialog
      title={`Import ${files.length > 1 ? counted(files.length, 'file') : files[0].name}`}
      wide
      footer={footer}
      onClose={closeImport}
    >
      <div ref={controls} className="stack import" inert={progress !== undefined}>
        {!preview && <Progress label="Reading the start of the file" />}
        {preview && <ReadControls preview={preview} options={options} onChange={change} />}
        {problem && (
          <Callout tone="error">
            {withoutFlags(files.length > 1 ? problem : problem.replace(/^Cannot read .*?\. /, ''))}
          </Callout>
        )}
        {preview && <SteadyTable preview={preview} options={options} onChange={change} />}
        {preview && preview.notes.length > 0 && (
          <Callout tone="warning">
            <ul className="import-notes" tabIndex={0} aria-label="Notes on the file">
              {preview.notes.map((note, at) => (
                <li key={at}>{withoutFlags(note)}</li>
              ))}
            </ul>
          </Callout>
        )}
      </div>
    </Dialog>
  )
}
