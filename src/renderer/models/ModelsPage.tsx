import './models.css'
import { Play, Trash2 } from 'lucide-react'
import { type ReactElement, type ReactNode, useDeferredValue, useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Run } from '#shared/analysis/run.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { ModelCanvas } from '../diagram/ModelCanvas.tsx'
import { FbdPanel } from '../fbd/FbdPanel.tsx'
import { Inspector } from '../inspector/Inspector.tsx'
import { currentModelRef, deleteDrawnModel } from '../state/model-list.ts'
import { provenanceOf } from '../state/provenance.ts'
import { currentRun, useRun } from '../state/runs.ts'
import { startSearch, useRunningHere, useSearching } from '../state/searching.ts'
import { type ShownModel, useModel } from '../state/shown-model.ts'
import { setView, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Empty, Progress } from '../ui/content.tsx'
import { Guard } from '../ui/Guard.tsx'
import { type TabEntry, Tabs } from '../ui/Tabs.tsx'
import { DrawFirstModel } from './DrawFirstModel.tsx'
import { ExploredModels } from './ExploredModels.tsx'
import { ModelStrip } from './ModelStrip.tsx'
import { ModelTitle } from './ModelTitle.tsx'
import { RunList } from './RunList.tsx'
import { ModelBanner } from './OutOfDate.tsx'
import { RunStatus } from './RunStatus.tsx'
import { SearchInProgress, useSlowSearch } from './SearchInProgress.tsx'

export function ModelsPage(): ReactElement {
  const header = useStore(currentRun)
  const { value: run } = useRun(header?.id)
  const ref = useStore(useShallow(currentModelRef))
  const { value: model, latest, sketch, error, pending } = useModel(ref)
  const searching = useRunningHere() !== undefined
  const latestIsHere = useStore((state) => provenanceOf(state, latest?.ref)?.here)
  const slow = useSlowSearch()
  if (slow) return <SearchInProgress />
  if (!ref) return searching ? <Progress label="Searching" /> : <NoModels />

  // The model before stays up while the next one loads, so that the diagram moves from one to the other.
  const shown = model ?? (pending && latestIsHere ? latest : undefined)
  const tabs: TabEntry[] = [
    {
      id: 'diagram',
      label: 'Diagram',
      content: <DiagramTab {...{ run, error }} wanted={ref} model={sketch ?? shown} fitting={pending} />,
    },
  ]
  if (run?.search.method === 'fbd')
    tabs.push({ id: 'fbd', label: 'FBD’s choices', content: <FbdPanel key={run.id} run={run} /> })
  if (run)
    tabs.push({
      id: 'explored',
      label: 'Explored models',
      content: <ExploredModels run={run} model={shown} />,
    })
  if (header) tabs.push({ id: 'runs', label: 'Runs', content: <RunList /> })
  return (
    <div className="split">
      <div className="page">
        <Tabs
          name="models"
          label="Views of the models"
          tabs={tabs}
          actions={shown && <RunStatus model={sketch ?? shown} />}
        />
      </div>
      {!shown && pending && <div className="side" />}
      {shown && (
        <aside className="side" aria-label="Inspector">
          <ModelTitle model={sketch ?? shown} />
          <Guard>
            <LaterInspector model={shown} fitting={pending} />
          </Guard>
        </aside>
      )}
    </div>
  )
}

/** It renders in slices after the diagram, and catches up with it. */
function LaterInspector({ model, fitting }: { model: ShownModel; fitting: boolean }): ReactNode {
  const later = useDeferredValue<ShownModel | null>(model, null)
  const behind = fitting || later !== model
  return useMemo(() => later && <Inspector model={later} behind={behind} />, [later, behind])
}

interface DiagramTabProps {
  run?: Run
  wanted: ModelRef
  model?: ShownModel
  fitting: boolean
  error?: string
}

function DiagramTab({ run, wanted, model, fitting, error }: DiagramTabProps): ReactElement {
  const remove = wanted.kind === 'drawn' && (
    <Button icon={Trash2} onPress={() => deleteDrawnModel(wanted.id)}>
      Delete this model
    </Button>
  )
  return (
    <>
      <div className="models-banners">
        <SearchFailure />
        {model && <ModelBanner model={model} />}
      </div>
      <div className="page">
        {model && <ModelCanvas model={model} fitting={fitting} />}
        {!model && error && (
          <Empty title="No model to show" actions={remove}>
            {error}
          </Empty>
        )}
      </div>
      <ModelStrip run={run} />
    </>
  )
}

function SearchFailure(): ReactNode {
  const failure = useSearching((state) => state.failure)
  if (failure === undefined) return null
  const actions = (
    <>
      <Button small onPress={() => setView({ page: 'data' })}>
        Go to the data
      </Button>
      <Button small onPress={() => setView({ page: 'knowledge' })}>
        Go to the knowledge
      </Button>
    </>
  )
  return (
    <Callout tone="error" actions={actions}>
      <strong>The search gave no result.</strong> {failure}
    </Callout>
  )
}

function NoModels(): ReactElement {
  const actions = (
    <>
      <Button variant="primary" icon={Play} onPress={() => startSearch()}>
        Find models
      </Button>
      <DrawFirstModel />
    </>
  )
  return (
    <>
      <div className="models-banners">
        <SearchFailure />
      </div>
      <Empty title="No models yet" actions={actions}>
        Search for the path diagrams that explain the data best, or draw one of your own and see how it fits.
      </Empty>
    </>
  )
}
