import type { ReactElement } from 'react'
import { type Breaches, breachText } from '#shared/present/diagram/breaches.ts'
import { GLOSSARY } from '#shared/present/glossary.ts'
import { fitVerdict } from '#shared/present/verdict.ts'
import { fixed, pValue } from '#shared/text.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Badge, Callout } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'

const TONES = { good: 'accent', fair: 'plain', untested: 'plain', poor: 'warning' } as const

/** The fit of a model that is being drawn, in view whatever the inspector shows, and the knowledge that it breaks. */
export function DrawnStatus({
  model: { fit, score },
  breaches,
  fitting,
}: {
  model: ShownModel
  breaches?: Breaches
  fitting: boolean
}): ReactElement {
  const { grade, label, text } = fitVerdict(fit)
  const { shipley, chisq, df, pvalue, rmsea } = fit.indices
  const figures = [
    ['Score', GLOSSARY.score, fixed(score, 1)],
    shipley ? ['Fisher’s C', GLOSSARY.fisherC, fixed(chisq, 1)] : ['χ²', GLOSSARY.chisq, fixed(chisq, 1)],
    ['df', shipley ? GLOSSARY.fisherDf : GLOSSARY.df, fixed(df, 0)],
    shipley ? ['p', GLOSSARY.pvalue, pValue(pvalue)] : ['RMSEA', GLOSSARY.rmsea, fixed(rmsea, 3)],
  ]
  return (
    <div className="drawn-status stack tight">
      <div
        className="row wrap small awaited"
        aria-busy={fitting}
        role="status"
        aria-label="Fit of this model"
      >
        <Explain text={text}>
          <Badge tone={TONES[grade]}>{label}</Badge>
        </Explain>
        {figures.map(([name, meaning, value]) => (
          <span key={name}>
            <span className="muted">
              <Explain text={meaning}>{name}</Explain>
            </span>{' '}
            {value}
          </span>
        ))}
      </div>
      {breaches && breaches.broken.length > 0 && (
        <Callout tone="warning">{breachText(breaches.broken)}</Callout>
      )}
    </div>
  )
}
