import type { Term } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import { directedPath, toGraph } from './graph.ts'
import { type Arc, arcText, type Model, pairKey } from './model.ts'
import { collapseArcs, expandArcs, termsOf, withOwnCorrelations } from '../equations/terms.ts'

// Edits name variables, as a diagram does, and change a model over terms. Arcs that an edit does not name keep
// the terms that they have. An edit that would not leave a valid model throws an InputError that says why.

/** Takes away whatever arc joins the two, with every product through which one acts on the other. */
export function withoutArc(
  model: Model,
  { from, to }: Pick<Arc, 'from' | 'to'>,
  terms: readonly Term[],
): Model {
  const pair = pairKey(from, to)
  const dropped = new Set(
    collapseArcs(model.arcs, terms).flatMap((arc) => (pairKey(arc.from, arc.to) === pair ? arc.parts : [])),
  )
  return { ...model, arcs: model.arcs.filter((arc) => !dropped.has(arc)) }
}

/** Adds an arc in place of any other between the two, and so also reverses or retypes one. */
export function withArc(model: Model, arc: Arc, terms: readonly Term[]): Model {
  const { from, to, kind } = arc
  if (from === to) throw new InputError(`An arc joins two different variables, not ${from} to itself.`)
  const base = withoutArc(withVariable(withVariable(model, from, terms), to, terms), arc, terms)
  const present = new Set(base.variables)
  const usable = terms.filter(({ name }) => present.has(name))
  const causes = collapseArcs(base.arcs, usable).filter((other) => other.kind === 'cause')
  if (kind === 'cause') {
    refuseShapedEffect(to, usable)
    refuseCycle(arc, causes)
  }
  const siblings = kind === 'cause' ? causes.filter((other) => other.to === to) : []
  const added = collapseArcs(expandArcs([...siblings, arc], usable), usable)
    .filter((other) => other.kind === kind && pairKey(other.from, other.to) === pairKey(from, to))
    .flatMap(({ parts }) => parts)
  const linked = new Set(base.arcs.map((other) => pairKey(other.from, other.to)))
  return {
    ...base,
    arcs: [...base.arcs, ...added.filter((part) => !linked.has(pairKey(part.from, part.to)))],
  }
}

function withVariable(model: Model, variable: string, terms: readonly Term[]): Model {
  const own = termsOf(variable, terms)
  const names = own.length > 0 ? own.map(({ name }) => name) : [variable]
  if (names.some((name) => model.variables.includes(name))) return model
  return { variables: [...model.variables, ...names], arcs: withOwnCorrelations(model.arcs, own) }
}

export function withoutVariable(model: Model, variable: string, terms: readonly Term[]): Model {
  const dropped = new Set([
    variable,
    ...terms.filter(({ of }) => of.includes(variable)).map(({ name }) => name),
  ])
  const variables = model.variables.filter((name) => !dropped.has(name))
  if (variables.length === 0) throw new InputError('A model needs at least one variable.')
  return { variables, arcs: model.arcs.filter(({ from, to }) => !dropped.has(from) && !dropped.has(to)) }
}

/** Every term, and no arcs but those that hold by construction. */
export function blankModel(terms: readonly Term[]): Model {
  return { variables: terms.map(({ name }) => name), arcs: withOwnCorrelations([], terms) }
}

function refuseShapedEffect(variable: string, terms: readonly Term[]): void {
  const shaped = terms.find(({ kind, of }) => kind !== 'plain' && of.includes(variable))
  if (shaped?.kind === 'indicator')
    throw new InputError(
      `${variable} is a category, so it can only be a cause. To explain it, pick one of its levels on the Data page.`,
    )
  if (shaped)
    throw new InputError(
      `${variable} is set and enters with a curve or an interaction, so it can only be a cause. Change its role on the Data page first.`,
    )
}

function refuseCycle(arc: Arc, causes: Arc[]): void {
  const variables = [...new Set([arc, ...causes].flatMap(({ from, to }) => [from, to]))]
  const back = directedPath(toGraph({ variables, arcs: causes }), 1, 0)
  if (back)
    throw new InputError(
      `${arcText(arc)} would make a cycle, since ${back.map((index) => variables[index]).join(' → ')}. Delete or reverse one of those arcs first.`,
    )
}
