import './compare.css'
import { PanelRight } from 'lucide-react'
import { type ComponentType, type ReactElement, useEffect, useMemo, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Comparison } from '#shared/analysis/compare/comparison.ts'
import { useOffered } from '../export/offered.ts'
import { outOfDateText, provenanceOf } from '../state/provenance.ts'
import { currentRun, useRun } from '../state/runs.ts'
import { setHighlight, setView, useStore } from '../state/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Callout, Empty, Progress } from '../ui/content.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { type Chosen, useChosen } from './chosen.ts'
import { Consensus } from './Consensus.tsx'
import { Findings } from './Findings.tsx'
import { ModelPicker } from './ModelPicker.tsx'
import { Overlay, SideBySide } from './views.tsx'

export function ComparePage(): ReactElement {
  const { value: run } = useRun(useStore(currentRun)?.id)
  const chosen = useChosen(run)
  const [withSide, setWithSide] = useState(true)
  useEffect(() => () => setHighlight(undefined), [])
  useOffered(useMemo(() => ({ models: chosen.models?.map(({ ref }) => ref) ?? [] }), [chosen.models]))
  const tabs = [
    {
      id: 'side',
      label: 'Side by side',
      content: <WithFindings chosen={chosen} View={SideBySide} withSide={withSide} />,
    },
    {
      id: 'overlay',
      label: 'Overlay',
      content: <WithFindings chosen={chosen} View={Overlay} withSide={withSide} />,
    },
    {
      id: 'consensus',
      label: 'Consensus',
      content: <Consensus run={run} comparison={chosen.comparison} withAdvice={withSide} />,
    },
  ]
  return (
    <Tabs
      name="compare"
      label="Ways to compare"
      tabs={tabs}
      actions={
        <>
          <ModelPicker refs={chosen.refs} run={run} />
          <IconButton
            icon={PanelRight}
            label="Show the side panel"
            aria-pressed={withSide}
            onPress={() => setWithSide(!withSide)}
          />
        </>
      }
    />
  )
}

function WithFindings({
  chosen,
  View,
  withSide,
}: {
  chosen: Chosen
  View: ComponentType<{ comparison: Comparison }>
  withSide: boolean
}): ReactElement {
  const { models, comparison, errors, pending } = chosen
  const marks = useStore(
    useShallow((state) =>
      (models ?? []).flatMap(({ ref, name }) => {
        const provenance = provenanceOf(state, ref)
        return provenance?.changed ? (provenance.run ? '' : `${name}. `) + outOfDateText(provenance) : []
      }),
    ),
  )
  if (pending) return <Progress label="Loading the models" />
  if (!models || !comparison)
    return (
      <Empty
        title="Comparing takes two models"
        actions={<Button onPress={() => setView({ page: 'models' })}>Go to the models</Button>}
      >
        {errors[0] ?? 'Search for some, or draw one of your own.'}
      </Empty>
    )
  return (
    <div className="split">
      <div className="page">
        {errors.map((error, at) => (
          <Callout key={at} tone="error">
            {error}
          </Callout>
        ))}
        {marks.length > 0 && <Callout tone="warning">{[...new Set(marks)].join(' ')}</Callout>}
        <View comparison={comparison} />
      </div>
      {withSide && (
        <aside className={`side findings ${models.length > 2 ? 'wide' : ''}`} aria-label="Comparison">
          <div className="scroll">
            <Findings comparison={comparison} models={models} />
          </div>
        </aside>
      )}
    </div>
  )
}
