import type { ReactElement } from 'react'
import type { AbsentArc } from '#shared/analysis/checks/absent.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { interval, signed, significant } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { ApplyButton } from './ApplyButton.tsx'
import { Awaited, Finding, ShortList } from './parts.tsx'
import { type Inspected, useSubject } from './subject.ts'

/** An absent arc is not a zero: the estimate that each allowed cause would have. */
export function AbsentArcs({ model, into }: Inspected & { into: string[] }): ReactElement {
  const subject = useSubject(model)
  return (
    <Awaited task={useTask('absentCauses', { ...subject, into })} label="Trying each absent cause">
      {(absent) =>
        absent.length === 0 ? (
          <p className="muted">Every cause that the knowledge allows is already in the model.</p>
        ) : (
          <>
            <p className="muted small">
              An absent arc is not a zero. Each has the estimate and 95% interval that it would have if it
              alone were added.
            </p>
            <ShortList label="Absent causes" items={absent}>
              {(arc) => <AbsentRow key={JSON.stringify([arc.from, arc.to])} model={model} absent={arc} />}
            </ShortList>
          </>
        )
      }
    </Awaited>
  )
}

function AbsentRow({ model, absent: { from, to, parts } }: Inspected & { absent: AbsentArc }): ReactElement {
  const arc: Arc = { from, to, kind: 'cause' }
  return (
    <Finding title={arcText(arc)} action={<ApplyButton model={model} arc={arc} change="add" />}>
      <span className="grow">
        {parts.map((part) => (
          <span key={part.from} className="line">
            {part.from !== from && `${part.from}: `}
            {significant(part.estimate, 3)} ({interval(part.lower, part.upper)}), {signed(part.standardized)}{' '}
            SD
          </span>
        ))}
      </span>
    </Finding>
  )
}
