/** Joins prepared data, knowledge and options into the input of a search. */
import { InputError } from '../errors.ts'
import { refuseConflicts } from '../knowledge/conflicts.ts'
import { active, type Knowledge } from '../knowledge/knowledge.ts'
import { requiredGraph } from '../knowledge/rules.ts'
import { constraintsText } from '../knowledge/sentence.ts'
import type { Graph } from '../graph/graph.ts'
import { counted, fixed } from '../text.ts'
import { chooseCorrelations } from './exogenous.ts'
import type { Prepared } from '../data/prepared.ts'
import { bareScore } from '../equations/score/index.ts'
import type { Based } from './score.ts'
import { classesTie, type Setting, settingOf } from './setting.ts'

/** All that a search sees. Its local score tries the shapes on each variable's menu. */
export interface Problem extends Based {
  /** No equation may hold more causes. */
  maxParents: number
  exogenous: Uint8Array
  mayCause: Uint8Array
  /** Pairs whose residuals a search may correlate. */
  mayCorrelate: Uint8Array
  /** In every model: required arcs, and the correlation arcs chosen among exogenous variables. */
  fixed: Graph
  /** Each variable's causes in the model around which the equations were chosen, unless the data are straight. */
  first?: number[][]
  knowledge: Knowledge
  prepared: Prepared
  warnings: string[]
}

/** Refuses knowledge that conflicts. */
export function buildProblem(
  prepared: Prepared,
  knowledge: Knowledge,
  options: { penalty?: number } = {},
): Problem {
  const { summary, shaping } = prepared
  if (summary.variables.length === 0)
    throw new InputError('No column is in use. Choose at least one to search.')
  refuseConflicts([...knowledge, ...summary.implied], summary.variables)
  const thorough = settingOf(prepared, knowledge, options)
  refuseUnreachableRSquared(thorough)
  const setting = { ...thorough, local: thorough.local.at('listed') }
  const { size, names, rules, local } = setting
  const { exogenous, mayCause } = rules

  const { graph, score } = chooseCorrelations(setting, requiredGraph(rules))
  const mayCorrelate = rules.mayCorrelate.slice()
  // Only normal errors can be fitted as correlated.
  const isNormal = (variable: number): boolean => {
    const { family = 'normal', kind } = local.data.sample?.traits[variable] ?? {}
    return family === 'normal' && kind !== 'category'
  }
  for (const variable of names.keys())
    if (exogenous[variable] || !isNormal(variable))
      for (const other of names.keys())
        mayCorrelate[variable * size + other] = mayCorrelate[other * size + variable] = 0
  const maxParents = parentBound(setting, graph)
  const causes = new Map(shaping?.menus.map((menu) => [menu.variable, menu.causes]))
  return {
    ...setting,
    baseScore: bareScore(prepared) + score,
    maxParents,
    exogenous,
    mayCause,
    mayCorrelate,
    fixed: graph,
    first:
      classesTie(setting) || causes.size === 0
        ? undefined
        : names.map((name) => (causes.get(name) ?? []).map((cause) => rules.variables.get(cause)!)),
    knowledge,
    prepared,
    warnings: size < setting.n ? [] : [wideDataText(setting, maxParents)],
  }
}

/** The same problem, scored with every shape that each equation could take. */
export function thoroughly(problem: Problem): Problem {
  return { ...problem, local: problem.local.at('thorough') }
}

/** Some equation must be fitted in its own family, so that least squares only approximates its score. */
export function hasFittedFamily({ exogenous, local }: Problem): boolean {
  return exogenous.some((set, variable) => !set && local.isFitted(variable))
}

/**
 * With no more rows than variables, enough causes fit anything. The best of p chance candidates gains about 2 ln p
 * of the n that there is to gain, which gives the bound.
 */
export function parentBound({ size, n }: Setting, required: Graph): number {
  if (size < n) return size - 1
  const bound = Math.min(n - 2, Math.max(2, Math.floor(n / (2 * Math.log(size)))))
  return Math.max(1, bound, ...required.parents.map((causes) => causes.length))
}

function wideDataText({ size, n }: Setting, maxParents: number): string {
  return (
    `There ${n === 1 ? 'is' : 'are'} only ${counted(n, 'row')} for ${counted(size, 'column')}, so no variable was given more ` +
    `than ${counted(maxParents, 'cause')}. Chance alone can make strong arcs in such data: treat them as leads to test.`
  )
}

/** No model explains an outcome better than the one with every allowed cause. */
function refuseUnreachableRSquared({ size, local, outcomes, rules }: Setting): void {
  for (const range of active(rules.constraints, 'range')) {
    if (
      !range.heuristic.toLowerCase().endsWith('rsquared') ||
      range.min === undefined ||
      outcomes.length === 0
    )
      continue
    const shares = outcomes.map((to) => {
      const causes = [...rules.exogenous.keys()].filter((from) => rules.mayCause[from * size + to])
      return 1 - local.unexplained(to, causes)
    })
    const most = shares.reduce((sum, share) => sum + share) / shares.length
    if (most < range.min - 1e-9)
      throw new InputError(
        `No model can honour ${constraintsText([range])}: with every cause that the rest of the knowledge allows, R² is ${fixed(most, 3)}. ` +
          'Lower the bound or switch it off.',
      )
  }
}
