import { plainTerm } from '../data/columns/moments.ts'
import type { Term } from '../data/prepared.ts'
import { emptyGraph, type Graph } from '../graph/graph.ts'
import { addLink, type Link } from '../graph/link.ts'
import type { ArcKind } from '../graph/model.ts'
import { variablesOf } from './edit.ts'
import { active, type Constraint, type ConstraintOf, type Knowledge } from './knowledge.ts'

/** Where one variable is among the terms. */
export interface VariableTerms {
  /** Every term that it is part of, products included. */
  all: number[]
  /** The terms that come from it alone. */
  own: number[]
  /** The own term that stands for it: the plain one, or a category's first indicator. */
  anchor: number
}

/** Knowledge by term index, as plain data. Tables over pairs are read at `from * size + to`. */
export interface Rules {
  size: number
  variables: Map<string, VariableTerms>
  /** Those that are switched on and can be applied to these variables. */
  constraints: Knowledge
  /** For each term, all the others that come with it, directly or not. */
  needs: number[][]
  /** Set, or left without a possible cause. */
  exogenous: Uint8Array
  mayCause: Uint8Array
  mayCorrelate: Uint8Array
}

/** The rules over whole variables: an index is a place in `variables`. */
export function variableRules(knowledge: Knowledge, variables: readonly string[]): Rules {
  return compileRules(variables.map(plainTerm), knowledge)
}

export function compileRules(terms: readonly Term[], knowledge: Knowledge): Rules {
  const size = terms.length
  const variables = variableTerms(terms)
  const constraints = knowledge.filter((constraint) => !constraint.off && applies(constraint, variables))
  const needs = needsOf(terms, variables, new Set(active(constraints, 'likely').map(({ from }) => from)))
  const set = new Set(active(constraints, 'exogenous').map(({ variable }) => variable))
  for (const [variable, { all }] of variables)
    if (all.length > 1 && !set.has(variable))
      constraints.push({ kind: 'exogenous', variable, note: 'It enters as several terms.' })
  const [mayCause, mayCorrelate] = [new Uint8Array(size * size).fill(1), new Uint8Array(size * size).fill(1)]
  for (let term = 0; term < size; term++) mayCause[term * size + term] = mayCorrelate[term * size + term] = 0
  const rules = {
    size,
    variables,
    constraints,
    needs,
    exogenous: new Uint8Array(size),
    mayCause,
    mayCorrelate,
  }
  const ban = (from: number, to: number, kind: ArcKind): void => {
    if (kind === 'cause') mayCause[from * size + to] = 0
    else mayCorrelate[from * size + to] = mayCorrelate[to * size + from] = 0
  }
  for (const constraint of constraints) if (ordersCauses(constraint)) eachBan(rules, constraint, ban)
  markExogenous(rules)
  for (const constraint of constraints) if (!ordersCauses(constraint)) eachBan(rules, constraint, ban)
  for (let one = 0; one < size; one++)
    if (rules.exogenous[one])
      for (let other = 0; other < size; other++) if (!rules.exogenous[other]) ban(one, other, 'correlation')
  return rules
}

/** Tiers apply to whichever of their variables are in use; any other constraint needs all of its own. */
export function applies(constraint: Constraint, variables: { has(name: string): boolean }): boolean {
  return constraint.kind === 'tiers' || variablesOf(constraint).every((name) => variables.has(name))
}

/** It binds whole models, beyond what the tables of single arcs can say. */
export function bindsModels({ kind }: Constraint): boolean {
  return ['affects', 'neverAffects', 'independent', 'range', 'connected'].includes(kind)
}

