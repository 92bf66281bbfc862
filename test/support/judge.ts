import { Matrix, solve } from 'ml-matrix'
import type { Moments } from '#shared/data/prepared.ts'
import type { Constraint, Heuristic, Knowledge } from '#shared/knowledge/knowledge.ts'
import type { Arc } from '#shared/graph/model.ts'

/** A check of models against knowledge that shares no code with Sewall's: names, moral graphs and ml-matrix. */
export class Judge {
  readonly names: string[]
  readonly exogenous: Set<string>
  private readonly moments: Moments
  private readonly knowledge: Knowledge
  private readonly outcomes: string[]
  private readonly residuals = new Map<string, number>()

  constructor(moments: Moments, knowledge: Knowledge) {
    this.moments = moments
    this.names = moments.names
    this.knowledge = knowledge.filter(({ off }) => !off)
    this.outcomes = this.knowledge.flatMap((one) => (one.kind === 'outcome' ? [one.variable] : []))
    this.exogenous = this.findExogenous()
  }

  /** What is wrong with the model, in words; empty if nothing is. */
  faults(arcs: readonly Arc[]): string[] {
    const pairs = new Set(arcs.map(({ from, to }) => [from, to].sort().join('\n')))
    if (pairs.size < arcs.length) return ['a pair has two arcs']
    if (arcs.some((arc) => arc.kind === 'cause' && ancestors(arcs, [arc.from]).has(arc.to)))
      return ['a cycle']
    const mixed = (arc: Arc) =>
      arc.kind === 'correlation' && this.exogenous.has(arc.from) !== this.exogenous.has(arc.to)
    if (arcs.some(mixed)) return ['an exogenous variable shares a hidden cause']
    return this.knowledge.filter((one) => !this.holds(one, arcs)).map((one) => JSON.stringify(one))
  }

  /** The part of the score that the causes decide, up to a constant. */
  score(arcs: readonly Arc[], penalty: number): number {
    let score = 0
    for (const name of this.names) {
      const causes = parents(arcs, name)
      score += this.moments.n * Math.log(this.unexplained(name, causes)) + penalty * causes.length
    }
    for (const one of this.knowledge)
      if (one.kind === 'likely' && parents(arcs, one.to).includes(one.from))
        score -= 2 * Math.log(one.probability / (1 - one.probability))
    return score
  }

  measure(heuristic: Heuristic, arcs: readonly Arc[]): number {
    const explained =
      this.outcomes.length > 0 ? this.outcomes : this.names.filter((name) => parents(arcs, name).length > 0)
    const variables = new Set([...this.outcomes, ...arcs.flatMap(({ from, to }) => [from, to])]).size
    const depth = (name: string): number =>
      Math.max(
        0,
        ...arcs.filter((arc) => arc.kind === 'cause' && arc.from === name).map(({ to }) => 1 + depth(to)),
      )
    const depths = () => this.names.map(depth).filter((value) => value > 0)
    const { n } = this.moments
    const left = (name: string) => this.unexplained(name, parents(arcs, name))
    const measures: Partial<Record<Heuristic, () => number>> = {
      rSquared: () => mean(explained.map((name) => 1 - left(name))),
      adjustedRSquared: () =>
        mean(explained.map((name) => 1 - (left(name) * (n - 1)) / (n - 1 - parents(arcs, name).length))),
      arcs: () => arcs.length,
      variables: () => variables,
      size: () => variables + arcs.length,
      parsimony: () => variables / Math.max(1, arcs.length),
      linkCorrelation: () => mean(arcs.map(({ from, to }) => Math.abs(this.correlation(from, to)))),
      attenuation: () => mean(depths()),
      bandwidth: () =>
        Math.max(0, ...depths().map((value, _, all) => all.filter((other) => other === value).length)),
    }
    return measures[heuristic]!()
  }

  holds(one: Constraint, arcs: readonly Arc[]): boolean {
    switch (one.kind) {
      case 'likely':
        return true
      case 'outcome':
      case 'exogenous':
      case 'tiers':
        return !arcs.some((arc) => arc.kind === 'cause' && bans(one, arc.from, arc.to))
      case 'required':
      case 'forbidden': {
        const same = ({ from, to, kind }: Arc) =>
          kind === one.arc &&
          ((from === one.from && to === one.to) ||
            (kind === 'correlation' && from === one.to && to === one.from))
        return arcs.some(same) === (one.kind === 'required')
      }
      case 'affects':
      case 'neverAffects':
        return ancestors(arcs, [one.to]).has(one.from) === (one.kind === 'affects')
      case 'independent':
        return separatedInMoralGraph(arcs, one.between, one.given)
      case 'range': {
        const value = this.measure(one.heuristic, arcs)
        return value >= (one.min ?? -Infinity) - 1e-9 && value <= (one.max ?? Infinity) + 1e-9
      }
      case 'connected':
        return (
          this.outcomes.length === 0 ||
          this.names.every((name) =>
            this.outcomes.some(
              (outcome) => name === outcome || !separatedInMoralGraph(arcs, [name, outcome], []),
            ),
          )
        )
    }
  }

