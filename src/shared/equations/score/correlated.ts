/** The local score of variables that correlation arcs join, where their equations are more than straight lines. */
import { emptyGraph, type Graph } from '../../graph/graph.ts'
import { regress } from '../../numeric/flat.ts'
import { groupDeviance } from '../ricf.ts'
import type { LocalScore } from './local-score.ts'
import { leastSquares, misfitAt } from './projection.ts'

/**
 * What the correlation arcs of one group add to the sum of its members' −2 log-likelihoods, with each equation's terms
 * as its local score chose them; +∞ if the fit does not converge. `onFit` hears of the sweeps that it took.
 */
export function correlatedMisfit(
  local: LocalScore,
  graph: Graph,
  members: readonly number[],
  onFit?: (sweeps: number) => void,
): number {
  const straight = members.every((member) => local.isStraight(member, graph.parents[member]))
  const { n, correlation, over, group, loss } = straight
    ? { ...local.data, over: graph, group: members, loss: 0 }
    : overTerms(local, graph, members)
  const size = over.parents.length
  const alone = group.reduce(
    (sum, member) => sum + Math.log(regress(correlation, size, member, over.parents[member]) ?? 1),
    0,
  )
  return (
    n * (groupDeviance(correlation, over, group, onFit) - alone) +
    loss +
    sharedIrregularity(local, graph, members)
  )
}

/** Errors that correlate may owe their skew or their tails to one source, so each is credited only with what those before it leave. */
function sharedIrregularity(local: LocalScore, graph: Graph, members: readonly number[]): number {
  const irregular = members.filter((member) => local.data.irregular[member])
  if (irregular.length === 0) return 0
  const gain = (member: number, partners: readonly number[]): number => {
    const { rough, normal } = local.likelihoodOf(member)
    const terms = termsWith(local, graph, member, partners)
    return normal!.rough(terms) - rough(terms)
  }
  const lost = (earlier: (partner: number, member: number) => boolean): number =>
    irregular.reduce(
      (sum, member) =>
        sum +
        gain(member, []) -
        gain(
          member,
          graph.correlated[member].filter((partner) => earlier(partner, member)),
        ),
      0,
    )
  // The data give the order, and not the names.
  const rank = (member: number): number => local.choose(member, graph.parents[member]).misfit
  const precedes = (one: number, other: number): boolean => (rank(one) - rank(other) || one - other) < 0
  return Math.max(
    0,
    Math.min(
      lost(precedes),
      lost((partner, member) => precedes(member, partner)),
    ),
  )
}

/**
 * The group as a small graph of its own, whose nodes are terms. Errors that agree within units count only within them, and
 * those that follow the last run's count by what is new in each.
 */
function overTerms(
  local: LocalScore,
  graph: Graph,
  members: readonly number[],
): { n: number; correlation: Float64Array; over: Graph; group: number[]; loss: number } {
  const { columns, plain } = local.likelihoods!
  const grams = members.map((member) => local.likelihoodOf(member).gram)
  const rowsOf = ({ layout }: typeof plain): number => layout.dependence?.fineRows ?? layout.n
  const gram = grams.reduce((one, other) => (rowsOf(other) < rowsOf(one) ? other : one))
  const { ratio, loss } = carryOf(
    local,
    graph,
    members.filter((_, at) => grams[at] === gram),
  )
  const varies = (column: number): boolean => gram.entry(column, column, ratio) > 0
  const nodes: number[] = []
  const nodeOf = (column: number): number =>
    nodes.includes(column) ? nodes.indexOf(column) : nodes.push(column) - 1
  const own = members.map((member) => columns.base(member).filter(varies).map(nodeOf))
  const terms = members.map((member) =>
    local.choose(member, graph.parents[member]).columns.filter(varies).map(nodeOf),
  )
  const over = emptyGraph(nodes.length)
  members.forEach((member, at) => {
    const partners = graph.correlated[member].flatMap((other) => own[members.indexOf(other)])
    for (const node of own[at]) {
      over.parents[node] = terms[at]
      over.correlated[node] = [...partners, ...own[at].filter((sibling) => sibling !== node)]
    }
  })
  const sd = nodes.map((column) => Math.sqrt(gram.entry(column, column, ratio)))
  const correlation = new Float64Array(nodes.length ** 2)
  nodes.forEach((one, i) =>
    nodes.forEach(
      (other, j) => (correlation[i * nodes.length + j] = gram.entry(one, other, ratio) / (sd[i] * sd[j])),
    ),
  )
  // A category's indicators correlate by construction, which its own likelihood has counted already.
  for (const siblings of own.filter(({ length }) => length > 1)) whiten(correlation, nodes.length, siblings)
  return { n: rowsOf(gram), correlation, over, group: own.flat(), loss }
}

/**
 * How much of each error carries on to the next run, as a layout's ratio, once what the partners explain is taken out.
 * The equation alone fits worse under it, by `loss`. Of several such members, that which carries least is taken.
 */
function carryOf(
  local: LocalScore,
  graph: Graph,
  members: readonly number[],
): { ratio: number; loss: number } {
  const { traits } = local.data.sample!
  const carries = members
    .filter((member) => traits[member].serial && traits[member].unit === undefined)
    .map((member) => {
      const { gram, targets } = local.likelihoodOf(member)
      const own = termsWith(local, graph, member, [])
      const { ratio } = leastSquares(gram, targets, termsWith(local, graph, member, graph.correlated[member]))
      return { ratio, loss: misfitAt(gram, ratio, targets, own) - leastSquares(gram, targets, own).misfit }
    })
  return carries.reduce((most, carry) => (carry.ratio > most.ratio ? carry : most), { ratio: 0, loss: 0 })
}

/** A member's terms, with those that span its partners' errors. */
function termsWith(local: LocalScore, graph: Graph, member: number, partners: readonly number[]): number[] {
  const { columns } = local.likelihoods!
  const termsOf = (variable: number): number[] => local.choose(variable, graph.parents[variable]).columns
  const theirs = partners.flatMap((partner) => [...termsOf(partner), ...columns.base(partner)])
  return [
    ...new Set([...termsOf(member), ...theirs.filter((term) => !columns.sources[term].includes(member))]),
  ]
}

/** Replaces each of the nodes by its standardised residual on those before it. */
function whiten(correlation: Float64Array, size: number, nodes: readonly number[]): void {
  nodes.forEach((node, at) => {
    for (const later of nodes.slice(at + 1)) {
      const shared = correlation[node * size + later]
      const scale = 1 / Math.sqrt(Math.max(1e-12, 1 - shared * shared))
      for (let other = 0; other < size; other++)
        if (other !== later)
          correlation[later * size + other] = correlation[other * size + later] =
            (correlation[later * size + other] - shared * correlation[node * size + other]) * scale
    }
  })
}
