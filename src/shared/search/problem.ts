import { regress } from '../numeric/flat.ts'
import type { DataSummary } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import { refuseConflicts } from '../knowledge/conflicts.ts'
import { active, type Knowledge } from '../knowledge/knowledge.ts'
import { requiredGraph } from '../knowledge/rules.ts'
import { constraintsText } from '../knowledge/sentence.ts'
import type { Graph } from '../graph/graph.ts'
import { counted, fixed } from '../text.ts'
import { chooseCorrelations } from './exogenous.ts'
import { type Setting, settingOf } from './setting.ts'

/** All that a search sees, as plain data that can be sent to a thread. */
export interface Problem extends Setting {
  /** Added to the sum of n ln(standardised residual variance) + charges over variables that are not exogenous, gives the score. */
  baseScore: number
  /** No equation may hold more causes. */
  maxParents: number
  exogenous: Uint8Array
  /** The terms that must be causes wherever each term is one. Empty for a plain variable. */
  needs: number[][]
  mayCause: Uint8Array
  /** Pairs whose residuals a search may correlate. */
  mayCorrelate: Uint8Array
  /** In every model: required arcs, and the correlation arcs chosen among exogenous variables. */
  fixed: Graph
  knowledge: Knowledge
  data: DataSummary
  warnings: string[]
}

/** Refuses knowledge that conflicts. */
export function buildProblem(
  data: DataSummary,
  knowledge: Knowledge,
  options: { penalty?: number } = {},
): Problem {
  if (data.terms.length === 0) throw new InputError('No column is in use. Choose at least one to search.')
  refuseConflicts([...knowledge, ...data.implied], data.variables)
  const setting = settingOf(data, knowledge, options)
  const { size, rules } = setting
  const { exogenous, needs, mayCause } = rules
  refuseUnreachableRSquared(setting)
  const { graph, score } = chooseCorrelations(setting, requiredGraph(rules))
  const mayCorrelate = rules.mayCorrelate.slice()
  for (let term = 0; term < size; term++)
    if (exogenous[term]) mayCorrelate.fill(0, term * size, (term + 1) * size)
  const maxParents = parentBound(setting, graph)
  return {
    ...setting,
    baseScore: setting.emptyScore + score,
    maxParents,
    exogenous,
    needs,
    mayCause,
    mayCorrelate,
    fixed: graph,
    knowledge,
    data,
    warnings: size < setting.n ? [] : [wideDataText(setting, data, maxParents)],
  }
}

/**
 * With no more rows than terms, enough causes fit anything. The best of p chance candidates gains about 2 ln p
 * of the n that there is to gain, which gives the bound.
 */
function parentBound({ size, n, rules }: Setting, required: Graph): number {
  if (size < n) return size - 1
  const blocks = rules.needs.map((needed) => needed.length + 1).filter((terms) => terms < n - 2)
  const bound = Math.min(n - 2, Math.max(2, Math.floor(n / (2 * Math.log(size)))))
  return Math.max(1, bound, ...blocks, ...required.parents.map((causes) => causes.length))
}

function wideDataText({ size, n }: Setting, data: DataSummary, maxParents: number): string {
  const evidence = counted(n, n === data.moments.n ? 'row' : 'independent, complete row')
  return (
    `There ${n === 1 ? 'is' : 'are'} only ${evidence} for ${counted(size, 'column')}, so no variable was given more ` +
    `than ${counted(maxParents, 'cause')}. Chance alone can make strong arcs in such data: treat them as leads to test.`
  )
}

/** No model explains an outcome better than the one with every allowed cause. */
function refuseUnreachableRSquared({ size, correlation, outcomes, rules }: Setting): void {
  for (const range of active(rules.constraints, 'range')) {
    if (
      !range.heuristic.toLowerCase().endsWith('rsquared') ||
      range.min === undefined ||
      outcomes.length === 0
    )
      continue
    const shares = outcomes.map((to) => {
      const causes = [...rules.exogenous.keys()].filter((from) => rules.mayCause[from * size + to])
      return 1 - (regress(correlation, size, to, causes) ?? 0)
    })
    const most = shares.reduce((sum, share) => sum + share) / shares.length
    if (most < range.min - 1e-9)
      throw new InputError(
        `No model can honour ${constraintsText([range])}: with every cause that the rest of the knowledge allows, R² is ${fixed(most, 3)}. ` +
          'Lower the bound or switch it off.',
      )
  }
}
