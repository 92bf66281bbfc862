import type { DataSummary } from '../data/prepared.ts'
import { correlationOf, deviationsOf, selectMoments } from '../data/moments.ts'
import type { Effect, Fit } from '../fit/result.ts'
import { fitGroup, groupOf } from '../fit/ricf.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import type { Graph } from '../model/graph.ts'
import { MEMBER_CAP } from '../model/members.ts'
import type { Model } from '../model/model.ts'
import { ClassView } from './class-view.ts'
import { graphIn, type Setting, settingOf } from './setting.ts'

/** Totals that differ by less than this many standard deviations are the same. */
const SAME = 1e-6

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
    const totals = new Map<number, ((to: number) => number)[]>()
    return effects.map((effect) => {
      const [from, to] = [this.indices.get(effect.from), this.indices.get(effect.to)]
      if (from === undefined || to === undefined) return effect
      if (!totals.has(from)) {
        const members = membersAround(view, from)
        totals.set(
          from,
          members.length > 1 ? [graph, ...members].map((member) => this.totals(member, from)) : [],
        )
      }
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
  private totals(graph: Graph, from: number): (to: number) => number {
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

/** A member for each set of causes that the variable has in the class: its effects depend on nothing else. */
function membersAround({ members, orientation }: ClassView, variable: number): Graph[] {
  const own = orientation.openLinks([variable])
  if (own.length === 0) return []
  const around = new Map(members?.map((member) => [String(member.parents[variable]), member]))
  if (members) return [...around.values()]
  const rest = orientation.openLinks(orientation.openPart(variable))
  const found: Graph[] = []
  orientation.eachChoice(own, () => found.push(orientation.member(rest)) < MEMBER_CAP)
  return found
}
