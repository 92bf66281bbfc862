import type { DataSummary, Prepared } from '../data/prepared.ts'
import type { DataSettings } from '../data/columns/settings.ts'
import type { Fit } from '../fit/result.ts'
import type { Arc } from '../graph/model.ts'
import { type Response, responseOf, type ResponseRequest } from '../fit/response.ts'
import { collapseArcs } from '../equations/terms.ts'

/** The curved, interacting and categorical effects on the outcomes; without outcomes, such arcs. Each pair comes once. */
function shapedEffects(fit: Fit, data: DataSummary, outcomes: readonly string[]): ResponseRequest[] {
  const total = outcomes.length > 0
  const links: Arc[] = total
    ? fit.effects
        .filter(({ to }) => outcomes.includes(to))
        .map(({ from, to }) => ({ from, to, kind: 'cause' }))
    : fit.arcs.filter(({ kind }) => kind === 'cause')
  const shaped = collapseArcs(links, data.terms).filter(({ shapes }) => shapes.length > 0)
  const hasLevels = (variable: string): boolean =>
    data.domains?.some((domain) => domain.variable === variable && domain.levels) === true
  // A line for each level, along the variable that has a range, is easier to read than the reverse.
  const ordered = shaped.toSorted((one, other) => Number(hasLevels(one.from)) - Number(hasLevels(other.from)))
  const requests: ResponseRequest[] = []
  for (const { from, to, shapes, interactsWith } of ordered) {
    const unseen = interactsWith.filter(
      (by) => !requests.some((made) => made.to === to && made.from === by && made.by === from),
    )
    for (const by of unseen) requests.push({ from, to, by, total })
    if (unseen.length === 0 && (interactsWith.length === 0 || shapes.includes('curve')))
      requests.push({ from, to, total })
  }
  return requests
}

const MOST_RESPONSES = 12

/** The responses for `shapedEffects`, as the command line and the report give them. */
export function responsesOf(
  fit: Fit,
  { summary, rows }: Prepared,
  outcomes: readonly string[],
  settings: DataSettings,
): Response[] {
  if (!rows || !fit.converged || summary.terms.every(({ kind }) => kind === 'plain')) return []
  return shapedEffects(fit, summary, outcomes)
    .slice(0, MOST_RESPONSES)
    .map((request) => responseOf(fit, { summary, rows }, request, settings))
}
