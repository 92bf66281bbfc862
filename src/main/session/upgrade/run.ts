/**
 * Reads the runs of formats 1 and 2 in today's form. A stored run is never rewritten: it is upgraded each time that
 * it is read, so a reader that may not write gets the same as a writer.
 */
import type { RunHeader } from '#shared/analysis/run.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import type { Source } from '#shared/data/source/source.ts'
import type { Explored } from '#shared/search/explored.ts'
import { byName } from '#shared/text.ts'
import { Pace } from '../validate.ts'
import { collapsed, upgradeModel } from './model.ts'
import { storedModelSchema, storedResultSchema } from './stored.ts'
import { upgradeSummary } from './summary.ts'
import { upgradeStart } from './workspace.ts'

/** Such a run was classic path analysis of the table as it is laid out, and its later analyses must be too. */
export function upgradeHeader(header: RunHeader, sourceOf: (id: string) => Source): RunHeader {
  const { data, options } = header.request
  const settings = { ...data.settings, linear: true, tidy: false }
  return {
    ...header,
    request: { data: { ...data, settings }, options: upgradeStart(options, data, sourceOf) },
  }
}

/** The result is still to be checked, as any other that is read. */
export async function upgradeResult(value: unknown, settings: DataSettings): Promise<unknown> {
  const stored = storedResultSchema.parse(value)
  const upgraded = upgradeSummary(stored.data, settings)
  const pace = new Pace()
  const models = []
  for (const model of stored.models) {
    if (pace.due) await pace.pause()
    models.push(upgradeModel(storedModelSchema.parse(model), upgraded))
  }
  return { ...stored, data: upgraded.data, models }
}

/** Each explored model over variables, with the score that it had over terms. `result` is its run's, as stored. */
export async function upgradeExplored(
  explored: Explored,
  result: unknown,
  settings: DataSettings,
): Promise<Explored> {
  const upgraded = upgradeSummary(storedResultSchema.parse(result).data, settings)
  if ([...upgraded.terms.values()].every(({ kind }) => kind === 'line')) return explored
  const { names, scores, starts, arcs } = explored
  const variables = upgraded.data.variables.toSorted(byName)
  const known = new Map<number, number[]>()
  const codesOf = (code: number): number[] => {
    const pair = code < 0 ? ~code : code
    const [from, to] = [names[Math.floor(pair / names.length)], names[pair % names.length]]
    const codes = collapsed([{ from, to, kind: code < 0 ? 'correlation' : 'cause' }], upgraded).map((arc) => {
      const [one, other] = [variables.indexOf(arc.from), variables.indexOf(arc.to)]
      if (code >= 0) return one * variables.length + other
      return ~(Math.min(one, other) * variables.length + Math.max(one, other))
    })
    known.set(code, codes)
    return codes
  }
  const pace = new Pace()
  const [ends, kept]: number[][] = [[0], []]
  for (let row = 0; row < scores.length; row++) {
    const own = new Set<number>()
    for (const code of arcs.subarray(starts[row], starts[row + 1]))
      for (const each of known.get(code) ?? codesOf(code)) own.add(each)
    for (const code of own) kept.push(code)
    ends.push(kept.length)
    if (pace.due) await pace.pause()
  }
  return { ...explored, names: variables, starts: Int32Array.from(ends), arcs: Int32Array.from(kept) }
}
