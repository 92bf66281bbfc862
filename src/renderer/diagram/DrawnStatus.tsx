import type { ReactElement } from 'react'
import { type Breaches, brokenText } from '#shared/present/diagram/breaches.ts'
import { GLOSSARY } from '#shared/present/glossary.ts'
import { fitVerdict } from '#shared/present/summary.ts'
import { fixed } from '#shared/text.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Badge, Callout } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'

const TONES = { good: 'accent', fair: 'plain', untested: 'plain', poor: 'warning' } as const

/** The fit of a model that is being drawn, in view whatever the inspector shows, and the knowledge that it breaks. */
export function DrawnStatus({
  model: { fit, score },
  breaches,
}: {
  model: ShownModel
  breaches?: Breaches
}): ReactElement {
  const { grade, label, text } = fitVerdict(fit)
  const figures = [
    ['Score', GLOSSARY.score, fixed(score, 1)],
    ['χ²', GLOSSARY.chisq, fixed(fit.indices.chisq, 1)],
    ['df', GLOSSARY.df, fixed(fit.indices.df, 0)],
    ['RMSEA', GLOSSARY.rmsea, fixed(fit.indices.rmsea, 3)],
  ]
  return (
    <div className="drawn-status stack tight">
      <div className="row wrap small" role="status" aria-label="Fit of this model">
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
        <Callout tone="warning">This model breaks your knowledge: {brokenText(breaches)}.</Callout>
      )}
    </div>
  )
}
