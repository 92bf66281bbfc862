import { Star, Tag, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { modelKey } from '#shared/present/workspace.ts'
import { deleteDrawnModel, labelModel, labelOf } from '../state/model-list.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { IconButton } from '../ui/Button.tsx'
import { TextField } from '../ui/fields.tsx'
import { Flyout } from '../ui/overlays.tsx'

/** The shown model's name, star and note. */
export function ModelTitle({ model: { ref, name } }: { model: ShownModel }): ReactElement {
  const label = useStore((state) => labelOf(state, ref))
  return (
    <div className="model-title">
      <div className="row">
        <h2 className="grow clip">{name}</h2>
        <IconButton
          icon={Star}
          label="Star"
          aria-pressed={label?.starred ?? false}
          onPress={() => labelModel(ref, { starred: !label?.starred })}
        />
        <Flyout
          key={modelKey(ref)}
          label="Name and note"
          button={<IconButton icon={Tag} label="Name and note" />}
        >
          <div className="stack model-label">
            <TextField
              label="Name"
              autoFocus
              value={label?.name ?? ''}
              placeholder={name}
              onEdit={(text) => labelModel(ref, { name: text.trim() })}
            />
            <TextField
              label="Note"
              lines={4}
              value={label?.note ?? ''}
              onEdit={(note) => labelModel(ref, { note })}
            />
          </div>
        </Flyout>
        {ref.kind === 'drawn' && (
          <IconButton icon={Trash2} label="Delete this model" onPress={() => deleteDrawnModel(ref.id)} />
        )}
      </div>
      {label?.note && <p className="muted small">{label.note}</p>}
    </div>
  )
}
