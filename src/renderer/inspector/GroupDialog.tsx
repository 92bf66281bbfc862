import { type ReactElement, useMemo, useState } from 'react'
import { type GroupedFit, groupVerdict, MOST_GROUPS } from '#shared/analysis/groups.ts'
import { needsRows } from '#shared/data/prepared.ts'
import { fitVerdict } from '#shared/present/verdict.ts'
import { arcText } from '#shared/graph/model.ts'
import { counted, pValue, significant } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { Awaited, Head } from './parts.tsx'
import { type Inspected, useFitInput } from './subject.ts'

/** The model in each level of a column, side by side, with tests of whether its coefficients differ. */
export function GroupDialog({ model, onClose }: Inspected & { onClose(): void }): ReactElement {
  const subject = useFitInput(model)
  const [column, setColumn] = useState<string>()
  const columns = useTask('groupColumns', model.dataRef)
  const task = useTask('groupFits', column === undefined ? undefined : { ...subject, column })
  return (
    <Dialog wide title="Fit by group" footer={<Button onPress={onClose}>Close</Button>} onClose={onClose}>
      <Awaited task={columns} label="Finding columns">
        {(choices) =>
          choices.length > 0 ? (
            <div className="group-column">
              <Select label="Group by" value={column} choices={choices} onChange={setColumn} />
            </div>
          ) : (
            <p className="muted">
              {model.data.hasRows
                ? `No column has from 2 to ${MOST_GROUPS} values to group by.`
                : needsRows('Fitting by group')}
            </p>
          )
        }
      </Awaited>
      <div className="scroll">
        <Awaited task={task} label="Fitting each group">
          {(grouped) => <Groups model={model} grouped={grouped} />}
        </Awaited>
      </div>
    </Dialog>
  )
}

function Groups({ model, grouped }: Inspected & { grouped: GroupedFit }): ReactElement {
  const { column, groups, arcs, notes } = grouped
  const diagrams = useMemo(() => {
    const marks = new Map(model.arcs.map((arc) => [arcText(arc), arc]))
    return groups.map(({ model: own, fit, data }) => ({
      variables: own.variables,
      arcs: own.arcs.map((arc) => marks.get(arcText(arc)) ?? arc),
      fit,
      data,
      knowledge: model.dataRef.knowledge,
      drawn: model.ref.kind === 'drawn',
    }))
  }, [groups, model])
  return (
    <>
      <p>{groupVerdict(grouped)}</p>
      {notes.length > 0 && <Callout>{notes.join(' ')}</Callout>}
      <div className="group-diagrams">
        {groups.map(({ level, fit }, at) => (
          <figure key={level} className="card">
            <figcaption className="row">
              <strong className="grow clip">
                {column} = {level}
              </strong>
              <span className="muted small">{counted(fit.n, 'row')}</span>
              <Badge>{fitVerdict(fit).label}</Badge>
            </figcaption>
            <Diagram
              model={diagrams[at]}
              layoutOf={diagrams[0]}
              passive
              label={`Path diagram where ${column} is ${level}`}
            />
          </figure>
        ))}
      </div>
      <table className="table">
        <caption className="muted small">Coefficients on each variable’s scale, ± one standard error</caption>
        <thead>
          <tr>
            <th scope="col">Arc</th>
            {groups.map(({ level }) => (
              <th key={level} scope="col" className="number">
                {level}
              </th>
            ))}
            <Head name="groupTest">p</Head>
            <Head name="adjustedP">Adjusted p</Head>
          </tr>
        </thead>
        <tbody>
          {arcs.map((arc, row) => (
            <tr key={row}>
              <th scope="row">
                {arcText(arc)}
                {arc.level !== undefined && `=${arc.level}`}{' '}
                {arc.test && arc.test.adjustedP < 0.05 && <Badge tone="warning">Differs</Badge>}
              </th>
              {arc.estimates.map((each, at) => (
                <td key={groups[at].level} className="number">
                  {significant(each?.estimate, 3)}{' '}
                  {each?.se && <span className="muted small">± {significant(each.se, 2)}</span>}
                </td>
              ))}
              <td className="number">{pValue(arc.test?.p)}</td>
              <td className="number">{pValue(arc.test?.adjustedP)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  )
}
