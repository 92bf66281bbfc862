import { ChevronDown, Copy, Download, Pencil, Plus, Upload } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { knowledgeJson } from '#shared/knowledge/file.ts'
import { tetradKnowledge } from '#shared/knowledge/tetrad.ts'
import type { KnowledgeSet } from '#shared/present/workspace.ts'
import { fileName, saveFile } from '../export/saving.ts'
import { currentDataSet, currentKnowledgeSet } from '../state/data-sets.ts'
import { notify, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { Select, TextField } from '../ui/fields.tsx'
import { Dialog, Menu, type MenuGroup } from '../ui/overlays.tsx'
import type { ViewProps } from './view-props.ts'
import { SetComparison } from './SetComparison.tsx'
import { addSet, applySet, deleteSet, importKnowledge, renameSet, rolesIn } from './sets.ts'

type Open =
  | { dialog: 'rename' }
  | { dialog: 'compare'; other: KnowledgeSet }
  | { dialog: 'tetrad'; text: string; lost: string[] }

/** Picks, copies, compares and applies the session's named sets, and reads and writes their files. */
export function SetBar({ knowledge, facts }: ViewProps): ReactElement {
  const { dataSets, knowledgeSets } = useStore((state) => state.contents)
  const dataSet = useStore(currentDataSet)!
  const set = useStore(currentKnowledgeSet)!
  const [open, setOpen] = useState<Open>()
  const [failure, setFailure] = useState<string>()
  const close = (): void => setOpen(undefined)
  const attempt = (action: Promise<unknown>): void => {
    setFailure(undefined)
    action.catch((error: unknown) => setFailure(messageOf(error)))
  }
  const others = knowledgeSets.filter(({ id }) => id !== set.id)
  const sharing = dataSets.filter((other) => other !== dataSet && other.knowledgeSetId === set.id)
  const setGroups: MenuGroup[] = [
    {
      actions: [
        { label: 'Copy this set', icon: Copy, run: () => addSet(dataSet, `${set.name} copy`, knowledge) },
        {
          label: 'New set, with the roles only',
          icon: Plus,
          run: () => addSet(dataSet, 'Roles only', rolesIn(knowledge)),
        },
        { label: 'Rename…', icon: Pencil, run: () => setOpen({ dialog: 'rename' }) },
      ],
    },
    {
      title: 'Compare',
      actions: others.map((other) => ({
        label: `Compare with ${other.name}`,
        run: () => setOpen({ dialog: 'compare', other }),
      })),
    },
    {
      title: 'Other data sets',
      actions: dataSets
        .filter(({ knowledgeSetId }) => knowledgeSetId !== set.id)
        .map((other) => ({
          label: `Apply to ${other.name}`,
          run: () =>
            attempt(applySet(set, other).then(() => notify(`Applied “${set.name}” to ${other.name}.`))),
        })),
    },
    {
      title: 'Sets not in use',
      actions: others
        .filter(({ id }) => dataSets.every(({ knowledgeSetId }) => knowledgeSetId !== id))
        .map((other) => ({ label: `Delete ${other.name}`, run: () => deleteSet(other) })),
    },
  ]
  const read = (asNewSet: boolean) => () =>
    attempt(importKnowledge(dataSet, knowledge, facts.columns, asNewSet))
  const saveTetrad = (text: string): void => attempt(saveFile(fileName([set.name], 'knowledge.txt'), text))
  const exportTetrad = (): void => {
    const written = tetradKnowledge(knowledge, facts.variables)
    if (written.lost.length > 0) setOpen({ dialog: 'tetrad', ...written })
    else saveTetrad(written.text)
  }
  return (
    <>
      <div className="row bar">
        <h2>Knowledge</h2>
        <Select
          label="Set of knowledge"
          hideLabel
          value={set.id}
          choices={knowledgeSets.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(id) =>
            attempt(
              applySet(
                knowledgeSets.find((other) => other.id === id)!,
                dataSet,
              ),
            )
          }
        />
        <Menu groups={setGroups}>
          <Button variant="quiet">
            Sets <ChevronDown aria-hidden />
          </Button>
        </Menu>
        <span className="grow muted small clip">
          {sharing.length > 0 && `Shared with ${sharing.map(({ name }) => name).join(', ')}`}
        </span>
        <Menu
          groups={[
            {
              title: 'Sewall’s JSON or Tetrad’s text',
              actions: [
                { label: 'Add to this set…', run: read(false) },
                { label: 'As a new set…', run: read(true) },
              ],
            },
          ]}
        >
          <Button variant="quiet" icon={Download}>
            Import
          </Button>
        </Menu>
        <Menu
          groups={[
            {
              actions: [
                {
                  label: 'Sewall’s JSON…',
                  run: () =>
                    attempt(saveFile(fileName([set.name], 'knowledge.json'), knowledgeJson(knowledge))),
                },
                { label: 'Tetrad’s text…', run: exportTetrad },
              ],
            },
          ]}
        >
          <Button variant="quiet" icon={Upload}>
            Save to a file
          </Button>
        </Menu>
      </div>
      {failure && (
        <div className="cautions">
          <Callout
            tone="error"
            actions={
              <Button small onPress={() => setFailure(undefined)}>
                Dismiss
              </Button>
            }
          >
            {failure}
          </Callout>
        </div>
      )}
      {open?.dialog === 'rename' && <Rename set={set} onClose={close} />}
      {open?.dialog === 'compare' && <SetComparison sets={[set, open.other]} onClose={close} />}
      {open?.dialog === 'tetrad' && (
        <Dialog
          title="Tetrad cannot express all of this"
          onClose={close}
          footer={
            <>
              <Button onPress={close}>Cancel</Button>
              <Button variant="primary" onPress={() => (close(), saveTetrad(open.text))}>
                Save the rest…
              </Button>
            </>
          }
        >
          <ul className="conflict scroll" tabIndex={0} aria-label="What the file will lack">
            {open.lost.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  )
}

function Rename({ set, onClose }: { set: KnowledgeSet; onClose(): void }): ReactElement {
  const [name, setName] = useState(set.name)
  const taken = useStore(({ contents }) =>
    contents.knowledgeSets.some((other) => other !== set && other.name === name.trim()),
  )
  return (
    <Dialog title="Rename this set" typedIn={name !== set.name} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          renameSet(set, name.trim())
          onClose()
        }}
      >
        <TextField label="Name" autoFocus value={name} onChange={setName} />
        <div className="row">
          <span className="grow muted small">{taken && 'Another set has this name.'}</span>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={taken || name.trim() === ''}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