  private findExogenous(): Set<string> {
    const { knowledge, names } = this
    const stated = knowledge.flatMap((one) => (one.kind === 'exogenous' ? [one.variable] : []))
    const restricted = (name: string) =>
      knowledge.some((one) =>
        one.kind === 'tiers'
          ? one.tiers.some((tier) => tier.variables.includes(name))
          : one.kind === 'forbidden' && one.arc === 'cause' && one.to === name,
      )
    const causeless = (to: string) =>
      names.every((from) => from === to || knowledge.some((one) => bans(one, from, to)))
    const set = new Set([...stated, ...names.filter((name) => restricted(name) && causeless(name))])
    for (const _ of names)
      for (const one of knowledge)
        if (one.kind === 'required' && one.arc === 'correlation' && set.has(one.from) !== set.has(one.to))
          for (const name of [one.from, one.to]) if (!stated.includes(name)) set.delete(name)
    return set
  }

  private correlation(one: string, other: string): number {
    const at = (a: string, b: string) =>
      this.moments.covariance[this.names.indexOf(a) * this.names.length + this.names.indexOf(b)]
    return at(one, other) / Math.sqrt(at(one, one) * at(other, other))
  }

  private unexplained(name: string, causes: string[]): number {
    if (causes.length === 0) return 1
    const key = [name, ...causes].join('\n')
    if (!this.residuals.has(key)) {
      const among = new Matrix(causes.map((a) => causes.map((b) => this.correlation(a, b))))
      const withEffect = Matrix.columnVector(causes.map((cause) => this.correlation(cause, name)))
      this.residuals.set(key, 1 - solve(among, withEffect).dot(withEffect))
    }
    return this.residuals.get(key)!
  }
}

export function parents(arcs: readonly Arc[], name: string): string[] {
  return arcs.filter(({ to, kind }) => kind === 'cause' && to === name).map(({ from }) => from)
}

function bans(one: Constraint, from: string, to: string): boolean {
  if (one.kind === 'outcome') return one.variable === from
  if (one.kind === 'exogenous') return one.variable === to
  if (one.kind === 'forbidden') return one.arc === 'cause' && one.from === from && one.to === to
  if (one.kind !== 'tiers') return false
  const [early, late] = [to, from].map((name) =>
    one.tiers.findIndex(({ variables }) => variables.includes(name)),
  )
  return early >= 0 && (late > early || (late === early && one.tiers[early].forbidWithin))
}

export function ancestors(arcs: readonly Arc[], names: readonly string[]): Set<string> {
  const found = new Set(names)
  for (const name of found) for (const cause of parents(arcs, name)) found.add(cause)
  return found
}

/** Lauritzen's criterion, with a latent common cause in place of each correlation arc. */
export function separatedInMoralGraph(
  model: readonly Arc[],
  [one, other]: readonly string[],
  given: readonly string[],
): boolean {
  const arcs = model.flatMap((arc, at): Arc[] =>
    arc.kind === 'cause'
      ? [arc]
      : [arc.from, arc.to].map((to) => ({ from: `latent ${at}`, to, kind: 'cause' })),
  )
  const cliques = [...ancestors(arcs, [one, other, ...given])].map((name) => [name, ...parents(arcs, name)])
  const reached = new Set([one])
  for (const name of reached)
    for (const clique of cliques)
      if (clique.includes(name)) for (const next of clique) if (!given.includes(next)) reached.add(next)
  return !reached.has(other)
}

const acyclic = new Map<string, Arc[][]>()

/** Every acyclic set of causes: 29,281 for five variables. */
export function allCauseModels(names: readonly string[]): Arc[][] {
  if (!acyclic.has(String(names))) {
    let models: Arc[][] = [[]]
    for (const [at, one] of names.entries())
      for (const other of names.slice(0, at))
        models = models.flatMap((arcs) => [
          arcs,
          ...[
            [one, other],
            [other, one],
          ]
            .filter(([from, to]) => !ancestors(arcs, [from]).has(to))
            .map(([from, to]): Arc[] => [...arcs, { from, to, kind: 'cause' }]),
        ])
    acyclic.set(String(names), models)
  }
  return acyclic.get(String(names))!
}

/** The links and the unshielded colliders, by name. */
export function pattern(arcs: readonly Arc[]): string {
  const link = (one: string, other: string) => [one, other].sort().join('-')
  const links = arcs.map(({ from, to }) => link(from, to))
  const heads = arcs.flatMap((arc) =>
    arc.kind === 'cause' ? [arc] : [arc, { ...arc, from: arc.to, to: arc.from }],
  )
  const colliders = heads.flatMap((one) =>
    heads
      .filter(
        (other) =>
          one.to === other.to && one.from < other.from && !links.includes(link(one.from, other.from)),
      )
      .map((other) => `${one.from}>${one.to}<${other.from}`),
  )
  return [...links, ...colliders].sort().join(' ')
}

function mean(values: number[]): number {
  return values.length === 0 ? 0 : values.reduce((sum, value) => sum + value) / values.length
}
