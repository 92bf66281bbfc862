import { regress } from '../../numeric/flat.ts'
import { InputError } from '../../errors.ts'
import { violation } from '../../knowledge/check.ts'
import { active } from '../../knowledge/knowledge.ts'
import { childrenOf, type Graph, reachable } from '../../graph/graph.ts'
import { termsToAdd, termsToRemove } from '../climb/moves.ts'
import type { Found } from '../method.ts'
import type { Problem } from '../problem.ts'
import { repair } from '../climb/repair.ts'

/** Regression one equation at a time, which FBD and stepwise regression share. */

export interface Equation {
  causes: number[]
  /** The share of the variance that they leave. */
  residual: number
}

/** How far the larger equation's extra terms exceed what they must earn; negative if they fall short. */
export type Surplus = (smaller: Equation, larger: Equation) => number

/**
 * Adds the term of `pool` with the most surplus and removes any that has lost its own, until neither is left.
 * It writes the causes into `graph`, and returns the terms that earned a place but would break the knowledge.
 */
export function selectCauses(
  problem: Problem,
  graph: Graph,
  target: number,
  pool: readonly number[],
  surplus: Surplus,
): number[] {
  const { size, correlation, maxParents, mayCause, fixed } = problem
  const equationOf = (causes: number[]): Equation | undefined => {
    const residual = causes.length <= maxParents ? regress(correlation, size, target, causes) : undefined
    return residual === undefined ? undefined : { causes: causes.sort((a, b) => a - b), residual }
  }
  const violationWith = ({ causes }: Equation): number =>
    problem.bindsModels ? violation(problem, { ...graph, parents: graph.parents.with(target, causes) }) : 0

  const met = new Set<string>()
  let refused: number[] = []
  for (let next = equationOf(graph.parents[target]); next && !met.has(String(next.causes));) {
    const current: Equation = next
    const { causes } = current
    met.add(String(causes))
    graph.parents[target] = causes

    const removals = causes.flatMap((term) => {
      const leaving = termsToRemove(problem, causes, term)
      if (leaving.some((gone) => fixed.parents[target].includes(gone))) return []
      const equation = equationOf(causes.filter((cause) => !leaving.includes(cause)))
      return equation ? [{ term, equation, gain: -surplus(equation, current) }] : []
    })
    const additions = pool.flatMap((term) => {
      const entering = causes.includes(term) ? [] : termsToAdd(problem, causes, term)
      if (entering.length === 0 || entering.some((cause) => !mayCause[cause * size + target])) return []
      const equation = equationOf([...causes, ...entering])
      return equation ? [{ term, equation, gain: surplus(current, equation) }] : []
    })
    const steps = [removals, additions].flatMap((some) =>
      some.filter(({ gain }) => gain > 0).sort((a, b) => b.gain - a.gain),
    )
    const tolerated = violationWith(current)
    next = steps.find(({ equation }) => violationWith(equation) <= tolerated)?.equation
    refused = next ? [] : steps.map(({ term }) => term)
  }
  return refused
}

/** Flags the terms that cannot cause `target` without a cycle, now or once the paths that must exist do. */
export function downstreamOf({ names, knowledge }: Problem, graph: Graph, target: number): Uint8Array {
  const effects = childrenOf(graph)
  for (const { from, to } of active(knowledge, 'affects'))
    if (names.includes(from) && names.includes(to)) effects[names.indexOf(from)].push(names.indexOf(to))
  return reachable(effects, [target])
}

export function requireOutcome(problem: Problem, method: string): void {
  if (problem.outcomes.length === 0)
    throw new InputError(`${method} works backwards from an outcome. Name one, or choose another method.`)
}

/** The one model of a method that builds no other. Knowledge that binds whole models may call for arcs that regression would not choose. */
export function soleModel(problem: Problem, graph: Graph, stopped: () => boolean): Found {
  const candidate = repair(problem, graph, stopped)
  return { candidates: candidate ? [candidate] : [], explored: 1, optimal: false }
}
