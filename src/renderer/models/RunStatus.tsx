import { BadgeCheck, Info } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Run, SearchReport } from '#shared/search/run.ts'
import { counted } from '#shared/text.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { Notices } from '../ui/Notices.tsx'
import { Flyout } from '../ui/overlays.tsx'

export function Proof({ search }: { search: SearchReport }): ReactElement {
  if (search.optimal)
    return (
      <Explain text="No model with cause arcs scores better under this knowledge.">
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

/** How far the run can be trusted, and what it has to say of the data. */
export function RunStatus({ run }: { run: Run }): ReactElement {
  const { notices } = run.data
  const warnings = run.warnings.filter((warning) => !notices.some(({ text }) => text === warning))
  const count = warnings.length + notices.length
  return (
    <>
      <span className="muted small clip">
        Run {run.id} · {counted(run.data.moments.n, 'row')}
      </span>
      <Proof search={run.search} />
      {count > 0 && (
        <Flyout
          label="Notes on this run"
          button={
            <Button small icon={Info}>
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
