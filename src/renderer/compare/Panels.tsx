import { type ReactElement, type ReactNode, useMemo } from 'react'
import { arcsByPair, isDisputed, unionOf } from '#shared/compare/figures.ts'
import { type Figure, withoutWeakArcs } from '#shared/diagram/figure.ts'
import { restricted } from '#shared/diagram/focus.ts'
import { boundsOf, type Size } from '#shared/diagram/geometry.ts'
import { sceneOf } from '#shared/diagram/scene.ts'
import { useStore } from '../state/store.ts'
import { useSize } from '../ui/size.ts'
import { useArrangement } from '../diagram/arrangement.ts'
import { useCamera } from '../diagram/camera.ts'
import { FocusBar, LabelUnits, WeakArcs, ZoomButtons } from '../diagram/controls.tsx'
import { useLitArcs } from '../diagram/Diagram.tsx'
import { useFocus } from '../diagram/focus.ts'
import { isArc } from '../diagram/items.ts'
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

const TITLE_HEIGHT = 34

/** Diagrams with the same positions, which zoom, pan, drag and light up together. */
export function Panels({ figures, note, units }: PanelsProps): ReactElement {
  const hideBelow = useStore((state) => state.view.hideBelow)
  const focus = useFocus(useMemo(() => unionOf(figures.map(({ figure }) => figure)), [figures]))
  const { layout, automatic, move } = useArrangement(focus.arranged)
  const { panels, bounds, hidden } = useMemo(() => {
    const names = focus.figure.variables.map(({ name }) => name)
    const inView = figures.map(({ figure }) => restricted(figure, names))
    const scenes = inView.map((figure) => sceneOf(withoutWeakArcs(figure, hideBelow), layout))
    return {
      panels: scenes.map((scene, at) => ({ scene, title: figures[at].title })),
      bounds: boundsOf(scenes.map((scene) => scene.bounds)),
      hidden: inView.reduce((sum, { arcs }, at) => sum + arcs.length - scenes[at].arcs.length, 0),
    }
  }, [figures, focus.figure, layout, hideBelow])
  useExported(panels, note)
  const shaded = useMemo(() => {
    const pairs = figures.length > 1 ? [...arcsByPair(figures.map(({ figure }) => figure))] : []
    return new Set(pairs.flatMap(([key, arcs]) => (isDisputed(arcs) ? [key] : [])))
  }, [figures])
  const camera = useCamera()
  const lit = useLitArcs(undefined)
  const [frame, size] = useSize<HTMLDivElement>()
  const marks = {
    variables: panels.flatMap(({ scene }) => scene.nodes),
    arcs: panels.flatMap(({ scene }) => scene.arcs),
  }
  // By the layout before any drag, so that the panels never change places under the pointer.
  const extent = boundsOf(
    Array.from(automatic.positions.values(), (point) => ({ ...point, ...automatic.box })),
  )
  const columns = columnsFor(panels.length, size, extent)
  return (
    <div className="diagram">
      <FocusBar focus={focus} hidden={hidden} />
      <div
        ref={frame}
        className="panels"
        style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
      >
        {panels.map(({ scene, title }, at) => (
          <section key={at} className="panel">
            <header className="row">
              <h3 className="clip">{title}</h3>
              {figures[at].detail}
            </header>
            <SceneView
              {...{ scene, camera, bounds, lit, shaded }}
              label={`Diagram of ${title}`}
              wheel
              onMove={move}
              onKey={(item, key) => {
                if (key !== 'f' || isArc(item)) return
                focus.focusOn(item.name)
                camera.fit()
              }}
            />
          </section>
        ))}
      </div>
      <div className="diagram-foot">
        <Legend figure={marks}>
          {shaded.size > 0 && (
            <>
              <span className="shade" />
              The models differ
            </>
          )}
        </Legend>
        <div className="row">
          {units && <LabelUnits />}
          <WeakArcs />
          <ZoomButtons camera={camera} />
        </div>
      </div>
    </div>
  )
}

/** The arrangement that shows the diagrams largest. Side by side reads best, so stacking has to be clearly better. */
function columnsFor(count: number, frame: Size, extent: Size): number {
  const scale = (columns: number): number =>
    Math.min(
      frame.width / columns / extent.width,
      (frame.height / Math.ceil(count / columns) - TITLE_HEIGHT) / extent.height,
    ) * (columns === 1 ? 0.85 : 1)
  return [count, 2, 1]
    .filter((columns) => columns <= count)
    .reduce((best, columns) => (scale(columns) > scale(best) ? columns : best))
}
