import './knowledge.css'
import { Plus } from 'lucide-react'
import { type ReactElement, useEffect, useMemo, useState } from 'react'
import { switched } from '#shared/knowledge/edit.ts'
import type { Constraint } from '#shared/knowledge/knowledge.ts'
import { refutationText } from '#shared/analysis/refutation.ts'
import { constraintText } from '#shared/knowledge/sentence.ts'
import { useDataRef, useDataRefWithoutNotes } from '../state/data-sets.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Empty, Progress } from '../ui/content.tsx'
import { Guard } from '../ui/Guard.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { BeliefForm } from './BeliefForm.tsx'
import { BeliefList } from './BeliefList.tsx'
import { changeKnowledge, conflictIn, holdsConstraint, useChanges } from './changes.ts'
import { ConflictList } from './Conflict.tsx'
import { PairGrid } from './PairGrid.tsx'
import { Preview } from './Preview.tsx'
import { SetBar } from './SetBar.tsx'
import { TierLanes } from './TierLanes.tsx'
import type { ViewProps } from './view-props.ts'

export function KnowledgePage(): ReactElement {
  const data = useDataRef()!
  const { latest: facts, error } = useTask('knowledgeFacts', useDataRefWithoutNotes())
  useEffect(() => {
    useChanges.setState({ scope: facts })
    return () => useChanges.setState({ scope: undefined })
  }, [facts])
  if (!facts)
    return error ? (
      <Empty title="The data cannot be read">{error}</Empty>
    ) : (
      <Progress label="Preparing the data" />
    )
  return (
    <div className="split knowledge">
      <Editor knowledge={data.knowledge} facts={facts} />
      <Guard>
        <Preview />
      </Guard>
    </div>
  )
}

function Editor(view: ViewProps): ReactElement {
  const [form, setForm] = useState<{ editing?: Constraint }>()
  return (
    <div className="page">
      <SetBar {...view} />
      <Cautions {...view} />
      <Tabs
        name="knowledge"
        label="Views of the knowledge"
        tabs={[
          { id: 'tiers', label: 'Tiers', content: <TierLanes {...view} /> },
          { id: 'grid', label: 'Grid', content: <PairGrid {...view} /> },
          {
            id: 'list',
            label: 'List',
            content: <BeliefList {...view} onEdit={(editing) => setForm({ editing })} />,
          },
        ]}
        actions={
          <Button small icon={Plus} onPress={() => setForm({})}>
            Add a belief
          </Button>
        }
      />
      {form && (
        <BeliefForm
          knowledge={view.knowledge}
          variables={view.facts.variables}
          editing={form.editing}
          onClose={() => setForm(undefined)}
        />
      )}
    </div>
  )
}

function switchOff(constraint: Constraint): void {
  changeKnowledge(`switch off “${constraintText(constraint)}”`, (knowledge) =>
    switched(knowledge, constraint, false),
  )
}

function Cautions({ knowledge, facts }: ViewProps): ReactElement | null {
  const conflict = useMemo(() => conflictIn(knowledge, facts), [knowledge, facts])
  const refuted = facts.tests.filter((test) => test.refuted && holdsConstraint(knowledge, test.constraint))
  if (!conflict && !facts.problem && refuted.length === 0) return null
  return (
    <div className="cautions stack tight scroll">
      {facts.problem && <Callout tone="error">{facts.problem}</Callout>}
      {conflict && (
        <Callout tone="error">
          <strong>{conflict.length > 1 ? 'These cannot hold together' : 'No model can honour this'}</strong>
          <ConflictList conflict={conflict} knowledge={knowledge} onSwitchOff={switchOff} />
        </Callout>
      )}
      {refuted.map((test) => (
        <Callout key={constraintText(test.constraint)} tone="warning">
          <div className="row">
            <span className="grow">{refutationText(test)}</span>
            <Button small onPress={() => switchOff(test.constraint)}>
              Switch it off
            </Button>
          </div>
        </Callout>
      ))}
    </div>
  )
}
