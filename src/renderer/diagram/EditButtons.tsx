import { Ellipsis, FilePlus, Pencil, Play, Plus, Sparkles } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { blankModel } from '#shared/graph/edit.ts'
import type { Arc, ArcKind } from '#shared/graph/model.ts'
import type { MethodName } from '#shared/search/options.ts'
import { addDrawnModel } from '../state/model-list.ts'
import { startSearch } from '../state/searching.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { notify, useStore } from '../state/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Flyout, Menu } from '../ui/overlays.tsx'
import { Segmented } from '../ui/toggles.tsx'

interface EditButtonsProps {
  model: ShownModel
  onAdd(arc: Arc): void
  onTidy(): void
}

export function EditButtons({ model, onAdd, onTidy }: EditButtonsProps): ReactElement {
  const { data, dataRef } = model
  const copy = (): unknown => addDrawnModel(model.stated, dataRef)
  const drawn = model.ref.kind === 'drawn'
  const actions = [
    { label: 'Tidy the layout', icon: Sparkles, run: onTidy },
    { label: 'Search from this model', icon: Play, run: () => searchFrom(model.stated.arcs) },
    ...(drawn ? [{ label: 'Edit a copy', icon: Pencil, run: copy }] : []),
    {
      label: 'Draw a new model',
      icon: FilePlus,
      run: () => addDrawnModel(blankModel(data.variables), dataRef),
    },
  ]
  return (
    <>
      {drawn ? (
        <Flyout label="Add an arc" button={<Button icon={Plus}>Add an arc</Button>}>
          {(close) => <ArcForm names={data.variables} onAdd={(arc) => [close(), onAdd(arc)]} />}
        </Flyout>
      ) : (
        <Button icon={Pencil} onPress={copy}>
          Edit a copy
        </Button>
      )}
      <Menu groups={[{ actions }]}>
        <IconButton icon={Ellipsis} label="More diagram actions" />
      </Menu>
    </>
  )
}

/** The other methods take no starting model. */
const STARTABLE: MethodName[] = ['auto', 'order', 'best-first']

function searchFrom(start: Arc[]): void {
  if (STARTABLE.includes(useStore.getState().view.options.method)) return startSearch({ start })
  notify('The chosen method cannot start from a model, so this run uses order search.')
  startSearch({ start, method: 'order' })
}

const KINDS = [
  { value: 'cause', label: 'Cause →' },
  { value: 'correlation', label: 'Correlation ↔' },
] as const

/** It starts from the selection. A variable that the model lacks joins it with its first arc. */
function ArcForm({ names, onAdd }: { names: readonly string[]; onAdd(arc: Arc): void }): ReactElement {
  const selection = useStore((state) => state.selection)
  const pair = selection?.kind === 'pair' ? selection : undefined
  const [from, setFrom] = useState(selection?.kind === 'variable' ? selection.variable : pair?.from)
  const [to, setTo] = useState(pair?.to)
  const [kind, setKind] = useState<ArcKind>('cause')
  return (
    <div className="stack arc-form">
      <Select label="From" value={from} choices={names} onChange={setFrom} />
      <Select label="To" value={to} choices={names} onChange={setTo} />
      <Segmented<ArcKind> label="Kind" value={kind} choices={KINDS} onChange={setKind} />
      <Button
        variant="primary"
        isDisabled={!from || !to}
        onPress={() => from && to && onAdd({ from, to, kind })}
      >
        Add
      </Button>
      <p className="muted small">Or drag from the + on a variable’s edge to another variable.</p>
    </div>
  )
}
