import { Dices } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import {
  type LinkStability,
  type Stability as Result,
  STABILITY,
  STABILITY_SAMPLES,
  stabilityOf,
} from '#shared/analysis/checks/stability.ts'
import { needsRows } from '#shared/data/prepared.ts'
import { markedArcText } from '#shared/graph/changes.ts'
import { type Arc, pairKey } from '#shared/graph/model.ts'
import { counted, percent, whole } from '#shared/text.ts'
import { useAskedTask } from '../state/asked-tasks.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { Finding, ShortList, Stoppable, Term } from './parts.tsx'
import type { Inspected } from './subject.ts'

/** Links that the model lacks are listed if they come back this often. */
const RIVAL = 0.2

/** How often each arc, and each direction, comes back when the search is rerun on resampled data. */
export function Stability({ model }: Inspected): ReactElement {
  const { ref, dataRef } = model
  const options = useStore(
    ({ runs, view }) =>
      runs.find(({ id }) => ref.kind !== 'drawn' && id === ref.runId)?.request.options ?? view.options,
  )
  const input = useMemo(
    () => ({ data: dataRef, options, samples: STABILITY_SAMPLES.usual }),
    [dataRef, options],
  )
  const { value: result, error, pending, progress, start, stop } = useAskedTask('stability', input)
  if (!model.data.hasRows) return <p className="muted small">{needsRows(STABILITY)}</p>
  if (pending) return <Stoppable label="Searching resamples" done={progress} onStop={stop} />
  return (
    <>
      {error && <Callout tone="error">{error}</Callout>}
      {result && result.samples > 0 ? (
        <Shares model={model} result={result} />
      ) : (
        <p className="muted small">
          Other runs of the same experiment might have given another diagram. Searching resampled data shows
          how often each arc comes back.
        </p>
      )}
      {result?.samples !== STABILITY_SAMPLES.usual && (
        <div>
          <Button small icon={Dices} onPress={start}>
            Search {STABILITY_SAMPLES.usual} resamples
          </Button>
        </div>
      )}
    </>
  )
}

function Shares({ model, result }: Inspected & { result: Result }): ReactElement {
  const own = model.arcs
  const present = new Set(own.map(({ from, to }) => pairKey(from, to)))
  const rivals = result.links.filter(
    ({ from, to, linked }) => linked >= RIVAL && !present.has(pairKey(from, to)),
  )
  const rows = own
    .map((arc) => ({
      title: markedArcText(arc),
      kind: arc.kind,
      link: stabilityOf(result, arc.from, arc.to),
    }))
    .sort((one, other) => one.link.linked - other.link.linked)
  return (
    <>
      <p className="muted small">
        <Term name="stability">How often the pair was linked</Term> in the best model of{' '}
        {counted(result.samples, 'resample')} of the {result.unit}s, least often first.
        {result.failed > 0 && ` In ${whole(result.failed)}, no model honoured the knowledge.`}
      </p>
      <ShortList label="Stability of the arcs" items={rows} first={8}>
        {(row) => <Share key={row.title} {...row} />}
      </ShortList>
      {rivals.length > 0 && (
        <>
          <h4 className="muted small">Often found, but not in this model</h4>
          <ShortList label="Links that this model lacks" items={rivals}>
            {(link) => (
              <Share key={pairKey(link.from, link.to)} title={`${link.from} – ${link.to}`} link={link} />
            )}
          </ShortList>
        </>
      )}
    </>
  )
}

function Share({
  title,
  kind,
  link,
}: {
  title: string
  kind?: Arc['kind']
  link: LinkStability
}): ReactElement {
  const { from, to } = link
  const arcs = useMemo(() => kind && [{ from, to, kind }], [from, to, kind])
  const ways = [
    ['→', link.forward],
    ['←', link.backward],
    ['undecided', link.undecided],
    ['↔', link.correlation],
  ] as const
  return (
    <Finding title={title} value={percent(link.linked)} arcs={arcs}>
      <span className="share" aria-hidden>
        <span style={{ width: percent(link.linked) }} />
      </span>
      <span className="finding-note">
        {ways.flatMap(([way, share]) => (share > 0 ? `${way} ${percent(share)}` : [])).join(', ')}
      </span>
    </Finding>
  )
}
