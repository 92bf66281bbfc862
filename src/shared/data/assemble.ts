import { type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { variableRules } from '../knowledge/rules.ts'
import { estimateMoments } from './estimate.ts'
import { type Evidence, weighEvidence } from './evidence.ts'
import type { Frame, FrameColumn } from './columns/frame.ts'
import { memo } from '../memo.ts'
import type { Domain, Prepared } from './prepared.ts'
import { profileOf } from './columns/profile.ts'
import { hasMissing } from './columns/rows.ts'
import type { DataSettings } from './columns/settings.ts'
import type { TermColumn } from '../equations/term-columns.ts'

/** Those that the knowledge says were set, or leaves no possible cause. */
export function setVariables(columns: readonly FrameColumn[], knowledge: Knowledge): FrameColumn[] {
  const outcomes = new Set(outcomesOf(knowledge))
  if (knowledge.every(({ kind }) => kind === 'outcome')) return []
  const { exogenous } = variableRules(
    knowledge,
    columns.map(({ name }) => name),
  )
  return columns.filter(({ name }, index) => exogenous[index] && !outcomes.has(name))
}

/** The variables whose values nature chose, given the others: not set, not a category, and not a mere definition. */
export function responsesOf(used: readonly FrameColumn[], set: readonly FrameColumn[]): FrameColumn[] {
  const inUse = new Set(used.map(({ column }) => column))
  const isSet = new Set(set.map(({ name }) => name))
  const defined = ({ sources }: FrameColumn): boolean =>
    sources?.every((source) => inUse.has(source)) === true
  return used.filter((column) => !isSet.has(column.name) && column.kind !== 'category' && !defined(column))
}

const weighed = memo<Frame, Evidence>(4)

/** The summary and rows of the given terms. `set` may hold variables that are not among them. */
export function assemble(
  frame: Frame,
  used: readonly FrameColumn[],
  terms: readonly TermColumn[],
  set: readonly FrameColumn[],
  settings: DataSettings,
): Prepared {
  const moments = estimateMoments(frame, terms)
  const columns = terms.map(({ values }) => values)
  const indicesOf = (variables: readonly FrameColumn[]): number[] => {
    const names = new Set(variables.map(({ name }) => name))
    return terms.flatMap(({ term }, index) => (names.has(term.of[0]) ? [index] : []))
  }
  const measured = responsesOf(used, set)
  const data = {
    terms: terms.map(({ term }) => term),
    columns,
    moments,
    set: indicesOf(set),
    measured: indicesOf(measured),
  }
  const key = [moments.names, set.map(({ name }) => name), settings]
  const { units, scoreMoments, notices } = weighed(frame, key, () =>
    weighEvidence(frame, { set, measured }, data, settings),
  )
  return {
    summary: {
      variables: used.map(({ name }) => name),
      terms: data.terms,
      moments,
      ...(scoreMoments && { scoreMoments }),
      domains: used.map(domainOf),
      hasRows: true,
      incomplete: columns.some(hasMissing),
      ...(units && { clusters: units.count }),
      implied: [],
      notices,
    },
    rows: { columns, sourceRows: frame.sourceRows, ...(units && { clusters: units.groups }) },
  }
}

function domainOf({ name, values, levels }: FrameColumn): Domain {
  const { min, max } = profileOf(values)
  return { variable: name, min, max, ...(levels && { levels }) }
}