/** Calls `ban` with each arc that the constraint rules out by itself. */
export function eachBan(
  { size, variables }: Pick<Rules, 'size' | 'variables'>,
  constraint: Constraint,
  ban: (from: number, to: number, kind: ArcKind) => void,
): void {
  const causes = (from: readonly number[], to: readonly number[]): void => {
    for (const cause of from) for (const effect of to) ban(cause, effect, 'cause')
  }
  const all = (name: string): number[] => variables.get(name)?.all ?? []
  const correlation = (one: string, other: string): void => {
    for (const from of variables.get(one)!.own)
      for (const to of variables.get(other)!.own) ban(from, to, 'correlation')
  }
  const everything = (): number[] => Array.from({ length: size }, (_, term) => term)
  switch (constraint.kind) {
    case 'outcome':
      return causes(all(constraint.variable), everything())
    case 'exogenous':
      return causes(everything(), all(constraint.variable))
    case 'tiers': {
      const tiers = constraint.tiers.map((tier) => tier.variables.flatMap(all))
      return tiers.forEach((tier, at) =>
        causes(tier, tiers.slice(0, constraint.tiers[at].forbidWithin ? at + 1 : at).flat()),
      )
    }
    case 'forbidden':
      if (constraint.arc === 'correlation') return correlation(constraint.from, constraint.to)
      return causes(all(constraint.from), all(constraint.to))
    case 'required':
      causes(all(constraint.to), all(constraint.from))
      if (constraint.arc === 'cause') return correlation(constraint.from, constraint.to)
      return causes(all(constraint.from), all(constraint.to))
    case 'affects':
      return causes(all(constraint.to), all(constraint.from))
    case 'neverAffects':
      return causes(all(constraint.from), all(constraint.to))
    case 'independent': {
      const [one, other] = constraint.between
      causes(all(one), all(other))
      causes(all(other), all(one))
      return correlation(one, other)
    }
  }
}

/** The arcs between terms that a required arc between variables stands for. */
function requiredLinks(rules: Rules, { from, to, arc }: ConstraintOf<'required'>): Link[] {
  const [one, other] = [rules.variables.get(from)!, rules.variables.get(to)!]
  if (arc === 'correlation')
    return one.own.flatMap((a) => other.own.map((b) => ({ from: a, to: b, kind: arc })))
  return [one.anchor, ...rules.needs[one.anchor]].map((term) => ({ from: term, to: other.anchor, kind: arc }))
}

export function requiredGraph(rules: Rules): Graph {
  const graph = emptyGraph(rules.size)
  for (const constraint of active(rules.constraints, 'required'))
    for (const link of requiredLinks(rules, constraint)) addLink(graph, link)
  return graph
}

function ordersCauses({ kind }: Constraint): boolean {
  return kind === 'outcome' || kind === 'tiers' || kind === 'forbidden'
}

/**
 * A variable that tiers and forbidden arcs leave no possible cause, outcomes apart, counts as set. That is an
 * inference, so it yields to a required correlation arc with a measured variable.
 */
function markExogenous({ size, variables, constraints, exogenous, mayCause }: Rules): void {
  const stated = new Set(active(constraints, 'exogenous').map(({ variable }) => variable))
  const restricted = new Set([
    ...active(constraints, 'tiers').flatMap(variablesOf),
    ...active(constraints, 'forbidden').flatMap(({ to, arc }) => (arc === 'cause' ? [to] : [])),
  ])
  const inferred = new Set(
    [...restricted].filter((name) => {
      const term = variables.get(name)?.anchor
      return term !== undefined && exogenous.every((_, from) => !mayCause[from * size + term])
    }),
  )
  const isSet = (name: string): boolean => stated.has(name) || inferred.has(name)
  const correlations = active(constraints, 'required').filter(({ arc }) => arc === 'correlation')
  for (let before = -1; before !== inferred.size;) {
    before = inferred.size
    for (const { from, to } of correlations)
      if (isSet(from) !== isSet(to)) inferred.delete(isSet(from) ? from : to)
  }
  for (const name of [...stated, ...inferred])
    for (const term of variables.get(name)!.all) exogenous[term] = 1
}

/** A prior is charged to the anchor, so any term of a variable that has one brings the anchor too. */
function needsOf(terms: readonly Term[], variables: Rules['variables'], withPrior: Set<string>): number[][] {
  const indices = new Map(terms.map(({ name }, index) => [name, index]))
  return terms.map((_, term) => {
    const needed = new Set([term])
    for (const member of needed) {
      for (const name of terms[member].needs) if (indices.has(name)) needed.add(indices.get(name)!)
      for (const name of terms[member].of) if (withPrior.has(name)) needed.add(variables.get(name)!.anchor)
    }
    return [...needed].slice(1).sort((a, b) => a - b)
  })
}

function variableTerms(terms: readonly Term[]): Map<string, VariableTerms> {
  const variables = new Map<string, VariableTerms>()
  terms.forEach(({ of }, term) => {
    for (const name of of) {
      if (!variables.has(name)) variables.set(name, { all: [], own: [], anchor: term })
      variables.get(name)!.all.push(term)
      if (of.length === 1) variables.get(name)!.own.push(term)
    }
  })
  for (const entry of variables.values())
    entry.anchor = entry.own.find((term) => terms[term].kind === 'plain') ?? entry.own[0] ?? entry.anchor
  return variables
}
