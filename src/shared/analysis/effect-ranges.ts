/** Bounds on an effect over an equivalence class, as in IDA (Maathuis, Kalisch and Bühlmann 2009). */
import { correlationOf, deviationsOf, selectMoments } from '../data/columns/moments.ts'
import { shortened } from '../data/prepare-rows.ts'
import { type Prepared, traitsOf, type WithRows } from '../data/prepared.ts'
import { SEARCHED_ROWS } from '../data/sample.ts'
import { equationsOf } from '../equations/choose.ts'
import type { StatedModel } from '../equations/equation.ts'
import { fitGroup } from '../equations/ricf.ts'
import { impliedCovariance, solve } from '../fit/classic/solution.ts'
import { Moves } from '../fit/contrasts.ts'
import type { Estimation } from '../fit/estimated.ts'
import { estimateWith } from '../fit/estimation.ts'
import type { Effect, Fit } from '../fit/result.ts'
import { causalOrder, type Graph, groupOf, toArcs } from '../graph/graph.ts'
import { type Link, linksOf } from '../graph/link.ts'
import type { Orientation } from '../graph/orientation.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { regress } from '../numeric/flat.ts'
import { ClassView } from '../search/class-view.ts'
import { MEMBER_CAP } from '../search/members.ts'
import { graphIn, type Setting, settingOf } from '../search/setting.ts'
import { hasOwnTerms } from './given-model.ts'

/** Totals that differ by less than this many standard deviations are the same. */
const SAME = 1e-6

/** Members refitted for one model. In any more, an effect moves by as much as it does among straight lines. */
const MOST_REFITS = 6

/** One variable's standardised total effect on any other, with straight lines. */
type Total = (to: number) => number

/** One of the sets of causes that a variable has in a class. */
interface Alternative {
  total: Total
  /** A member in which it has them. */
  member(): Graph
}

/** The fit of one model, with the range of each effect that depends on an undecided arc. */
export function withEffectRanges(
  fit: Fit,
  model: StatedModel,
  prepared: Prepared,
  knowledge: Knowledge,
): Fit {
  const setting = settingOf(prepared, knowledge)
  const graph = graphIn(setting, model.arcs)
  return {
    ...fit,
    effects: new EffectRanges(setting, prepared).of(model, graph, new ClassView(setting, graph), fit),
  }
}

/**
 * Total effects in the members of classes. Straight lines tell in which members an effect differs, and for a classic
 * fit by how much; other members are refitted. Regressions are shared among the members, and among a ranking's classes.
 */
export class EffectRanges {
  private readonly names: string[]
  private readonly prepared: Prepared
  private readonly indices: Map<string, number>
  private readonly weights = new Map<string, Float64Array[]>()
  private sample: WithRows | undefined
  private lines: { correlation: Float64Array; deviations: Float64Array } | undefined

  constructor({ names }: Setting, prepared: Prepared) {
    this.names = names
    this.prepared = prepared
    this.indices = new Map(names.map((name, index) => [name, index]))
  }

  /** A wide log takes long over these, and seldom lists any effect. */
  private get moments(): { correlation: Float64Array; deviations: Float64Array } {
    if (this.lines) return this.lines
    const moments = selectMoments(this.prepared.summary.moments, this.names)
    return (this.lines = { correlation: correlationOf(moments), deviations: deviationsOf(moments) })
  }

  of(model: StatedModel, graph: Graph, view: ClassView, { effects, method }: Fit): Effect[] {
    const { summary } = this.prepared
    const straight =
      method.classic &&
      !hasOwnTerms(model) &&
      model.variables.every((name) => {
        const { kind, scale } = traitsOf(summary, name)
        return kind !== 'category' && (summary.linear || scale.kind === 'identity')
      })
    const alternativesOf = this.alternatives(graph, view)
    const refitted = this.refits(model)
    return effects.map((effect) => {
      const [from, to] = [this.indices.get(effect.from)!, this.indices.get(effect.to)!]
      const [drawn, ...others] = alternativesOf(from)
      const own = drawn?.total(to)
      const differing = others.filter(({ total }) => Math.abs(total(to) - own) > SAME)
      if (differing.length === 0) return effect
      const totals = differing.map((alternative) => {
        const total = alternative.total(to)
        if (Math.abs(total) < SAME) return 0
        if (straight) return (total * this.moments.deviations[to]) / this.moments.deviations[from]
        const moves = refitted(alternative, effect.from)
        const shifted = effect.total + (total - own) / effect.standardizer
        return (moves && totalIn(moves, effect)) ?? (Number.isFinite(shifted) ? shifted : 0)
      })
      return { ...effect, range: [Math.min(effect.total, ...totals), Math.max(effect.total, ...totals)] }
    })
  }

