import { type ReactElement, useMemo } from 'react'
import { PATH_KINDS, pathText, type WrightPaths } from '#shared/fit/wright.ts'
import { STRAIGHTENED } from '#shared/present/glossary.ts'
import { arcText } from '#shared/graph/model.ts'
import { counted, fixed, signed } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Callout } from '../ui/content.tsx'
import { Awaited, Figure, Finding, ShortList } from './parts.tsx'
import { type Inspected, type Pair, useFitInput } from './subject.ts'

/** The correlation of two variables, taken apart by Wright's rules. */
export function PairPaths({ model, pair: { from, to } }: Inspected & { pair: Pair }): ReactElement {
  const subject = useFitInput(model)
  const input = useMemo(() => ({ ...subject, from, to }), [subject, from, to])
  const undecided = new Set(
    model.arcs.filter(({ kind, decided }) => kind === 'cause' && !decided).map(arcText),
  )
  return (
    <Awaited task={useTask('pairPaths', input)} label="Tracing paths">
      {(paths) => (
        <>
          <PathList {...paths} />
          {paths.straightened && <p className="muted small">{STRAIGHTENED}</p>}
          {paths.paths.some(({ arcs }) => arcs.some((arc) => undecided.has(arcText(arc)))) && (
            <Callout>
              Some of these paths use an arc whose direction is undecided. Their sum would stay the same if it
              were reversed, but not the split into causal and non-causal.
            </Callout>
          )}
        </>
      )}
    </Awaited>
  )
}

function PathList({ paths, sums, remainder, predicted, actual }: WrightPaths): ReactElement {
  return (
    <>
      <dl className="stats thirds">
        <Figure name="direct" label="Direct">
          {signed(sums.direct, 3)}
        </Figure>
        <Figure name="indirect" label="Indirect">
          {signed(sums.indirect, 3)}
        </Figure>
        <Figure name="nonCausal" label="Non-causal">
          {signed(sums.nonCausal, 3)}
        </Figure>
        <Figure name="predicted" label="Predicted r">
          {signed(predicted, 3)}
        </Figure>
        <Figure name="actual" label="Actual r">
          {signed(actual, 3)}
        </Figure>
        <Figure name="correlationError" label="Error">
          {signed(actual - predicted, 3)}
        </Figure>
      </dl>
      {paths.length === 0 ? (
        <p className="muted">No legal path joins the two, so the model holds them uncorrelated.</p>
      ) : (
        <div className="stack tight">
          <p className="muted small">
            Each path adds the product of its weights. Point at one to see it in the diagram.
          </p>
          <ShortList label="Paths" items={paths} first={8}>
            {(path) => (
              <Finding
                key={pathText(path)}
                title={pathText(path)}
                value={signed(path.product, 3)}
                arcs={path.arcs}
              >
                <span className="grow">{path.arcs.map(({ weight }) => fixed(weight)).join(' × ')}</span>
                <span>{PATH_KINDS[path.kind]}</span>
              </Finding>
            )}
          </ShortList>
          {remainder.count > 0 && (
            <p className="muted small">
              {counted(remainder.count, 'weaker path')} add {signed(remainder.direct + remainder.indirect, 3)}{' '}
              causal and {signed(remainder.nonCausal, 3)} non-causal.
            </p>
          )}
        </div>
      )}
    </>
  )
}
