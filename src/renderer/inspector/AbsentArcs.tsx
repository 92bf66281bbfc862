import type { ReactElement } from 'react'
import type { AbsentArc } from '#shared/analysis/checks/absent.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { shapesText } from '#shared/present/equation-text.ts'
import { fixed, interval, pValue, signed, significant } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { ApplyButton } from './ApplyButton.tsx'
import { Awaited, Finding, ShortList } from './parts.tsx'
import { type Inspected, useFitInput } from './subject.ts'

/** An absent arc is not a zero: the estimate that each allowed cause would have. */
export function AbsentArcs({ model, into }: Inspected & { into: string[] }): ReactElement {
  const subject = useFitInput(model)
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

function AbsentRow({
  model,
  absent: { from, to, arc: fit, coefficients },
}: Inspected & { absent: AbsentArc }): ReactElement {
  const arc: Arc = { from, to, kind: 'cause' }
  const line = fit.shapes.length === 0 ? coefficients.at(0) : undefined
  return (
    <Finding title={arcText(arc)} action={<ApplyButton model={model} arc={arc} change="add" />}>
      {line
        ? `${significant(line.estimate, 3)} (${interval(line.lower, line.upper)}), ${signed(line.standardized)} SD`
        : `${shapesText(fit)}: joint strength ${fixed(fit.strength)}, p ${pValue(fit.p)}`}
    </Finding>
  )
}
