import { type ReactElement, useMemo, useState } from 'react'
import { breachesOf, withBreaches } from '#shared/present/diagram/breaches.ts'
import { withoutWeakArcs } from '#shared/present/diagram/figure.ts'
import type { Point } from '#shared/present/diagram/geometry.ts'
import { figureOf } from '#shared/present/diagram/model-figure.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import { noteFor } from '#shared/present/diagram/svg.ts'
import { arcText } from '#shared/graph/model.ts'
import { useDataRef } from '../state/data-sets.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { select, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Progress } from '../ui/content.tsx'
import { useLatest } from '../ui/latest.ts'
import { useArrangement } from './arrangement.ts'
import { useCamera } from './camera.ts'
import { ContextMenu, type OpenMenu } from './ContextMenu.tsx'
import {
  FocusBar,
  KeyGuide,
  LabelUnits,
  OtherLinks,
  SettingCorrelations,
  WeakArcs,
  ZoomButtons,
} from './controls.tsx'
import { DrawnStatus } from './DrawnStatus.tsx'
import { EditButtons } from './EditButtons.tsx'
import { useEditing } from './editing.ts'
import { FindVariable } from './FindVariable.tsx'
import { useFocus } from './focus.ts'
import { isArc, type Item, keyOf } from './items.ts'
import { Legend } from './Legend.tsx'
import { menuFor, partnerOf } from './menus.ts'
import { useExported } from './on-screen.ts'
import { SceneView } from './SceneView.tsx'
import { otherLinks } from '#shared/graph/probability.ts'
import { withOtherLinks } from '#shared/present/diagram/other-links.ts'

interface ModelCanvasProps {
  model: ShownModel
  /** The fit on screen is that of the model before. */
  fitting: boolean
}

/** The diagram of the Models page, with its tools. It stays mounted from model to model, and animates the change. */
export function ModelCanvas({ model, fitting }: ModelCanvasProps): ReactElement {
  const coefficients = useStore((state) => state.view.coefficients)
  const hideBelow = useStore((state) => state.view.hideBelow)
  const drawn = model.ref.kind === 'drawn'
  const knowledge = useDataRef()?.knowledge
  // A search's models honour the knowledge that they ran under, and the page says when that is out of date.
  const breaches = useMemo(
    () => (drawn && knowledge ? breachesOf(model.stated, model.data, knowledge) : undefined),
    [drawn, model, knowledge],
  )
  const whole = useMemo(
    () => withBreaches(figureOf(model, coefficients), breaches),
    [model, coefficients, breaches],
  )
  const focus = useFocus(whole)
  const { layout, move, tidy } = useArrangement(focus.arranged, { keep: drawn ? 'firmly' : 'loosely' })
  const figure = useMemo(() => withoutWeakArcs(focus.figure, hideBelow), [focus.figure, hideBelow])
  const others = useMemo(() => otherLinks(model.arcs, model.links), [model])
  const withOthers = useStore((state) => state.view.otherLinks)
  const shown = useMemo(
    () => (withOthers ? withOtherLinks(figure, others) : figure),
    [figure, others, withOthers],
  )
  const ready = useMemo(() => layout && sceneOf(shown, layout), [shown, layout])
  const scene = useLatest(ready)
  useExported(
    useMemo(() => scene && [{ scene, title: model.name }], [scene, model.name]),
    noteFor(coefficients, hideBelow),
  )
  const camera = useCamera()
  const lit = useStore((state) => state.highlight)
  const editing = useEditing(model)
  const [menu, setMenu] = useState<OpenMenu>()
  const [wanted, setSought] = useState<{ key: string }>()
  const sought = useLatest(ready && wanted)

  function focusOn(variable: string): void {
    focus.focusOn(variable)
    camera.fit()
  }

  function find(variable: string): void {
    if (!layout?.positions.has(variable) || !figure.variables.some(({ name }) => name === variable))
      focusOn(variable)
    select({ kind: 'variable', variable })
    setSought({ key: keyOf({ name: variable }) })
  }

  function onMenu(item: Item | undefined, at: Point): void {
    if (!item) return
    const groups = menuFor(item, { editing, drawn, partner: partnerOf(item), focusOn })
    setMenu({ label: isArc(item) ? arcText(item) : item.name, groups, at })
  }

  function onKey(item: Item, key: string, shift: boolean): void {
    const deletes = key === 'Delete' || key === 'Backspace'
    const partner = partnerOf(item)
    if (!isArc(item) && key === 'f') focusOn(item.name)
    // A stray key must not turn a found model into a copy.
    if (!drawn) return
    if (isArc(item)) {
      const arc = { from: item.from, to: item.to, kind: item.kind }
      if (deletes) editing.remove(arc)
      else if (key === 'r') editing.reverse(arc)
      else if (key === 't') editing.retype(arc)
    } else if (key === 'c' && partner !== undefined)
      editing.add({ from: partner, to: item.name, kind: shift ? 'correlation' : 'cause' })
  }

  return (
    <div className="diagram" aria-busy={!ready || fitting}>
      <div className="diagram-tools" role="group" aria-label="Diagram tools">
        <FindVariable names={whole.variables.map(({ name }) => name)} onFind={find} />
        <LabelUnits />
        <WeakArcs />
        <span className="grow" />
        <ZoomButtons camera={camera} />
        <KeyGuide />
        <EditButtons model={model} onAdd={editing.add} onTidy={() => [tidy(), camera.fit()]} />
      </div>
      <FocusBar focus={focus} hidden={focus.figure.arcs.length - figure.arcs.length} />
      {drawn && <DrawnStatus {...{ model, breaches, fitting }} />}
      <div className="diagram-stage awaited" aria-busy={fitting && !drawn}>
        {fitting && !drawn && (
          <div className="diagram-fitting later">
            <Progress label="Fitting the model" />
          </div>
        )}
        {scene && (
          <SceneView
            {...{ scene, camera, sought, onMenu, onKey }}
            label={`Diagram of ${model.name}`}
            wheel
            lit={lit}
            onMove={move}
            onConnect={drawn ? editing.add : undefined}
          />
        )}
        {editing.refusal && (
          <div className="diagram-refusal">
            <Callout
              tone="error"
              actions={
                <Button small onPress={editing.dismiss}>
                  Dismiss
                </Button>
              }
            >
              {editing.refusal}
            </Callout>
          </div>
        )}
      </div>
      <Legend figure={shown}>
        {others.length > 0 && <OtherLinks count={others.length} />}
        {focus.crowding > 0 && <SettingCorrelations count={focus.crowding} />}
      </Legend>
      {menu && <ContextMenu {...menu} onClose={() => setMenu(undefined)} />}
    </div>
  )
}
