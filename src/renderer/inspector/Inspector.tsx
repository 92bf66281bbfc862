import './inspector.css'
import { ArrowLeft } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { driversOf } from '#shared/present/drivers.ts'
import { markedArcText } from '#shared/graph/changes.ts'
import { arcText, pairKey } from '#shared/graph/model.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { type Selection, select, useStore } from '../state/store.ts'
import { IconButton } from '../ui/Button.tsx'
import { Progress, Section } from '../ui/content.tsx'
import { Guard } from '../ui/Guard.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { ArcPanel } from './ArcPanel.tsx'
import { Checks } from './Checks.tsx'
import { Details } from './Details.tsx'
import { PairEffect } from './PairEffect.tsx'
import { PairPaths } from './PairPaths.tsx'
import { Beliefs, PairPicker } from './pairs.tsx'
import { effectOf, type Inspected, type Pair } from './subject.ts'
import { Summary } from './Summary.tsx'
import { VariablePanel } from './VariablePanel.tsx'
import { WhatIf } from './WhatIf.tsx'
import { LinkChances } from './LinkChances.tsx'

/** Explains the selected arc, variable or pair, and otherwise the whole model. It is `behind` while a later model is being fitted. */
export function Inspector({ model, behind }: Inspected & { behind: boolean }): ReactElement {
  const selection = useStore((state) => state.selection)
  const [picked, setPicked] = useState<Pair>()
  const selected = selection && selectedPanel(model, selection, behind)
  if (selected)
    return (
      <div className="inspector" key={JSON.stringify(selection)}>
        <div className="row inspector-head">
          <IconButton small icon={ArrowLeft} label="Back to the model" onPress={() => select(undefined)} />
          <h3 className="grow">{selected.title}</h3>
        </div>
        <div className="scroll inspector-body awaited" aria-busy={behind}>
          <Guard>{selected.content}</Guard>
        </div>
      </div>
    )

  const { variables } = model
  const pair =
    picked && variables.includes(picked.from) && variables.includes(picked.to)
      ? picked
      : firstPair(model, variables)
  const picker = (labels: [string, string]): ReactNode => (
    <PairPicker {...{ variables, pair, labels }} onChange={setPicked} />
  )
  const tabs = [
    { id: 'summary', label: 'Summary', content: <Summary model={model} /> },
    {
      id: 'effects',
      label: 'Effects',
      content: (
        <>
          {picker(['Effect of', 'On'])}
          <Effects model={model} pair={pair} />
        </>
      ),
    },
    {
      id: 'paths',
      label: 'Paths',
      content: (
        <>
          {picker(['Between', 'And'])}
          <OfPair model={model} pair={pair} show="paths" />
        </>
      ),
    },
    { id: 'checks', label: 'Checks', content: <Checks model={model} /> },
    { id: 'details', label: 'Details', content: <Details model={model} /> },
  ]
  return (
    <div className="inspector">
      <Tabs
        name="inspector"
        label="About the model"
        tabs={tabs.map((tab) => ({
          ...tab,
          content: (
            <div className="inspector-body awaited" aria-busy={behind}>
              {tab.content}
            </div>
          ),
        }))}
      />
    </div>
  )
}

/** Undefined if the selection is not in this model. A selected arc that it lacks is shown as a pair. */
function selectedPanel(
  model: ShownModel,
  selection: Selection,
  behind: boolean,
): { title: string; content: ReactNode } | undefined {
  const { variables, arcs, fit } = model
  if (selection.kind === 'variable') {
    const { variable } = selection
    return variables.includes(variable)
      ? { title: variable, content: <VariablePanel model={model} variable={variable} /> }
      : undefined
  }
  const { from, to } = selection.kind === 'arc' ? selection.arc : selection
  const drawnJustNow =
    behind && selection.kind === 'arc' && !arcs.some((arc) => arcText(arc) === arcText(selection.arc))
  if (drawnJustNow) return { title: arcText(selection.arc), content: <Progress label="Fitting the model" /> }
  if (!variables.includes(from) || !variables.includes(to)) return undefined
  const index = arcs.findIndex((other) => pairKey(other.from, other.to) === pairKey(from, to))
  const arc = index < 0 ? undefined : { ...arcs[index], ...fit.arcs[index] }
  if (selection.kind === 'arc' && arc)
    return {
      title: markedArcText({ ...arc, decided: model.drawn || arc.decided }),
      content: <ArcPanel model={model} arc={arc} />,
    }
  return {
    title: `${from} and ${to}`,
    content: (
      <>
        <LinkChances model={model} pair={{ from, to }} />
        <OfPair model={model} pair={{ from, to }} show="both" />
        <Beliefs arc={arc ?? { from, to, kind: 'cause' }} linked={arc !== undefined} />
      </>
    ),
  }
}

/** One slope misleads where the effect has a shape, so there the whole response comes first. */
function Effects({ model, pair }: Inspected & { pair: Pair }): ReactElement {
  const parts = [
    <OfPair key="effect" model={model} pair={pair} show="effect" />,
    <WhatIf key={`what if ${pair.from}`} model={model} variable={pair.from} focus={pair.to} />,
  ]
  return <>{effectOf(model, pair)?.shapes.length ? parts.reverse() : parts}</>
}

function OfPair({
  model,
  pair,
  show,
}: Inspected & { pair: Pair; show: 'effect' | 'paths' | 'both' }): ReactElement {
  if (pair.from === pair.to) return <p className="muted">Pick two different variables.</p>
  const effect = <PairEffect key={pairKey(pair.from, pair.to)} model={model} pair={pair} />
  const paths = <PairPaths model={model} pair={pair} />
  if (show !== 'both') return show === 'effect' ? effect : paths
  return (
    <>
      <Section title="Effect">{effect}</Section>
      <Section title="Why they correlate">{paths}</Section>
    </>
  )
}

/** The outcome and what drives it by the most routes; failing that, any effect, or any two variables. */
function firstPair(model: ShownModel, variables: string[]): Pair {
  const to =
    model.outcomes.find((outcome) => variables.includes(outcome)) ??
    model.fit.effects.at(-1)?.to ??
    variables.at(-1)!
  const drivers = driversOf(model, to)
  const driver = drivers.find(({ indirect }) => indirect !== 0) ?? drivers.at(0)
  return { from: driver?.from ?? variables.find((variable) => variable !== to) ?? to, to }
}
