import { regress } from '../numeric/flat.ts'
import type { DataSummary } from '../data/prepared.ts'
import { correlationOf, deviationsOf, selectMoments } from '../data/columns/moments.ts'
import type { Effect, Fit } from '../fit/result.ts'
import { fitGroup, groupOf } from '../equations/ricf.ts'
import { impliedCovariance, solve } from '../fit/classic/solution.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { causalOrder, type Graph } from '../graph/graph.ts'
import { MEMBER_CAP } from './members.ts'
import type { Model } from '../graph/model.ts'
import { ClassView } from './class-view.ts'
import { graphIn, type Setting, settingOf } from './setting.ts'

/** Totals that differ by less than this many standard deviations are the same. */
const SAME = 1e-6

/** One variable's standardised total effect on any other. */
type Total = (to: number) => number

/** The fit of one model, with the range of each effect that depends on an undecided arc. */
export function withEffectRanges(fit: Fit, model: Model, data: DataSummary, knowledge: Knowledge): Fit {
  const setting = settingOf(data, knowledge)
  const graph = graphIn(setting, model.arcs)
  return {
    ...fit,
    effects: new EffectRanges(setting, data).of(graph, new ClassView(setting, graph), fit.effects),
  }
}

/** Total effects in the members of classes. Regressions are shared among the members, and among a ranking's classes. */
export class EffectRanges {
  private readonly indices: Map<string, number>
  private readonly correlation: Float64Array
  private readonly deviations: Float64Array
  private readonly weights = new Map<string, Float64Array[]>()

  constructor({ names }: Setting, data: DataSummary) {
    const moments = selectMoments(data.moments, names)
    this.indices = new Map(names.map((name, index) => [name, index]))
    this.correlation = correlationOf(moments)
    this.deviations = deviationsOf(moments)
  }

  of(graph: Graph, view: ClassView, effects: readonly Effect[]): Effect[] {
    let implied: Float64Array | undefined
    // A variable's effects depend on nothing in the class but which causes it has. The first are those in `graph`.
    const totalsOf = (from: number): Total[] => {
      const members = new Map(view.members?.map((member) => [String(member.parents[from]), member]))
      if (view.members)
        return members.size > 1 ? [graph, ...members.values()].map((member) => this.totals(member, from)) : []
      const sets = view.orientation.causeSets(from, MEMBER_CAP)
      if (sets.length < 2) return []
      const matrix = (implied ??= impliedCovariance(solve(this.correlation, graph, causalOrder(graph)!)))
      return [graph.parents[from], ...sets].map((causes) =>
        adjusted(matrix, graph.parents.length, from, causes),
      )
    }
    const totals = new Map<number, Total[]>()
    return effects.map((effect) => {
      const [from, to] = [this.indices.get(effect.from), this.indices.get(effect.to)]
      if (from === undefined || to === undefined) return effect
      if (!totals.has(from)) totals.set(from, totalsOf(from))
      const [own, ...others] = totals.get(from)!.map((total) => total(to))
      const differing = others.filter((total) => Math.abs(total - own) > SAME)
      if (differing.length === 0) return effect
      const raw = [
        effect.total,
        ...differing.map((total) => (total * this.deviations[to]) / this.deviations[from]),
      ]
      return { ...effect, range: [Math.min(...raw), Math.max(...raw)] }
    })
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
    if (!this.weights.has(key)) this.weights.set(key, fitGroup(this.correlation, graph, members).weights)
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
