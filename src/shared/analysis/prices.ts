import type { Prepared } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import { markedArcText } from '../graph/changes.ts'
import { type MarkedArc, pairKey } from '../graph/model.ts'
import { CLEAR_GAP } from '../search/score.ts'
import { findModels } from '../search/find.ts'
import type { SearchOptions } from '../search/options.ts'
import { priorPoints } from '../search/setting.ts'
import { abridged } from '../text.ts'
import type { Work } from '../work.ts'
import type { Constraint, Knowledge } from '../knowledge/knowledge.ts'
import { applies } from '../knowledge/rules.ts'

export type DrawnArc = Pick<MarkedArc, 'from' | 'to' | 'kind' | 'decided'>

export interface BestModel {
  score: number
  arcs: DrawnArc[]
  optimal: boolean
}

export interface ModelDifference {
  added: DrawnArc[]
  removed: DrawnArc[]
}

/** What the best model would be without one constraint. */
export interface Price extends ModelDifference {
  constraint: Constraint
  /** How many points better it would score. */
  price: number
  /** Both models are proven best; otherwise they are the best found. */
  proven: boolean
}

/** The best model by the score. A method that ranks by something else, or builds one model, gives way to `auto`. */
export async function bestModel(
  prepared: Prepared,
  knowledge: Knowledge,
  options: SearchOptions,
  work: Work,
): Promise<BestModel> {
  const method = options.method === 'exact' || options.method === 'order' ? options.method : 'auto'
  const { models, search } = await findModels(
    prepared,
    knowledge,
    { ...options, method, top: 1, start: undefined },
    { ...work, report: () => {} },
  )
  return { score: models[0].score, arcs: drawnArcs(models[0].arcs), optimal: search.optimal }
}

/** Without the marks that only a whole ranking can give. */
export function drawnArcs(arcs: readonly MarkedArc[]): DrawnArc[] {
  return arcs.map(({ from, to, kind, decided }) => ({ from, to, kind, decided }))
}

/**
 * One search for each constraint in force, all on the same prepared data, so that their scores compare.
 * If the work is stopped, those priced so far are returned.
 */
export async function priceBeliefs(
  prepared: Prepared,
  knowledge: Knowledge,
  options: SearchOptions,
  work: Work<{ done: number }>,
): Promise<Price[]> {
  const variables = new Set(prepared.summary.variables)
  const beliefs = knowledge.filter((constraint) => !constraint.off && applies(constraint, variables))
  if (beliefs.length === 0) return []
  const held = await bestModel(prepared, knowledge, options, work)
  const prices: Price[] = []
  for (const [at, constraint] of beliefs.entries()) {
    work.report({ done: at / beliefs.length })
    // Without one constraint, other settings may be held correlated, which now and then leaves no model at all.
    const freed = await bestModel(
      prepared,
      knowledge.filter((other) => other !== constraint),
      options,
      work,
    ).catch((error: unknown) => {
      if (error instanceof InputError) return held
      throw error
    })
    if (work.stopped()) break
    const price = held.score - priorCharge(constraint, held) - freed.score
    const changes = price > 1e-6 ? modelDifference(held, freed) : { added: [], removed: [] }
    prices.push({
      constraint,
      price: price > 1e-6 ? price : 0,
      proven: held.optimal && freed.optimal,
      ...changes,
    })
  }
  return prices
}

/** A prior's price is what it costs in fit, so its own part of the score is left out. */
function priorCharge(constraint: Constraint, { arcs }: BestModel): number {
  if (constraint.kind !== 'likely') return 0
  const present = arcs.some(
    ({ from, to, kind }) => kind === 'cause' && from === constraint.from && to === constraint.to,
  )
  return present ? priorPoints(constraint.probability) : 0
}

/** The arcs that differ. One that is undecided in both models is the same whichever way it is drawn. */
export function modelDifference(before: BestModel, after: BestModel): ModelDifference {
  const only = (one: BestModel, other: BestModel): DrawnArc[] => {
    const pairs = new Map(other.arcs.map((arc) => [pairKey(arc.from, arc.to), arc]))
    return one.arcs.flatMap(({ from, to, kind, decided }) => {
      const match = pairs.get(pairKey(from, to))
      const same = match?.kind === kind && (match.from === from || !(decided || match.decided))
      return same ? [] : { from, to, kind, decided }
    })
  }
  return { added: only(after, before), removed: only(before, after) }
}

/** "gains a → b and loses b → c", or nothing if there is no change. */
export function changesText({ added, removed }: ModelDifference): string {
  const some = (arcs: DrawnArc[]): string => abridged(arcs.map(markedArcText))
  return [added.length > 0 ? `gains ${some(added)}` : [], removed.length > 0 ? `loses ${some(removed)}` : []]
    .flat()
    .join('; ')
}

/** The data prefer the model without the belief clearly. */
export function isCostly({ price }: Price): boolean {
  return price > CLEAR_GAP
}
