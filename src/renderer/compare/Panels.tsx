import { type ReactElement, type ReactNode, useMemo } from 'react'
import { arcsByPair, isDisputed, unionOf } from '#shared/present/compare/figures.ts'
import { type Figure, type Tone, uncrowded, withoutWeakArcs } from '#shared/present/diagram/figure.ts'
import { restricted } from '#shared/present/diagram/focus.ts'
import { boundsOf, type Size } from '#shared/present/diagram/geometry.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { useLatest } from '../ui/latest.ts'
import { useSize } from '../ui/size.ts'
import { useArrangement } from '../diagram/arrangement.ts'
import { useCamera } from '../diagram/camera.ts'
import { FocusBar, LabelUnits, SettingCorrelations, WeakArcs, ZoomButtons } from '../diagram/controls.tsx'
import { useFocus } from '../diagram/focus.ts'
import { isArc, keyOf } from '../diagram/items.ts'
import { Legend } from '../diagram/Legend.tsx'
import { useExported } from '../diagram/on-screen.ts'
import { SceneView } from '../diagram/SceneView.tsx'

export interface TitledFigure {
  title: string
  figure: Figure
  /** Beside the title. */
  detail?: ReactNode
}

interface PanelsProps {
  /** Memoise it: a new value redraws. */
  figures: readonly TitledFigure[]
  /** What the labels mean. */
  note: string
  /** The labels are coefficients, whose units the user can choose. */
  units?: boolean
}

const CHANGE_TONES: Tone[] = ['added', 'removed', 'changed']
const TITLE_HEIGHT = 34

/** Diagrams with the same positions, which zoom, pan, drag and light up together. */
export function Panels({ figures, note, units }: PanelsProps): ReactElement {
  const allCorrelations = useStore((state) => state.view.allCorrelations)
  const hideBelow = useStore((state) => state.view.hideBelow)
  const focus = useFocus(useMemo(() => unionOf(figures.map(({ figure }) => figure)), [figures]))
  const { layout, automatic, move } = useArrangement(focus.arranged, { tight: figures.length > 1 })
  const ready = useMemo(() => {
    if (!layout || !automatic) return undefined
    const names = focus.figure.variables.map(({ name }) => name)
    const inView = figures.map(({ figure }) =>
      restricted(allCorrelations ? figure : uncrowded(figure), names),
    )
    const scenes = inView.map((figure) => sceneOf(withoutWeakArcs(figure, hideBelow), layout))
    return {
      panels: scenes.map((scene, at) => ({ scene, title: figures[at].title, detail: figures[at].detail })),
      // By the layout before any drag, so that the panels never change places under the pointer.
      extent: boundsOf(Array.from(automatic.positions.values(), (point) => ({ ...point, ...automatic.box }))),
      bounds: boundsOf(scenes.map((scene) => scene.bounds)),
      hidden: inView.reduce((sum, { arcs }, at) => sum + arcs.length - scenes[at].arcs.length, 0),
    }
  }, [figures, focus.figure, layout, automatic, hideBelow, allCorrelations])
  const arranged = useLatest(ready)
  const { panels = [], bounds, extent, hidden = 0 } = arranged ?? {}
  useExported(arranged?.panels, note)
  const disputed = useMemo(() => {
    const pairs = [...arcsByPair(figures.map(({ figure }) => figure)).values()]
    return pairs.filter(isDisputed).map((arcs) => arcs.find((arc) => arc !== undefined)!)
  }, [figures])
  const differences = figures[0].figure.arcs.filter(({ tone }) => CHANGE_TONES.includes(tone))
  const shaded = useMemo(() => new Set(disputed.map(keyOf)), [disputed])
  const camera = useCamera()
  const lit = useStore((state) => state.highlight)
  const [frame, size] = useSize<HTMLDivElement>()
  const marks = {
    variables: panels.flatMap(({ scene }) => scene.nodes),
    arcs: panels.flatMap(({ scene }) => scene.arcs),
  }
  const shown = new Set(focus.figure.variables.map(({ name }) => name))
  const unseen = [...differences, ...disputed].find(({ from, to }) => !shown.has(from) || !shown.has(to))
  function focusOn(variable: string): void {
    focus.focusOn(variable)
    camera.fit()
  }
  const columns = extent ? columnsFor(panels.length, size, extent) : 1
  return (
    <div className="diagram" aria-busy={!ready}>
      <FocusBar focus={focus} hidden={hidden}>
        {unseen && (
          <Button small onPress={() => focusOn(unseen.to)}>
            Go to a difference
          </Button>
        )}
      </FocusBar>
      <div
        ref={frame}
        className="panels"
        style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
      >
        {panels.map(({ scene, title, detail }, at) => (
          <section key={at} className="panel">
            <header className="row">
              <h3 className="clip">{title}</h3>
              {detail}
            </header>
            <SceneView
              {...{ scene, camera, bounds, lit, shaded }}
              label={`Diagram of ${title}`}
              wheel
              onMove={move}
              onKey={(item, key) => key === 'f' && !isArc(item) && focusOn(item.name)}
            />
          </section>
        ))}
      </div>
      <div className="diagram-foot">
        <Legend figure={marks}>
          {marks.arcs.some((arc) => shaded.has(keyOf(arc))) && (
            <>
              <span className="shade" />
              The models differ
            </>
          )}
        </Legend>
        <div className="row">
          {focus.crowding > 0 && (
            <span className="row small muted">
              <SettingCorrelations count={focus.crowding} />
            </span>
          )}
          {units && <LabelUnits />}
          <WeakArcs />
          <ZoomButtons camera={camera} />
        </div>
      </div>
    </div>
  )
}

/** The arrangement that shows the diagrams largest.  In a near tie, side by side reads best. */
function columnsFor(count: number, frame: Size, extent: Size): number {
  const scale = (columns: number): number =>
    Math.min(
      frame.width / columns / extent.width,
      (frame.height / Math.ceil(count / columns) - TITLE_HEIGHT) / extent.height,
    ) * (columns === 1 ? 0.97 : 1)
  return [count, 2, 1]
    .filter((columns) => columns <= count)
    .reduce((best, columns) => (scale(columns) > scale(best) ? columns : best))
}
