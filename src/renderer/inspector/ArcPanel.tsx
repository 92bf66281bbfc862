import { type ReactElement, type ReactNode, useState } from 'react'
import { correlationOf, selectMoments } from '#shared/data/columns/moments.ts'
import type { Fit } from '#shared/fit/result.ts'
import { supportNote } from '#shared/graph/changes.ts'
import type { MarkedArc } from '#shared/graph/model.ts'
import { jointStrength, type VariableArc } from '#shared/equations/terms.ts'
import { OMEGA_EXPLANATION, omegaOf } from '#shared/search/papers/fbd/omega.ts'
import { fixed, interval, listed, pValue, signed, significant } from '#shared/text.ts'
import { ResponsePlot } from '../experiments/ResponsePlot.tsx'
import { select } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Section } from '../ui/content.tsx'
import { Stat } from '../ui/Explain.tsx'
import { Select } from '../ui/fields.tsx'
import { Beliefs } from './pairs.tsx'
import { Figure } from './parts.tsx'
import { PartialPlot } from './plots.tsx'
import { type Inspected, opening, slopeText } from './subject.ts'

type FittedArc = MarkedArc & Fit['arcs'][number]

interface ArcProps extends Inspected {
  arc: VariableArc<FittedArc>
}

export function ArcPanel({ model, arc }: ArcProps): ReactElement {
  const { from, to, kind, parts } = arc
  const [chosen, setChosen] = useState(0)
  const part = parts[chosen] ?? parts[0]
  const termLabel = (each: FittedArc): string => (kind === 'cause' ? each.from : `${each.from} ↔ ${each.to}`)
  return (
    <>
      <p>{reading({ model, arc })}</p>
      <Doubts arc={arc} />
      {kind === 'cause' && <ResponsePlot model={model} from={from} to={to} />}
      {parts.length > 1 && (
        <Select
          label="Term"
          value={String(parts.indexOf(part))}
          choices={parts.map((each, at) => ({ value: String(at), label: termLabel(each) }))}
          onChange={(at) => setChosen(Number(at))}
        />
      )}
      <Numbers model={model} part={part} />
      <Section title="The evidence">
        <PartialPlot model={model} arc={part} />
      </Section>
      <div>
        <Button small onPress={() => select({ kind: 'pair', from, to })}>
          Every route between the two
        </Button>
      </div>
      <Beliefs arc={{ from, to, kind }} linked />
    </>
  )
}

function reading({ model, arc }: ArcProps): string {
  const { from, to, kind, shapes, interactsWith, parts } = arc
  const [{ estimate, standardized, decided, closeCall }] = parts
  const together = standardized < 0 ? 'move in opposite directions' : 'move together'
  if (kind === 'correlation')
    return model.arcs.some((other) => other.kind === 'cause' && (other.to === from || other.to === to))
      ? `${from} and ${to} ${together} beyond what their causes explain. Something unmeasured may drive both.`
      : `${from} and ${to} ${shapes.length > 0 ? 'vary together' : together} in these data. The model does not say why.`
  if (!decided && model.ref.kind !== 'drawn')
    return `${from} and ${to} are linked and ${together}. The numbers below take ${from} as the cause.`
  const hedge = closeCall || model.tentative ? 'If this arc is right, ' : ''
  const ways = [
    shapes.includes('curve') && 'is curved',
    shapes.includes('category') && 'differs by level',
    interactsWith.length > 0 && `depends on ${listed(interactsWith)}`,
  ].filter((way) => way !== false)
  const text =
    shapes.length > 0
      ? `the effect of ${from} on ${to} ${listed(ways)}, so it has no single slope. Its joint strength is ${fixed(jointStrength(arc, model.data.moments))} standard deviations.`
      : `${slopeText(model, arc, estimate)}, with its other causes held still.`
  return hedge ? hedge + text : opening(text)
}

function Doubts({ arc: { kind, parts } }: Pick<ArcProps, 'arc'>): ReactNode {
  const close = parts.find(({ closeCall }) => closeCall)
  const sentences = [
    kind === 'cause' &&
      !parts[0].decided &&
      'The data cannot tell its direction: a model with it reversed fits exactly as well.',
    close &&
      `It is a close call: a model that scores nearly as well lacks or reverses it${supportNote(close)}.`,
    parts.some(({ mayBeHidden }) => mayBeHidden) &&
      'Something unmeasured driving both would explain the data as well.',
    parts.some(({ required }) => required) &&
      (parts.some(({ definition }) => definition)
        ? 'It holds by the definition of a computed column, and is no finding.'
        : 'You required this arc.'),
  ].filter(Boolean)
  return sentences.length > 0 && <Callout>{sentences.join(' ')}</Callout>
}

function Numbers({ model, part }: Inspected & { part: FittedArc }): ReactElement {
  const moments = selectMoments(model.data.scoreMoments ?? model.data.moments, [part.from, part.to])
  const r = correlationOf(selectMoments(model.data.moments, moments.names))[1]
  const cause = part.kind === 'cause'
  return (
    <dl className="stats thirds arc-numbers">
      <Figure name={cause ? 'estimate' : 'covariance'} label={cause ? 'Estimate' : 'Covariance'}>
        {significant(part.estimate, 3)}
      </Figure>
      <Figure name="se" label="Standard error">
        {significant(part.se, 3)}
      </Figure>
      <Figure name="standardized" label="Standardised">
        {signed(part.standardized)}
      </Figure>
      <Figure name="interval" label="95% interval">
        {interval(part.lower, part.upper)}
      </Figure>
      <Figure name="p" label="p">
        {pValue(part.p)}
      </Figure>
      <Figure name="z" label="z">
        {fixed(part.z)}
      </Figure>
      <Figure name="actual" label="Correlation">
        {signed(r)}
      </Figure>
      <Stat label="ω" text={OMEGA_EXPLANATION}>
        {fixed(omegaOf(r, part.standardized, moments.n))}
      </Stat>
    </dl>
  )
}
