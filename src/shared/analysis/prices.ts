/** The price of a belief: how much better the best model scores when that belief is switched off. */
import type { DataSummary, Prepared } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import { markedArcText } from '../graph/changes.ts'
import { type MarkedArc, pairKey } from '../graph/model.ts'
import { CLEAR_GAP } from '../search/score.ts'
import { findModels } from '../search/find.ts'
import type { SearchOptions } from '../search/options.ts'
import { abridged, fixed } from '../text.ts'
import type { Work } from '../work.ts'
import type { Constraint, Knowledge } from '../knowledge/knowledge.ts'
import { beliefsIn } from '../knowledge/edit.ts'
import { applies } from '../knowledge/rules.ts'
import { whyIncomparable } from './compare/comparable.ts'

/** Scores that are closer than this are equal but for rounding. */
const TIE = 1e-6

export type DrawnArc = Pick<MarkedArc, 'from' | 'to' | 'kind' | 'decided'>

export interface BestModel {
  knowledge: Knowledge
  score: number
  arcs: DrawnArc[]
  optimal: boolean
  /** What it was scored on. */
  data: DataSummary
}

/** The data under some knowledge, which bears on their rows, families, scales and units. */
export type Reading = (knowledge: Knowledge) => Prepared | Promise<Prepared>

export interface ModelDifference {
  added: DrawnArc[]
  removed: DrawnArc[]
}

/** How the best model's score changes from one knowledge to another. */
export interface Gain {
  /** How many points better it is under the second. */
  gain: number
  /** Both models are proven best; otherwise they are the best found. */
  proven: boolean
  /** The data are read so differently under the two that scores do not compare. Both were then taken on one reading. */
  reread: boolean
}

/** What the best model would be without one constraint. */
export interface Price extends ModelDifference, Omit<Gain, 'gain'> {
  constraint: Constraint
  /** How many points better it would score. */
  price: number
}

export interface PricingProgress {
  done: number
  /** Those that are known so far. */
  prices: Price[]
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
  return {
    knowledge,
    score: models[0].score,
    arcs: drawnArcs(models[0].arcs),
    optimal: search.optimal,
    data: prepared.summary,
  }
}

/** Without the marks that only a whole ranking can give. */
export function drawnArcs(arcs: readonly MarkedArc[]): DrawnArc[] {
  return arcs.map(({ from, to, kind, decided }) => ({ from, to, kind, decided }))
}

/** Whether scores on two readings of the data compare. */
export function readAlike(one: DataSummary, other: DataSummary): boolean {
  const [first, second] = [one, other].map((data) => ({ name: '', variables: data.variables, data }))
  return whyIncomparable(first, second) === undefined
}

/**
 * Where the two scores do not compare, each knowledge is searched again on the data as they are read under the beliefs
 * that both hold. So the gain is the same, but for its sign, from either side.
 */
export async function gainBetween(
  before: BestModel,
  after: BestModel,
  read: Reading,
  options: SearchOptions,
  work: Work,
): Promise<Gain> {
  const reread = !readAlike(before.data, after.data)
  const later = beliefsIn(after.knowledge)
  const common = [...beliefsIn(before.knowledge)].flatMap(([key, belief]) => (later.has(key) ? belief : []))
  const level = async (best: BestModel): Promise<BestModel> =>
    reread && beliefsIn(best.knowledge).size > common.length
      ? bestModel(await read(common), best.knowledge, options, work)
      : best
  const [first, second] = [await level(before), await level(after)]
  const gain = first.score - second.score
  return { gain: Math.abs(gain) > TIE ? gain : 0, proven: first.optimal && second.optimal, reread }
}

/**
 * Searches as the user would after switching off each constraint in force, but for those that are `priced` already.
 * If the work is stopped, those priced so far are returned.
 */
export async function priceBeliefs(
  read: Reading,
  knowledge: Knowledge,
  options: SearchOptions,
  work: Work<PricingProgress>,
  priced: (constraint: Constraint) => boolean = () => false,
): Promise<Price[]> {
  const prepared = await read(knowledge)
  const variables = new Set(prepared.summary.variables)
  const beliefs = knowledge.filter((constraint) => !constraint.off && applies(constraint, variables))
  if (beliefs.length === 0 || work.stopped()) return []
  const held = await bestModel(prepared, knowledge, options, work).catch((error: unknown) => {
    if (work.stopped()) return undefined
    throw error
  })
  if (!held || work.stopped()) return []
  const priceOf = async (constraint: Constraint): Promise<Price> => {
    const rest = knowledge.filter((other) => other !== constraint)
    const reading = await read(rest)
    const freed = await bestModel(reading, rest, options, work)
    const { gain, ...basis } = await gainBetween(held, freed, () => reading, options, work)
    const changes = basis.reread || gain !== 0 ? modelDifference(held, freed) : { added: [], removed: [] }
    return { constraint, price: Math.max(0, gain), ...basis, ...changes }
  }
  const prices: Price[] = []
  for (const [at, constraint] of beliefs.entries()) {
    if (priced(constraint)) continue
    work.report({ done: at / beliefs.length, prices: [...prices] })
    // Now and then no model at all is left without a constraint, which therefore has no price.
    const price = await priceOf(constraint).catch((error: unknown) => {
      if (error instanceof InputError) return undefined
      throw error
    })
    if (work.stopped()) break
    if (price) prices.push(price)
  }
  return prices
}

/** What switching the belief off would change, in sentences. Empty if nothing would. */
export function withoutText({ reread, ...difference }: ModelDifference & Pick<Price, 'reread'>): string {
  const changes = changesText(difference)
  const sentences = [
    changes && `Without it, the best model ${changes}.`,
    reread && 'Switching it off changes how the data are read, so the price compares the two on one reading.',
  ]
  return sentences.filter(Boolean).join(' ')
}

/** "3.2 points better", "3.2 points worse" or "the same". */
export function gainText(gain: number): string {
  return Math.abs(gain) < 0.05
    ? 'the same'
    : `${fixed(Math.abs(gain), 1)} points ${gain > 0 ? 'better' : 'worse'}`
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
