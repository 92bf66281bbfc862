import { X } from 'lucide-react'
import { type ReactElement, useRef, useState } from 'react'
import { heldAs, revised, variablesOf, withConstraint } from '#shared/knowledge/edit.ts'
import {
  type Constraint,
  type Heuristic,
  heuristicSchema,
  type Knowledge,
} from '#shared/knowledge/knowledge.ts'
import { constraintText, HEURISTIC_NAMES } from '#shared/knowledge/sentence.ts'
import type { ArcKind } from '#shared/graph/model.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { NumberField, Select, showMistyped, TextField } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { Segmented } from '../ui/toggles.tsx'
import { changeKnowledge } from './changes.ts'

type Kind = Exclude<Constraint['kind'], 'tiers'>

const KINDS: Record<Kind, { label: string; hint: string }> = {
  required: { label: 'An arc is required', hint: 'Every model will have this direct arc.' },
  forbidden: {
    label: 'An arc is forbidden',
    hint: 'No model will have this direct arc. A longer path is still allowed.',
  },
  affects: {
    label: 'One variable affects another',
    hint: 'Every model will have a chain of causes from one to the other.',
  },
  neverAffects: {
    label: 'One variable never affects another',
    hint: 'No model will have a chain of causes from one to the other.',
  },
  independent: {
    label: 'Two variables are independent',
    hint: 'Every model will imply it, and it is tested on the data.',
  },
  likely: {
    label: 'A cause is likely or unlikely',
    hint: 'A prior, which strong data can overrule. Under 50% means unlikely.',
  },
  exogenous: {
    label: 'A variable is set by the experimenter',
    hint: 'It has no causes, and shares no hidden cause with a measured variable.',
  },
  outcome: { label: 'A variable is an outcome', hint: 'It causes nothing.' },
  range: {
    label: 'A measure of the model is bounded',
    hint: 'Every model will lie within the bounds. R² is the mean over the outcomes.',
  },
  connected: {
    label: 'Every variable is connected to an outcome',
    hint: 'Each will have a path to an outcome by Wright’s rules.',
  },
}

interface Draft {
  kind: Kind
  from?: string
  to?: string
  arc: ArcKind
  given: string[]
  percent?: number
  heuristic: Heuristic
  min?: number
  max?: number
  note: string
}

function draftOf(constraint: Constraint | undefined): Draft {
  const blank: Draft = {
    kind: 'required',
    arc: 'cause',
    given: [],
    percent: 90,
    heuristic: 'rSquared',
    note: '',
  }
  if (!constraint || constraint.kind === 'tiers') return blank
  const [from, to] = variablesOf(constraint)
  const percent =
    constraint.kind === 'likely' ? Number((100 * constraint.probability).toPrecision(12)) : blank.percent
  return { ...blank, ...constraint, from, to, percent, note: constraint.note ?? '' }
}

/** The constraint, or what the draft still lacks. */
function constraintOf({
  kind,
  from,
  to,
  arc,
  given,
  percent,
  heuristic,
  min,
  max,
}: Draft): Constraint | string {
  if (kind === 'connected') return { kind }
  if (kind === 'range') {
    if (min === undefined && max === undefined) return 'Give at least one bound.'
    return (min ?? -Infinity) > (max ?? Infinity)
      ? 'The lower bound is above the upper.'
      : { kind, heuristic, min, max }
  }
  if (kind === 'outcome' || kind === 'exogenous')
    return from === undefined ? 'Choose a variable.' : { kind, variable: from }
  if (from === undefined || to === undefined || from === to) return 'Choose two different variables.'
  if (kind === 'independent')
    return { kind, between: [from, to], given: given.filter((name) => name !== from && name !== to) }
  if (kind === 'required' || kind === 'forbidden') return { kind, from, to, arc }
  if (kind !== 'likely') return { kind, from, to }
  return percent !== undefined && percent > 0 && percent < 100
    ? { kind, from, to, probability: percent / 100 }
    : 'Give a probability between 0 and 100. For certainty, require or forbid the arc.'
}

interface BeliefFormProps {
  knowledge: Knowledge
  variables: string[]
  editing?: Constraint
  onClose(): void
}

