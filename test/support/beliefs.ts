import { momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import type { DataSummary } from '#shared/data/prepared.ts'
import { InputError } from '#shared/errors.ts'
import { withConstraints } from '#shared/knowledge/edit.ts'
import type { Constraint, Heuristic, Knowledge } from '#shared/knowledge/knowledge.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { type SearchOptions, searchOptionsSchema } from '#shared/search/options.ts'
import { randomOrder, randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { Judge } from './judge.ts'
import { modelOf } from './models.ts'

export const searchOptions = (options: Partial<SearchOptions> = {}) => searchOptionsSchema.parse(options)

/** Undefined if the input is refused; any other failure is thrown. */
export async function unlessRefused<Value>(
  attempt: () => Value | Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await attempt()
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

export function randomData(variables: number, degree: number, rows: number, seed: number): DataSummary {
  const { names, columns } = randomProblem(variables, degree, rows, seed)
  return summaryOf(momentsOf(names, columns))
}

/** Simulated rows in which each cause of "a>b" has the same weight, and each "a~b" is a shared source of noise. */
export function dataFrom(text: string, variables: string[], rows = 500, weight = 0.7, seed = 1): DataSummary {
  const random = randomSource(seed)
  const noise = () => Float64Array.from({ length: rows }, random.normal)
  const columns = new Map(variables.map((name) => [name, noise()]))
  const add = (to: string, source: Float64Array) =>
    source.forEach((value, row) => (columns.get(to)![row] += weight * value))
  const { arcs } = modelOf(text)
  for (const { from, to } of arcs.filter(({ kind }) => kind === 'correlation')) {
    const shared = noise().map((value) => 1.5 * value)
    for (const name of [from, to]) add(name, shared)
  }
  for (const name of variables)
    for (const { from, to, kind } of arcs) if (kind === 'cause' && to === name) add(to, columns.get(from)!)
  return summaryOf(momentsOf(variables, [...columns.values()]))
}

export const cause = (kind: 'required' | 'forbidden', from: string, to: string): Constraint => ({
  kind,
  from,
  to,
  arc: 'cause',
})

export const independent = (one: string, other: string, ...given: string[]): Constraint => ({
  kind: 'independent',
  between: [one, other],
  given,
})

/** Each tier is names with spaces between them, after a `*` if there are no causes within it. */
export const tiers = (...lanes: string[]): Constraint => ({
  kind: 'tiers',
  tiers: lanes.map((lane) => ({
    variables: lane.replace('*', '').trim().split(' '),
    forbidWithin: lane.startsWith('*'),
  })),
})

const MEASURES: Heuristic[] = [
  'rSquared',
  'adjustedRSquared',
  'arcs',
  'variables',
  'size',
  'parsimony',
  'linkCorrelation',
  'attenuation',
  'bandwidth',
]

/**
 * A random mix of every kind of constraint. Most are true of one random model that has nothing to do with the
 * data, so that they can usually hold together and usually bind.
 */
export function randomKnowledge(data: DataSummary, seed: number, correlations = true): Knowledge {
  const random = randomSource(seed)
  const { arcs } = randomProblem(data.variables.length, 2, 3, seed + 7919).truth
  const judge = new Judge(data.moments, [])
  const wanted = 1 + random.integer(5)
  const knowledge: Knowledge = []
  while (knowledge.length < wanted) {
    const constraint = randomConstraint(data.variables, random, (heuristic) => judge.measure(heuristic, arcs))
    const requiresCorrelation = constraint.kind === 'required' && constraint.arc === 'correlation'
    if (requiresCorrelation && !correlations) continue
    if (requiresCorrelation || judge.holds(constraint, arcs) || random.uniform() < 0.05)
      knowledge.push(random.uniform() < 0.05 ? { ...constraint, off: true } : constraint)
    if (constraint.kind === 'connected' && knowledge.at(-1) === constraint) {
      const sink = data.variables.find((name) => arcs.every(({ from }) => from !== name))!
      knowledge.push({ kind: 'outcome', variable: sink })
    }
  }
  return withConstraints([], knowledge)
}

function randomConstraint(
  variables: string[],
  random: Random,
  measure: (heuristic: Heuristic) => number,
): Constraint {
  const shuffled = randomOrder(variables.length, random).map((at) => variables[at])
  const [from, to, ...rest] = shuffled
  const arc = random.uniform() < 0.3 ? 'correlation' : 'cause'
  const heuristic = MEASURES[random.integer(MEASURES.length)]
  const cut = 1 + random.integer(2)
  const lanes = [shuffled.slice(0, cut), shuffled.slice(cut, cut + 1 + random.integer(3))]
  const choices: Constraint[] = [
    { kind: 'outcome', variable: from },
    { kind: 'exogenous', variable: from },
    { kind: 'exogenous', variable: to },
    {
      kind: 'tiers',
      tiers: lanes.map((lane) => ({ variables: lane, forbidWithin: random.uniform() < 0.4 })),
    },
    { kind: 'required', from, to, arc },
    { kind: 'forbidden', from, to, arc },
    { kind: 'affects', from, to },
    { kind: 'affects', from: to, to: from },
    { kind: 'neverAffects', from, to },
    { kind: 'likely', from, to, probability: 0.02 + 0.96 * random.uniform() },
    independent(from, to),
    independent(from, to, ...rest.slice(0, 1 + random.integer(2))),
    { kind: 'range', heuristic, [random.uniform() < 0.5 ? 'min' : 'max']: measure(heuristic) },
    { kind: 'connected' },
  ]
  return choices[random.integer(choices.length)]
}
