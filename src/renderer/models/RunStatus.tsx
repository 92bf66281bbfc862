import { BadgeCheck, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { create } from 'zustand'
import type { Notice } from '#shared/data/prepared.ts'
import type { Run } from '#shared/analysis/run.ts'
import { active } from '#shared/knowledge/knowledge.ts'
import { constraintsText } from '#shared/knowledge/sentence.ts'
import { proofText } from '#shared/present/summary.ts'
import type { SearchReport } from '#shared/search/report.ts'
import { counted } from '#shared/text.ts'
import { provenanceOf } from '../state/provenance.ts'
import { useStore } from '../state/store.ts'
import { useRun } from '../state/runs.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { Notices, Offers } from '../ui/Notices.tsx'
import { Flyout } from '../ui/overlays.tsx'

export function Proof({ search }: { search: SearchReport }): ReactElement {
  if (search.optimal)
    return (
      <Explain text={proofText(search)}>
        <Badge tone="accent">
          <BadgeCheck aria-hidden />
          Proven best
        </Badge>
      </Explain>
    )
  return (
    <Explain text="The best that the search met. A better model may exist.">
      <Badge tone={search.stopped ? 'warning' : 'plain'}>
        {search.stopped ? 'Stopped early' : 'Best found'}
      </Badge>
    </Explain>
  )
}

/** These change how a diagram is to be read. */
const PRESSING_TOPICS = ['failed-runs', 'conditional', 'runs']

const useDismissed = create<string[]>(() => [])

/** The notes that matter at once, one at a time until each is dismissed. All of them stay under `RunStatus`. */
export function PressingNote({ run }: { run: Run }): ReactNode {
  const dismissed = useDismissed()
  const { notices, clusters } = run.data
  // A warning that quotes an independence says that the data contradict it.
  const beliefs = active(run.request.data.knowledge, 'independent').map((belief) => constraintsText([belief]))
  const refuted = run.warnings.filter((warning) => beliefs.some((belief) => warning.includes(belief)))
  const pressing: Notice[] = [
    ...notices.filter(({ topic }) => PRESSING_TOPICS.includes(topic)),
    ...refuted.map((text) => ({ topic: 'refuted', text, offers: [] })),
    ...notices.filter(({ topic }) => topic === 'replicates' && clusters !== undefined),
  ]
  const [note, next] = pressing.filter(({ text }) => !dismissed.includes(text))
  if (!note) return null
  const dismiss = (): void => useDismissed.setState([...dismissed, note.text], true)
  return (
    <Callout tone={note.topic === 'replicates' ? 'info' : 'warning'}>
      <div className="row small pressing-note">
        <span className="grow">{note.text}</span>
        <Offers offers={note.offers} />
        {next ? (
          <Button small variant="quiet" onPress={dismiss}>
            Next note
          </Button>
        ) : (
          <IconButton small icon={X} label="Put this note away" onPress={dismiss} />
        )}
      </div>
    </Callout>
  )
}

/** Where the model is from, how far its run can be trusted, and what there is to say of its own data. */
export function RunStatus({ model: { ref, data } }: { model: ShownModel }): ReactElement {
  const { value: run } = useRun(ref.kind === 'drawn' ? undefined : ref.runId)
  const changed = useStore((state) => provenanceOf(state, ref)?.changed)
  // The diagram's tab has a banner for this.
  const bannered = useStore((state) => (state.view.tabs.models ?? 'diagram') === 'diagram')
  // An offer holds the whole of this model's settings, so it would undo any that were changed since.
  const notices = changed ? data.notices.map((notice) => ({ ...notice, offers: [] })) : data.notices
  const warnings = run?.warnings.filter((warning) => !notices.some(({ text }) => text === warning)) ?? []
  const count = warnings.length + notices.length
  return (
    <>
      <span className="muted small clip">
        {ref.kind === 'drawn' ? 'Your own model' : `Run ${ref.runId}`} · {counted(data.moments.n, 'row')}
      </span>
      {changed && !bannered && <Badge tone="warning">Out of date</Badge>}
      {run && <Proof search={run.search} />}
      {count > 0 && (
        <Flyout
          label={run ? 'Notes on this run' : 'Notes on these data'}
          button={
            <Button small icon={warnings.length > 0 ? TriangleAlert : Info}>
              {counted(count, 'note')}
            </Button>
          }
        >
          <div className="stack tight run-notes">
            {warnings.map((warning) => (
              <Callout key={warning} tone="warning">
                {warning}
              </Callout>
            ))}
            <Notices notices={notices} />
          </div>
        </Flyout>
      )}
    </>
  )
}
