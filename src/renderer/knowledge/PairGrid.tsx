import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactElement, useMemo, useRef, useState } from 'react'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { pairStates } from '#shared/knowledge/pairs.ts'
import { tiersIn } from '#shared/knowledge/tiers.ts'
import { Button } from '../ui/Button.tsx'
import { Tip } from '../ui/Explain.tsx'
import { TextField } from '../ui/fields.tsx'
import { BRUSHES, cellLook, cellText, nextBrush, paint } from './cells.ts'
import type { ViewProps } from './KnowledgePage.tsx'

/** In pixels: a cell's side, the width of the causes' names, and the height of the effects'. */
const [CELL, LEFT, TOP] = [28, 150, 112]

const STEPS = new Map<string, [rows: number, columns: number]>([
  ['ArrowUp', [-1, 0]],
  ['ArrowDown', [1, 0]],
  ['ArrowLeft', [0, -1]],
  ['ArrowRight', [0, 1]],
  ['PageUp', [-10, 0]],
  ['PageDown', [10, 0]],
  ['Home', [0, -Infinity]],
  ['End', [0, Infinity]],
])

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
  const [cursor, setCursor] = useState([0, 1])
  const stateOf = useMemo(() => pairStates(knowledge, implied, variables), [knowledge, implied, variables])
  const causes = useMemo(() => axis(variables, knowledge, causeFilter), [variables, knowledge, causeFilter])
  const effects = useMemo(
    () => axis(variables, knowledge, effectFilter),
    [variables, knowledge, effectFilter],
  )
  const frame = useRef<HTMLDivElement>(null)
  const common = { getScrollElement: () => frame.current, estimateSize: () => CELL, overscan: 4 }
  const rows = useVirtualizer({ ...common, count: causes.length, paddingStart: TOP, scrollPaddingStart: TOP })
  const columns = useVirtualizer({
    ...common,
    count: effects.length,
    horizontal: true,
    paddingStart: LEFT,
    scrollPaddingStart: LEFT,
  })

  const [row, column] = [Math.min(cursor[0], causes.length - 1), Math.min(cursor[1], effects.length - 1)]
  const current =
    row < 0 || column < 0
      ? undefined
      : {
          from: variables[causes[row]],
          to: variables[effects[column]],
          state: stateOf(causes[row], effects[column]),
        }
  const apply = (brush = current && nextBrush(current.state)): void => {
    if (current && brush) paint(brush, current.from, current.to, current.state)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || !current) return
    const step = STEPS.get(event.key)
    const key = event.key === 'Backspace' ? 'delete' : event.key.toLowerCase()
    const brush = BRUSHES.find((other) => other.key.toLowerCase() === key)
    if (step) {
      const clamp = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value))
      const next = [clamp(row + step[0], causes.length), clamp(column + step[1], effects.length)]
      setCursor(next)
      rows.scrollToIndex(next[0])
      columns.scrollToIndex(next[1])
    } else if (brush || key === ' ' || key === 'enter') apply(brush)
    else return
    event.preventDefault()
  }
  const [shownRows, shownColumns] = [rows.getVirtualItems(), columns.getVirtualItems()]
  const inView =
    shownRows.some(({ index }) => index === row) && shownColumns.some(({ index }) => index === column)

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
      <div
        ref={frame}
        className="frame"
        role="grid"
        tabIndex={0}
        aria-label="Causes by effects"
        aria-rowcount={causes.length + 1}
        aria-colcount={effects.length + 1}
        aria-activedescendant={inView ? `pair-${row}-${column}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div
          role="rowgroup"
          style={{ width: columns.getTotalSize(), height: rows.getTotalSize(), position: 'relative' }}
        >
          <div role="row" aria-rowindex={1} className="effects" style={{ height: TOP }}>
            <div
              role="columnheader"
              aria-colindex={1}
              className="corner muted small"
              style={{ width: LEFT, height: TOP }}
            >
              <span>Effect →</span>
              <span>Cause ↓</span>
            </div>
            {shownColumns.map(({ index, start }) => (
              <div
                key={index}
                role="columnheader"
                aria-colindex={index + 2}
                className={`effect clip ${index === column ? 'here' : ''}`}
                title={variables[effects[index]]}
                style={{ left: start, height: TOP }}
              >
                {variables[effects[index]]}
              </div>
            ))}
          </div>
          {shownRows.map(({ index: down, start: top }) => (
            <div key={down} role="row" aria-rowindex={down + 2} className="line" style={{ top }}>
              <div
                role="rowheader"
                aria-colindex={1}
                className={`cause clip ${down === row ? 'here' : ''}`}
                title={variables[causes[down]]}
                style={{ width: LEFT }}
              >
                {variables[causes[down]]}
              </div>
              {shownColumns.map(({ index: across, start: left }) => {
                const [from, to] = [variables[causes[down]], variables[effects[across]]]
                const state = stateOf(causes[down], effects[across])
                const { icon: Icon, className } = cellLook(state)
                const selected = down === row && across === column
                return (
                  <div
                    key={across}
                    id={`pair-${down}-${across}`}
                    role="gridcell"
                    aria-colindex={across + 2}
                    aria-selected={selected}
                    title={`${from} → ${to}. ${cellText(from, to, state)}`}
                    className={`cell ${from === to ? 'self' : className}`}
                    style={{ left }}
                    onClick={() => (selected ? apply() : setCursor([down, across]))}
                  >
                    {Icon && <Icon aria-hidden />}
                  </div>
                )
              })}
            </div>
          ))}
        </div>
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
