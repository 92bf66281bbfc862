import { useEffect, useMemo, useState } from 'react'
import type { Figure } from '#shared/diagram/figure.ts'
import { WHOLE_LIMIT } from '#shared/diagram/focus.ts'
import { layOut, type Layout, type Position, tightened, withPositions } from '#shared/diagram/layout.ts'
import { recalled, remembered, restored, structureOf } from '#shared/diagram/saved.ts'
import { setView, useStore } from '../state/store.ts'

export interface Arrangement {
  layout: Layout
  /** The same without what the user dragged. */
  automatic: Layout
  move(position: Position, done: boolean): void
  /** Forgets what was dragged and what came before, and lays the figure out afresh. */
  tidy(): void
}

/** The layout that this figure had, or else one that follows the last that the session showed. */
function layoutFor(figure: Figure, firm: boolean): Layout {
  const { layouts } = useStore.getState().view
  const anchor = layouts.length > 0 ? restored(layouts[0]) : undefined
  return (
    (!firm && recalled(layouts, figure)) ||
    (recalled(layouts.slice(0, 1), figure) ?? layOut(figure, anchor, firm))
  )
}

/**
 * Where a figure's variables stand. With `keep`, the session remembers the layout and the next follows it; when
 * that is `firmly`, as while drawing, no variable moves just to make the picture neater. `tight` suits
 * a small panel. A `fresh` layout owes nothing to the session's.
 */
export function useArrangement(
  figure: Figure,
  { keep, tight, fresh }: { keep?: 'loosely' | 'firmly'; tight?: boolean; fresh?: boolean } = {},
): Arrangement {
  const structure = useMemo(() => structureOf(figure), [figure])
  const [base, setBase] = useState(() => ({
    structure,
    figure,
    layout: fresh ? layOut(figure) : layoutFor(figure, keep === 'firmly'),
  }))
  let current = base
  if (base.structure !== structure) {
    current = { structure, figure, layout: fresh ? layOut(figure) : layoutFor(figure, keep === 'firmly') }
    setBase(current)
  }
  useEffect(() => {
    const { layouts } = useStore.getState().view
    const next = remembered(layouts, base.figure, base.layout)
    const changed = JSON.stringify(next[0]) !== JSON.stringify(layouts[0])
    if (keep && changed && base.figure.variables.length <= WHOLE_LIMIT) setView({ layouts: next })
  }, [base, keep])

  const positions = useStore((state) => state.view.positions)
  const [moving, setMoving] = useState<Position>()
  const automatic = useMemo(
    () => (tight ? tightened(current.layout) : current.layout),
    [current.layout, tight],
  )
  const dropped = useMemo(
    () => (fresh ? automatic : withPositions(automatic, positions)),
    [automatic, positions, fresh],
  )
  const layout = useMemo(
    () =>
      moving
        ? {
            ...dropped,
            positions: new Map(dropped.positions).set(moving.variable, { x: moving.x, y: moving.y }),
          }
        : dropped,
    [dropped, moving],
  )
  return {
    layout,
    automatic,
    move(position, done) {
      setMoving(done ? undefined : position)
      if (done)
        setView({
          positions: [...positions.filter(({ variable }) => variable !== position.variable), position],
        })
    },
    tidy() {
      setView({ positions: positions.filter(({ variable }) => !layout.positions.has(variable)) })
      setBase({ structure, figure, layout: layOut(figure) })
    },
  }
}
