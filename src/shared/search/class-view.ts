import { honours, violation } from '../knowledge/check.ts'
import { equivalent } from '../model/equivalence.ts'
import type { Graph } from '../model/graph.ts'
import { areLinked, changedGraph, hasLink, type Link } from '../model/link.ts'
import { classMembers } from '../model/members.ts'
import { Orientation } from '../model/orientation.ts'
import { groupCharge, hasHiddenCause } from './score.ts'
import type { Setting } from './setting.ts'

/** How many members are tried for one with a correlation arc in place of a given cause. */
const HIDDEN_ATTEMPTS = 4

/** A model's class under the knowledge. Members are listed only where the orientation rules are not enough. */
export class ClassView {
  readonly orientation: Orientation
  /** The members that honour the knowledge, the model among them. Undefined where the rules say all. */
  readonly members: Graph[] | undefined
  private readonly complete: boolean = true
  private readonly setting: Setting
  private readonly graph: Graph

  constructor(setting: Setting, graph: Graph) {
    const { size, rules } = setting
    this.setting = setting
    this.graph = graph
    this.orientation = new Orientation(graph, (from, to) => rules.mayCause[from * size + to] === 1)
    if (!hasHiddenCause(setting, graph) && !setting.bindsModels) return
    const { members, complete } = classMembers(graph, this.orientation)
    // A drawn model may break the knowledge; its class is then judged without it.
    const checked = setting.bindsModels && violation(setting, graph) === 0
    this.members = members.filter((member) => !checked || violation(setting, member) === 0)
    if (!complete || this.members.length === 0) this.members.push(graph)
    this.complete = complete
  }

  decided(link: Link): boolean {
    if (link.kind === 'correlation' || !this.orientation.isOpen(link)) return true
    return (
      this.complete && this.members !== undefined && this.members.every((member) => hasLink(member, link))
    )
  }

  /** A cause can give way to a correlation arc only where its effect is linked to all that points at its source. */
  mayBeHidden(link: Link): boolean {
    const { size, rules } = this.setting
    if (link.kind === 'correlation' || !rules.mayCorrelate[link.from * size + link.to]) return false
    const covers = (heads: number[], { to }: Link): boolean =>
      heads.every((other) => other === to || areLinked(this.graph, other, to))
    if (!this.orientation.isOpen(link) && !covers(this.orientation.headsAt(link.from), link)) return false
    if (!this.members) return true
    let attempts = 0
    return this.members.some((member) => {
      const cause = hasLink(member, link) ? link : { ...link, from: link.to, to: link.from }
      if (!covers([...member.parents[cause.from], ...member.correlated[cause.from]], cause)) return false
      if (attempts++ >= HIDDEN_ATTEMPTS) return false
      const retyped = changedGraph(member, [cause], [{ ...cause, kind: 'correlation' }])
      return (!this.setting.bindsModels || honours(this.setting, retyped)) && equivalent(member, retyped)
    })
  }

  /** The member that the priors favour, and of those the one whose open causes run in the order of the names. */
  bestMember(): Graph {
    const { setting, orientation } = this
    if (!this.members && !setting.priorCharge) return orientation.member(orientation.openLinks())
    const members = this.members ?? [...classMembers(this.graph, orientation).members, this.graph]
    const everyTerm = [...this.graph.parents.keys()]
    const charges = members.map((member) =>
      setting.priorCharge ? groupCharge(setting, member, everyTerm) : 0,
    )
    const least = Math.min(...charges)
    return members[charges.findIndex((charge) => charge < least + 1e-9)]
  }
}