export function BeliefForm({ knowledge, variables, editing, onClose }: BeliefFormProps): ReactElement {
  const [draft, setDraft] = useState(() => draftOf(editing))
  const change = (fields: Partial<Draft>): void => setDraft((current) => ({ ...current, ...fields }))
  const constraint = constraintOf(draft)
  const held = typeof constraint === 'string' ? undefined : heldAs(knowledge, constraint)
  const form = useRef<HTMLDivElement>(null)
  const save = (): void => {
    if (typeof constraint === 'string' || showMistyped(form.current)) return
    const stated = { ...constraint, note: draft.note.trim() || undefined }
    onClose()
    changeKnowledge(`state “${constraintText(stated)}”`, (current) =>
      editing ? revised(current, editing, stated) : withConstraint(current, stated),
    )
  }
  return (
    <Dialog
      title={editing ? 'Edit a belief' : 'Add a belief'}
      typedIn={draft.note !== (editing?.note ?? '')}
      onClose={onClose}
      footer={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button variant="primary" isDisabled={typeof constraint === 'string'} onPress={save}>
            {editing ? 'Save' : 'Add'}
          </Button>
        </>
      }
    >
      <div ref={form} className="stack belief-form">
        <Select
          label="Kind"
          value={draft.kind}
          choices={Object.entries(KINDS).map(([value, { label }]) => ({ value: value as Kind, label }))}
          onChange={(kind) => change({ kind })}
        />
        <p className="muted small">{KINDS[draft.kind].hint}</p>
        <Fields draft={draft} variables={variables} change={change} />
        <TextField
          label="Note"
          placeholder="Why you believe it"
          value={draft.note}
          onChange={(note) => change({ note })}
        />
        <p className={typeof constraint === 'string' ? 'reading muted' : 'reading'} aria-live="polite">
          {typeof constraint === 'string' ? constraint : `${constraintText(constraint)}.`}
        </p>
        {held && held !== editing && (
          <Callout tone="warning">This replaces “{constraintText(held)}”.</Callout>
        )}
      </div>
    </Dialog>
  )
}

interface FieldsProps {
  draft: Draft
  variables: string[]
  change(fields: Partial<Draft>): void
}

function Fields({ draft, variables, change }: FieldsProps): ReactElement | null {
  const { kind, from, to, given } = draft
  const hasArc = kind === 'required' || kind === 'forbidden'
  if (kind === 'connected') return null
  if (kind === 'range')
    return (
      <div className="row">
        <Select
          label="Measure"
          value={draft.heuristic}
          choices={heuristicSchema.options.map((value) => ({ value, label: HEURISTIC_NAMES[value] }))}
          onChange={(heuristic) => change({ heuristic })}
        />
        <NumberField label="At least" live value={draft.min} onChange={(min) => change({ min })} />
        <NumberField label="At most" live value={draft.max} onChange={(max) => change({ max })} />
      </div>
    )
  if (kind === 'outcome' || kind === 'exogenous')
    return (
      <Select label="Variable" value={from} choices={variables} onChange={(name) => change({ from: name })} />
    )
  const mutual = kind === 'independent' || (hasArc && draft.arc === 'correlation')
  return (
    <>
      {hasArc && (
        <Segmented
          label="Kind of arc"
          value={draft.arc}
          choices={[
            { value: 'cause', label: 'Cause →' },
            { value: 'correlation', label: 'Correlation ↔' },
          ]}
          onChange={(arc) => change({ arc })}
        />
      )}
      <div className="row">
        <Select
          label={mutual ? 'One variable' : 'Cause'}
          value={from}
          choices={variables}
          onChange={(name) => change({ from: name })}
        />
        <Select
          label={mutual ? 'The other' : 'Effect'}
          value={to}
          choices={variables}
          onChange={(name) => change({ to: name })}
        />
        {kind === 'likely' && (
          <NumberField
            label="Probability, %"
            unit="%"
            live
            value={draft.percent}
            onChange={(percent) => change({ percent })}
          />
        )}
        {kind === 'independent' && (
          <Select
            label="Given"
            placeholder={given.length > 0 ? 'Add another…' : 'Nothing'}
            value={undefined}
            choices={variables.filter((name) => name !== from && name !== to && !given.includes(name))}
            onChange={(name) => change({ given: [...given, name] })}
          />
        )}
      </div>
      {kind === 'independent' && given.length > 0 && (
        <div className="row wrap">
          {given.map((name) => (
            <Button
              key={name}
              small
              icon={X}
              aria-label={`Not given ${name}`}
              onPress={() => change({ given: given.filter((other) => other !== name) })}
            >
              {name}
            </Button>
          ))}
        </div>
      )}
    </>
  )
}
