import { Columns2, Grid3x3 } from 'lucide-react'
import { type ReactElement, type ReactNode, useMemo, useState } from 'react'
import type { Independences } from '#shared/analysis/checks/independence.ts'
import type { Modification, Modifications } from '#shared/analysis/checks/modifications.ts'
import { GLOSSARY } from '#shared/present/glossary.ts'
import { fitVerdict } from '#shared/present/verdict.ts'
import { arcText } from '#shared/graph/model.ts'
import { abridged, counted, pValue, signed, whole } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Badge } from '../ui/content.tsx'
import { AbsentArcs } from './AbsentArcs.tsx'
import { ApplyButton } from './ApplyButton.tsx'
import { CorrelationDialog } from './CorrelationDialog.tsx'
import { GroupDialog } from './GroupDialog.tsx'
import { Awaited, Finding, Fold, ShortList, Term } from './parts.tsx'
import { RowNotices } from './RowNotices.tsx'
import { Stability } from './Stability.tsx'
import type { Inspected } from './subject.ts'

/** Where the model is wrong, and how sure its structure is. */
export function Checks({ model }: Inspected): ReactElement {
  const input = useMemo(() => ({ data: model.dataRef, model: model.stated }), [model.dataRef, model.stated])
  const task = useTask('structureChecks', input)
  const [dialog, setDialog] = useState<'correlations' | 'groups'>()
  const { wildRows } = model.data
  const rejected = task.value?.independences.rejected
  const better =
    task.value &&
    [...task.value.modifications.additions, ...task.value.modifications.weakest].filter(scoresBetter).length
  return (
    <>
      <p>{fitVerdict(model.fit).text}</p>
      <RowNotices model={model} />
      <div>
        {wildRows.length > 0 && (
          <Fold title="Wild runs" note={<Badge>{whole(wildRows.length)}</Badge>}>
            <p className="muted small">{GLOSSARY.wild} These are their rows in the file.</p>
            <div className="scroll row-numbers" role="group" aria-label="Rows of the wild runs" tabIndex={0}>
              {wildRows.map((row) => row + 1).join(', ')}
            </div>
          </Fold>
        )}
        <Fold
          title="Implied independences"
          note={
            rejected !== undefined && (
              <Count count={rejected} text={`${whole(rejected)} rejected`} none="None rejected" />
            )
          }
        >
          <Awaited task={task} label="Testing independences">
            {({ independences }) => <IndependenceList {...independences} />}
          </Awaited>
        </Fold>
        <Fold
          title="Arcs to add or remove"
          note={
            better !== undefined && (
              <Count count={better} text={`${better} would help`} none="None would help" />
            )
          }
        >
          <Awaited task={task} label="Trying changes">
            {({ modifications }) => <ModificationLists model={model} modifications={modifications} />}
          </Awaited>
        </Fold>
        {model.outcomes.length > 0 && (
          <Fold title={`Absent causes of the ${model.outcomes.length > 1 ? 'outcomes' : 'outcome'}`}>
            <AbsentArcs model={model} into={model.outcomes} />
          </Fold>
        )}
        <Fold title="How sure is the structure?">
          <Stability model={model} />
        </Fold>
      </div>
      <div className="row wrap">
        <Button small icon={Grid3x3} onPress={() => setDialog('correlations')}>
          Predicted correlations…
        </Button>
        <Button small icon={Columns2} onPress={() => setDialog('groups')}>
          Fit by group…
        </Button>
      </div>
      {dialog === 'correlations' && <CorrelationDialog model={model} onClose={() => setDialog(undefined)} />}
      {dialog === 'groups' && <GroupDialog model={model} onClose={() => setDialog(undefined)} />}
    </>
  )
}

function scoresBetter({ scoreChange }: Modification): boolean {
  return scoreChange < 0
}

function Count({ count, text, none }: { count: number; text: string; none: string }): ReactElement {
  return count > 0 ? <Badge tone="warning">{text}</Badge> : <Badge>{none}</Badge>
}

function IndependenceList({ tested, untested, listed }: Independences): ReactElement {
  if (tested === 0)
    return <p className="muted">The model implies no independence that these data can test.</p>
  return (
    <>
      <p className="muted small">
        The model says that {counted(tested, 'pair')} should have no{' '}
        <Term name="partialCorrelation">partial correlation</Term>. The most doubtful come first, each with
        its <Term name="adjustedP">adjusted p</Term>.
        {untested > 0 && ` ${whole(untested)} more cannot be tested.`}
      </p>
      <ShortList label="Implied independences" items={listed}>
        {({ between, given, correlation, adjustedP }) => (
          <Finding key={JSON.stringify(between)} title={between.join(' and ')} value={signed(correlation)}>
            <span className="grow">{given.length > 0 && `given ${abridged(given)}`}</span>
            {adjustedP < 0.05 && <Badge tone="warning">Rejected</Badge>}
            <span className="nowrap">p {pValue(adjustedP)}</span>
          </Finding>
        )}
      </ShortList>
    </>
  )
}

function ModificationLists({
  model,
  modifications,
}: Inspected & { modifications: Modifications }): ReactElement {
  const list = (title: string, items: Modification[], change: 'add' | 'remove'): ReactNode =>
    items.length > 0 && (
      <div className="stack tight">
        <h4 className="muted small">{title}</h4>
        <ShortList label={title} items={items} first={3}>
          {(item) => <ModificationRow key={arcText(item.arc)} {...{ model, item, change }} />}
        </ShortList>
      </div>
    )
  return (
    <>
      <p className="muted small">
        Each shows its <Term name="chisqChange">change in χ²</Term> and in the <Term name="score">score</Term>
        , among the changes that the knowledge allows.
        {model.ref.kind !== 'drawn' && ' Applying one makes a copy of this model.'}
      </p>
      {list('Best to add', modifications.additions, 'add')}
      {list('Least missed', modifications.weakest, 'remove')}
      {list('Most missed', modifications.strongest, 'remove')}
    </>
  )
}

function ModificationRow({
  model,
  item,
  change,
}: Inspected & { item: Modification; change: 'add' | 'remove' }): ReactElement {
  const { arc, chisq, scoreChange } = item
  const arcs = useMemo(() => (change === 'remove' ? [arc] : undefined), [arc, change])
  return (
    <Finding title={arcText(arc)} arcs={arcs} action={<ApplyButton {...{ model, arc, change }} />}>
      <span>
        χ² {signed(change === 'add' ? -chisq : chisq, 1)}, score {signed(scoreChange, 1)}
      </span>
      {scoresBetter(item) && <Badge tone="accent">Better</Badge>}
    </Finding>
  )
}
