import { type ReactElement, type ReactNode, useState } from 'react'
import type { Arc } from '#shared/graph/model.ts'
import { pairActions } from '../knowledge/actions.ts'
import { useDataRef } from '../state/data-sets.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Button } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { type Pair, termsIn } from './subject.ts'

interface PairPickerProps {
  variables: string[]
  pair: Pair
  labels: [string, string]
  onChange(pair: Pair): void
}

export function PairPicker({ variables, pair, labels, onChange }: PairPickerProps): ReactElement {
  return (
    <div className="halves">
      <Select
        label={labels[0]}
        value={pair.from}
        choices={variables}
        onChange={(from) => onChange({ ...pair, from })}
      />
      <Select
        label={labels[1]}
        value={pair.to}
        choices={variables}
        onChange={(to) => onChange({ ...pair, to })}
      />
    </div>
  )
}

/** Paths run between terms. Where a variable has several, `picker` lets the user say which. */
export function useTerms(model: ShownModel, pair: Pair): { terms: Pair; picker: ReactNode } {
  const [chosen, setChosen] = useState<Partial<Pair>>({})
  const choices = { from: termsIn(model, pair.from), to: termsIn(model, pair.to) }
  const termOf = (end: keyof Pair): string =>
    choices[end].find((term) => term === chosen[end]) ?? choices[end][0]
  const picker = (['from', 'to'] as const)
    .filter((end) => choices[end].length > 1)
    .map((end) => (
      <div key={end} className="stack tight">
        <Select
          label={`Term of ${pair[end]}`}
          value={termOf(end)}
          choices={choices[end]}
          onChange={(term) => setChosen({ ...chosen, [end]: term })}
        />
        <p className="muted small">
          {pair[end]} enters as {choices[end].length} terms, and the figures below are for this one alone.
        </p>
      </div>
    ))
  return { terms: { from: termOf('from'), to: termOf('to') }, picker }
}

/** What the user can state of a pair. The next search honours it. */
export function Beliefs({ arc, linked }: { arc: Arc; linked: boolean }): ReactElement {
  // The actions read the knowledge, so they must be rebuilt when it changes.
  useDataRef()
  return (
    <Section title="If you know better">
      <div className="row wrap statements">
        {pairActions(arc, linked).map(({ label, icon, disabled, run }) => (
          <Button key={label} small icon={icon} isDisabled={disabled} onPress={run}>
            {label}
          </Button>
        ))}
      </div>
    </Section>
  )
}