  /** A variable's effects depend on nothing in the class but which causes it has. The first are those in `graph`. */
  private alternatives(graph: Graph, { members, orientation }: ClassView): (from: number) => Alternative[] {
    let implied: Float64Array | undefined
    const listed = (from: number): Alternative[] => {
      const distinct = new Map(members!.map((member) => [String(member.parents[from]), member]))
      return distinct.size < 2
        ? []
        : [graph, ...distinct.values()].map((member) => ({
            total: this.totals(member, from),
            member: () => member,
          }))
    }
    const oriented = (from: number): Alternative[] => {
      const sets = orientation.causeSets(from, MEMBER_CAP)
      if (sets.length < 2) return []
      const matrix = (implied ??= impliedCovariance(
        solve(this.moments.correlation, graph, causalOrder(graph)!),
      ))
      return [graph.parents[from], ...sets].map((causes) => ({
        total: adjusted(matrix, graph.parents.length, from, causes),
        member: () => memberWith(orientation, graph, from, causes),
      }))
    }
    const known = new Map<number, Alternative[]>()
    return (from) => {
      if (!known.has(from)) known.set(from, members ? listed(from) : oriented(from))
      return known.get(from)!
    }
  }

  /** A variable's moves in an alternative's member, which has equations of its own, for as long as there are refits left. */
  private refits({
    variables,
    written,
  }: StatedModel): (alternative: Alternative, from: string) => Moves | undefined {
    const fitted = new Map<string, Estimation>()
    const known = new Map<Alternative, Moves | undefined>()
    return (alternative, from) => {
      // A written model's terms belong to the directions in which it was written.
      if (written || !this.prepared.rows) return undefined
      if (known.has(alternative)) return known.get(alternative)
      const member = alternative.member()
      const key = JSON.stringify(member.parents)
      if (!fitted.has(key) && fitted.size < MOST_REFITS) {
        const model = { variables, arcs: toArcs(member, this.names) }
        fitted.set(key, estimateWith(model, equationsOf(model, this.prepared), this.refitted()))
      }
      const estimation = fitted.get(key)
      known.set(alternative, estimation && new Moves(estimation, from))
      return known.get(alternative)
    }
  }

  /** The ends of a range need no more rows than the search that left it open. */
  private refitted(): WithRows {
    const prepared = this.prepared as WithRows
    const isLong = prepared.rows.sourceRows.length > 2 * SEARCHED_ROWS
    return (this.sample ??= isLong ? shortened(prepared, SEARCHED_ROWS) : prepared)
  }

  /** The standardised total effects of one variable, each worked out when first asked for. */
  private totals(graph: Graph, from: number): Total {
    const known = new Map([[from, 1]])
    const total = (to: number): number => {
      if (!known.has(to)) {
        const parts = graph.parents[to].map(total)
        const weights = parts.some((part) => part !== 0) ? this.weightsOf(graph, to) : []
        known.set(
          to,
          parts.reduce((sum, part, at) => (part === 0 ? sum : sum + part * weights[at]), 0),
        )
      }
      return known.get(to)!
    }
    return total
  }

  private weightsOf(graph: Graph, to: number): Float64Array {
    const members = groupOf(graph, to)
    const key = members
      .map((member) => `${member}<${graph.parents[member]}~${graph.correlated[member]}`)
      .join()
    if (!this.weights.has(key))
      this.weights.set(key, fitGroup(this.moments.correlation, graph, members).weights)
    return this.weights.get(key)![members.indexOf(to)]
  }
}

/** A variable's total effects if these were its causes: its weight in a regression that holds them fixed. */
function adjusted(implied: Float64Array, size: number, from: number, causes: readonly number[]): Total {
  const weights = new Float64Array(causes.length)
  const variance = regress(implied, size, from, causes, weights) ?? Infinity
  return (to) =>
    causes.includes(to)
      ? 0
      : causes.reduce(
          (sum, cause, at) => sum - weights[at] * implied[cause * size + to],
          implied[from * size + to],
        ) / variance
}

/** The member nearest to `graph` in which a variable has these causes. */
function memberWith(
  orientation: Orientation,
  graph: Graph,
  variable: number,
  causes: readonly number[],
): Graph {
  const own = orientation.openLinks([variable]).map(({ from, to }): Link => {
    const other = from === variable ? to : from
    return causes.includes(other)
      ? { from: other, to: variable, kind: 'cause' }
      : { from: variable, to: other, kind: 'cause' }
  })
  return orientation.member([...own, ...linksOf(graph)])
}

/** The same effect in another member. Of one with parts, the part that stands for it. */
function totalIn(moves: Moves, { to, total, parts }: Effect): number | undefined {
  const leading = Math.max(0, parts?.findIndex((part) => part.total === total) ?? 0)
  const contrasts = moves.contrasts(to)
  if (contrasts.length !== (parts?.length ?? 1)) return undefined
  const { value } = moves.effect(contrasts[leading], false)
  return Number.isFinite(value) ? value : undefined
}
