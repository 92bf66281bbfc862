import { type ReactElement, type ReactNode, useMemo } from 'react'
import { checksUnasked } from '#shared/analysis/checks/notices.ts'
import { AFTER_SEARCH } from '#shared/present/glossary.ts'
import { doubts, findings, modelWarnings, rowsText, wildText } from '#shared/present/summary.ts'
import { fitVerdict, type Verdict } from '#shared/present/verdict.ts'
import { counted } from '#shared/text.ts'
import { openTab } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout, Section } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { Drivers } from './Drivers.tsx'
import { type Inspected, useFitInput } from './subject.ts'

const TONES = { good: 'accent', fair: 'warning', poor: 'error', untested: 'plain' } as const satisfies Record<
  Verdict['grade'],
  string
>

export function Summary({ model }: Inspected): ReactElement {
  const { fit, outcomes } = model
  const verdict = fitVerdict(fit)
  const wild = wildText(model.data)
  const [said, open] = useMemo(() => [findings(model), doubts(model)], [model])
  return (
    <>
      <div className="stack tight">
        <div className="row wrap">
          <Explain text={verdict.text}>
            <Badge tone={TONES[verdict.grade]}>{verdict.label}</Badge>
          </Explain>
          <span className="muted small">{rowsText(fit)}</span>
        </div>
        {fit.converged && <p>{said.join(' ')}</p>}
        {fit.equations.some(({ surface }) => surface?.passes === false) && <p>{verdict.text}</p>}
      </div>
      {modelWarnings(model).map((warning) => (
        <Callout key={warning} tone={fit.converged ? 'info' : 'error'}>
          {warning}
        </Callout>
      ))}
      {wild && (
        <Callout
          actions={
            <Button small onPress={() => openTab('inspector', 'checks')}>
              See the wild runs
            </Button>
          }
        >
          {wild}
        </Callout>
      )}
      {fit.converged && outcomes.map((outcome) => <Drivers key={outcome} model={model} target={outcome} />)}
      {open.length > 0 && (
        <Section title="What is still open">
          <ul className="doubts">
            {open.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </Section>
      )}
      <Pointer model={model} poor={verdict.grade === 'poor'} />
      {!model.drawn && !fit.effects.some(({ interval }) => interval) && fit.effects.length > 0 && (
        <p className="muted small">{AFTER_SEARCH}</p>
      )}
    </>
  )
}

/** Sends the user to the checks when the fit or the rows give a reason. */
function Pointer({ model, poor }: Inspected & { poor: boolean }): ReactNode {
  const subject = useFitInput(model)
  const quick = checksUnasked(model)
  const { value: notices = [] } = useTask('rowChecks', quick ? subject : undefined)
  if (notices.length === 0 && !poor) return null
  const more = notices.length > 1 ? ` The checks found ${counted(notices.length - 1, 'more thing')}.` : ''
  return (
    <Callout
      tone="warning"
      actions={
        <Button small onPress={() => openTab('inspector', 'checks')}>
          See the checks
        </Button>
      }
    >
      {notices.length > 0
        ? notices[0].text + more
        : 'The model misses something in the data. The checks say where.'}
    </Callout>
  )
}
