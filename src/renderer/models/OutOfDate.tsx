import { RefreshCw } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '#shared/errors.ts'
import { abridged } from '#shared/text.ts'
import { useDataRef } from '../state/data-sets.ts'
import { addDrawnModel } from '../state/model-list.ts'
import { isStale, outOfDateText, provenanceOf } from '../state/provenance.ts'
import { useRun } from '../state/runs.ts'
import { startSearch, useRunningHere } from '../state/searching.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { notify, useStore } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { PressingNote } from './RunStatus.tsx'

/** Says that the model is out of date, unless a search that will replace it is under way. */
export function ModelBanner({ model }: { model: ShownModel }): ReactNode {
  const provenance = useStore(useShallow((state) => provenanceOf(state, model.ref)))
  const { value: run } = useRun(provenance?.run?.id)
  const running = useRunningHere()
  const data = useDataRef()
  const text = provenance && outOfDateText(provenance)
  if (model.drawn) return text && <Refit key={model.name + text} model={model} text={text} />
  if (!run) return null
  if (!text || (running && !isStale(running, data))) return <PressingNote run={run} />
  return <OutOfDate action="Search again" onPress={() => startSearch(run.request.options)} text={text} />
}

/** A drawn model keeps what it was drawn under. Its copy is added only once it is known to fit. */
function Refit({ model, text }: { model: ShownModel; text: string }): ReactElement {
  const data = useDataRef()!
  const [{ busy, failure }, setStatus] = useState<{ busy?: boolean; failure?: string }>({})
  async function copy(): Promise<void> {
    setStatus({ busy: true })
    try {
      const input = {
        data,
        model: model.stated,
        options: model.fitOptions,
        drawnUnder: model.dataRef.settings,
      }
      const carried = await runTask('carryModel', input).result
      addDrawnModel(carried.model, data)
      if (carried.lost.length > 0)
        notify(`The copy lacks what is no longer in use: ${abridged(carried.lost)}.`)
      setStatus({})
    } catch (error) {
      setStatus({ failure: messageOf(error) })
    }
  }
  return (
    <OutOfDate
      action="Fit a copy to the current data"
      onPress={busy ? undefined : copy}
      text={failure ? `${text} It cannot be fitted to the current data. ${failure}` : text}
    />
  )
}

function OutOfDate(props: { action: string; onPress?(): void; text: string }): ReactElement {
  return (
    <Callout tone="warning">
      <div className="row">
        <span className="grow">{props.text}</span>
        <Button small icon={RefreshCw} isDisabled={!props.onPress} onPress={props.onPress}>
          {props.action}
        </Button>
      </div>
    </Callout>
  )
}
