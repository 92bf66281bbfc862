import type { ReactElement } from 'react'
import { hasPartialPlot } from '#shared/analysis/checks/plots.ts'
import { correlationOf, selectMoments } from '#shared/data/columns/moments.ts'
import { type ArcFit, type Coefficient, coefficientsOfArc } from '#shared/fit/result.ts'
import { arcText, type MarkedArc } from '#shared/graph/model.ts'
import { arcDoubts, arcReading } from '#shared/present/arc-text.ts'
import { coefficientsTable } from '#shared/present/tables/coefficients.ts'
import { OMEGA_EXPLANATION, omegaOf } from '#shared/search/papers/fbd/omega.ts'
import { fixed, interval, pValue, signed, significant } from '#shared/text.ts'
import { ArcShapeChoice } from '../equations/ModelEquation.tsx'
import { select } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Section } from '../ui/content.tsx'
import { Stat } from '../ui/Explain.tsx'
import { Beliefs } from './pairs.tsx'
import { Figure, Fold } from './parts.tsx'
import { PartialPlot } from './plots.tsx'
import { ArcResponse } from './ResponsePlot.tsx'
import type { Inspected } from './subject.ts'
import { BRIEF_COLUMNS, TableOf } from './TableOf.tsx'
import { LinkChances } from './LinkChances.tsx'
import { amongSettings } from '#shared/present/drivers.ts'
import { AFTER_SEARCH } from '#shared/present/glossary.ts'

export function ArcPanel({ model, arc }: Inspected & { arc: MarkedArc & ArcFit }): ReactElement {
  const { from, to, kind } = arc
  const doubts = arcDoubts(arc)
  const coefficients = coefficientsOfArc(model.fit, arc)
  const single = arc.shapes.length === 0 && coefficients.length === 1 && !coefficients[0].aliased
  const curved = kind === 'cause' && model.data.hasRows
  const partial = hasPartialPlot(model.fit, arc) && <PartialPlot model={model} arc={arc} />
  return (
    <>
      <p>{arcReading(model, arc)}</p>
      {doubts.length > 0 && <Callout>{doubts.join(' ')}</Callout>}
      {!arc.required && !amongSettings(model)(arc) && <LinkChances model={model} pair={arc} />}
      {curved && <ArcResponse model={model} arc={arc} />}
      {single ? (
        <Numbers model={model} coefficient={coefficients[0]} />
      ) : (
        <dl className="stats thirds">
          <Figure name="strength" label="Joint strength">
            {fixed(Math.abs(arc.strength))}
          </Figure>
          <Figure name="p" label="p">
            {pValue(arc.p)}
          </Figure>
        </dl>
      )}
      {!model.drawn && <p className="muted small">{AFTER_SEARCH}</p>}
      {kind === 'cause' && <ArcShapeChoice {...{ model, from, to }} />}
      {partial && !curved && <Section title="The evidence">{partial}</Section>}
      {(!single || (partial && curved)) && (
        <div>
          {!single && (
            <Fold title="Term by term">
              <TableOf
                table={coefficientsTable(model, (other) => arcText(other) === arcText(arc))}
                columns={BRIEF_COLUMNS}
              />
            </Fold>
          )}
          {partial && curved && <Fold title="Partial regression">{partial}</Fold>}
        </div>
      )}
      <div>
        <Button small onPress={() => select({ kind: 'pair', from, to })}>
          Every route between the two
        </Button>
      </div>
      <Beliefs arc={{ from, to, kind }} linked />
    </>
  )
}

function Numbers({ model: { data }, coefficient }: Inspected & { coefficient: Coefficient }): ReactElement {
  const { from, to, kind, of = [from], estimate, se, standardized, lower, upper, p, z, df } = coefficient
  const r = correlationOf(selectMoments(data.moments, [of[0], of[1] ?? to]))[1]
  const cause = kind === 'cause'
  return (
    <dl className="stats thirds arc-numbers">
      <Figure name={cause ? 'estimate' : 'covariance'} label={cause ? 'Estimate' : 'Covariance'}>
        {significant(estimate, 3)}
      </Figure>
      <Figure name="se" label="Standard error">
        {significant(se, 3)}
      </Figure>
      <Figure name="standardized" label="Standardised">
        {signed(standardized)}
      </Figure>
      <Figure name="interval" label="95% interval">
        {interval(lower, upper)}
      </Figure>
      <Figure name="p" label="p">
        {pValue(p)}
      </Figure>
      <Figure name="z" label={df === undefined ? 'z' : 't'}>
        {fixed(z)}
      </Figure>
      <Figure name="actual" label="Correlation">
        {signed(r)}
      </Figure>
      <Stat label="ω" text={OMEGA_EXPLANATION}>
        {fixed(omegaOf(r, standardized, data.moments.n))}
      </Stat>
    </dl>
  )
}
