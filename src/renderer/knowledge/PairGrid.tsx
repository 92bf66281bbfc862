import { type KeyboardEvent, type ReactElement, useMemo, useState } from 'react'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { pairStates } from '#shared/knowledge/pairs.ts'
import { constraintText } from '#shared/knowledge/sentence.ts'
import { tiersIn } from '#shared/knowledge/tiers.ts'
import { type Place, ScrollGrid } from '../data/ScrollGrid.tsx'
import { Button } from '../ui/Button.tsx'
import { Tip } from '../ui/Explain.tsx'
import { TextField } from '../ui/fields.tsx'
import { type Brush, BRUSHES, nextBrush, painted } from './brushes.ts'
import { cellLook, cellText } from './cells.ts'
import { changeKnowledge } from './changes.ts'
import type { ViewProps } from './view-props.ts'

/** The places of the variables whose names hold `filter`, by tier, so that what tiers imply forms one block. */
function axis(variables: readonly string[], knowledge: Knowledge, filter: string): number[] {
  const { tiers } = tiersIn(knowledge)
  const places = new Map(tiers.flatMap((tier, at) => tier.variables.map((name) => [name, at] as const)))
  const tier = (variable: number): number => places.get(variables[variable]) ?? tiers.length
  return [...variables.keys()]
    .filter((variable) => variables[variable].toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => tier(a) - tier(b))
}

/** Causes by effects. Only the cells in view exist, so it stays quick with hundreds of variables. */
export function PairGrid({ knowledge, facts: { variables, implied } }: ViewProps): ReactElement {
  const [causeFilter, setCauseFilter] = useState('')
  const [effectFilter, setEffectFilter] = useState('')
  const [cursor, setCursor] = useState<Place>({ row: 0, column: 1 })
  // The cell that the user moved to. The cursor may be on another: at first, or once a filter has changed.
  const [chosen, setChosen] = useState<string>()
  const stateOf = useMemo(() => pairStates(knowledge, implied, variables), [knowledge, implied, variables])
  const causes = useMemo(() => axis(variables, knowledge, causeFilter), [variables, knowledge, causeFilter])
  const effects = useMemo(
    () => axis(variables, knowledge, effectFilter),
    [variables, knowledge, effectFilter],
  )
  const [row, column] = [Math.min(cursor.row, causes.length - 1), Math.min(cursor.column, effects.length - 1)]
  const active = useMemo(() => ({ row, column }), [row, column])
  const current =
    row < 0 || column < 0
      ? undefined
      : {
          from: variables[causes[row]],
          to: variables[effects[column]],
          state: stateOf(causes[row], effects[column]),
        }
  const apply = (brush: Brush | undefined): void => {
    if (!current || !brush || current.from === current.to) return
    const { from, to, state } = current
    const belief = brush.constraint(from, to)
    changeKnowledge(belief ? `state “${constraintText(belief)}”` : `clear ${from} → ${to}`, (held) =>
      painted(held, state.stated, belief),
    )
  }
  const pairAt = (place: Place): string => `${causes[place.row]} ${effects[place.column]}`
  const move = (place: Place): void => {
    setCursor({ ...place, row: Math.max(0, place.row) })
    setChosen(pairAt(place))
  }
  // A click only selects, and so does a double click on a belief.
  const press = (place: Place, clicks: number): void => {
    if (!current || (clicks > 0 && (place.row < 0 || pairAt(place) !== chosen))) return
    if (clicks < 2 || current.state.stated.length === 0) apply(nextBrush(current.state.stated))
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = event.key === 'Backspace' ? 'delete' : event.key.toLowerCase()
    const brush = BRUSHES.find((other) => other.key.toLowerCase() === key)
    if (brush && !event.ctrlKey && !event.metaKey && !event.altKey) apply(brush)
  }
  const heading = (variable: number, isActive: boolean): ReactElement => (
    <span className={isActive ? 'clip here' : 'clip'} title={variables[variable]}>
      {variables[variable]}
    </span>
  )

  return (
    <div className="pairs">
      <div className="row padded filters">
        <TextField
          label="Filter the causes"
          hideLabel
          placeholder="Filter causes"
          value={causeFilter}
          onChange={setCauseFilter}
        />
        <TextField
          label="Filter the effects"
          hideLabel
          placeholder="Filter effects"
          value={effectFilter}
          onChange={setEffectFilter}
        />
        <p className="row key muted small">
          <span className="cell for" /> Stated for <span className="cell against" /> Stated against{' '}
          <span className="cell implied" /> Implied
        </p>
      </div>
      <div className="frame" onKeyDown={onKeyDown}>
        <p className="corner muted small" aria-hidden>
          <span>Effect →</span>
          <span>Cause ↓</span>
        </p>
        <ScrollGrid
          label="Causes by effects"
          className="pair-grid"
          rows={causes.length}
          columns={effects.length}
          rowHeight={30}
          columnWidth={30}
          headerHeight={104}
          gutterWidth={140}
          active={current && active}
          header={(across) => heading(effects[across], across === column)}
          gutter={(down) => heading(causes[down], down === row)}
          cell={(down, across) => {
            const [from, to] = [variables[causes[down]], variables[effects[across]]]
            const state = stateOf(causes[down], effects[across])
            const { icon: Icon, className } = cellLook(state)
            return {
              content: Icon && <Icon aria-hidden />,
              label: `${from} → ${to}. ${cellText(from, to, state)}`,
              className: `cell ${from === to ? 'self' : className}`,
            }
          }}
          onMove={move}
          onPress={press}
        />
      </div>
      <div className="stack tight padded detail">
        <p aria-live="polite">
          {current ? (
            <>
              <strong>
                {current.from} → {current.to}.
              </strong>{' '}
              {cellText(current.from, current.to, current.state)}
            </>
          ) : (
            'No variable matches the filter.'
          )}
        </p>
        <div className="row wrap">
          {BRUSHES.map((brush) => (
            <Tip key={brush.key} text={`Or press ${brush.key} in the grid`}>
              <Button
                small
                icon={brush.icon}
                isDisabled={!current || current.from === current.to}
                onPress={() => apply(brush)}
              >
                {brush.label}
              </Button>
            </Tip>
          ))}
        </div>
      </div>
    </div>
  )
}
