import { type ReactElement, useMemo } from 'react'
import type { Advice } from '#shared/analysis/answers/choose/best.ts'
import type { Trust as Trusted } from '#shared/analysis/answers/forecast.ts'
import { bestNotes, bestSentence, trustSentence } from '#shared/present/answers/advice-text.ts'
import { agreementPlot, FRONT_NOTE, frontPlot } from '#shared/present/answers/plots.ts'
import { bestRunsTable, tradeOffsTable } from '#shared/present/answers/tables.ts'
import { Awaited, Fold } from '../inspector/parts.tsx'
import type { TaskState } from '../state/tasks.ts'
import { Badge } from '../ui/content.tsx'
import { MeansChart } from '../ui/MeansChart.tsx'
import { Answer, Sentences, WideTable } from './parts.tsx'
import type { OutcomeEffects } from '#shared/analysis/answers/effects/index.ts'

export function WhatToSet({
  task,
  effects,
}: {
  task: TaskState<'advice'>
  effects: OutcomeEffects[]
}): ReactElement {
  return (
    <Answer topic="best">
      <Awaited task={task} label="Looking for the best configuration">
        {({ advice }) => <Best advice={advice} effects={effects} />}
      </Awaited>
    </Answer>
  )
}

function Best({ advice, effects }: { advice: Advice; effects: OutcomeEffects[] }): ReactElement {
  const front = useMemo(() => frontPlot(advice), [advice])
  return (
    <>
      <Sentences sentences={[bestSentence(advice), ...bestNotes(advice, effects)]} />
      {front && (
        <figure className="card stack tight answer-front">
          <MeansChart plot={front} />
          <figcaption className="muted small">{FRONT_NOTE}</figcaption>
        </figure>
      )}
      <WideTable table={bestRunsTable(advice)} />
      {advice.tradeOffs.length > 1 && (
        <Fold title="The trade-offs" note={`${advice.tradeOffs.length} configurations`}>
          <WideTable table={tradeOffsTable(advice)} />
        </Fold>
      )}
    </>
  )
}

export function Trust({ task }: { task: TaskState<'advice'> }): ReactElement {
  return (
    <Answer topic="trust">
      <Awaited task={task} label="Predicting held-out runs">
        {({ advice }) => (
          <div className="answer-cards">
            {advice.trust.map((trust) => (
              <TrustCard key={trust.outcome} trust={trust} />
            ))}
          </div>
        )}
      </Awaited>
    </Answer>
  )
}

function TrustCard({ trust }: { trust: Trusted }): ReactElement {
  const plot = useMemo(() => agreementPlot(trust), [trust])
  return (
    <figure className="card stack tight">
      <div className="row">
        <h3 className="grow clip">{trust.label}</h3>
        {!trust.trusted && <Badge tone="warning">no better than the mean</Badge>}
      </div>
      <MeansChart plot={plot} />
      <figcaption>{trustSentence(trust)}</figcaption>
    </figure>
  )
}
