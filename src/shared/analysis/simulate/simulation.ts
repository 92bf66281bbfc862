import type { Prepared } from '../../data/prepared.ts'
import type { Column, Table } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { fitModel } from '../../fit/fit.ts'
import { active, type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import type { Model } from '../../graph/model.ts'
import { overVariables } from './overlap.ts'
import { type Random, randomSource } from '../../numeric/random.ts'
import { abridged, whole } from '../../text.ts'
import { drawColumns } from './draw.ts'
import { fittedPopulation, type Population } from './population.ts'
import { standardized } from './random-model.ts'
import { type RandomModel, type Sampling, SIMULATION_LIMITS, type Weights } from './request.ts'
import { columnOf, resampledSettings } from './settings.ts'
import { RANDOM_OUTCOME, randomStructure, withoutHidden } from './structure.ts'
import { appendixWeights, signedWeights } from './weights.ts'

export type Blueprint =
  | ({ kind: 'random'; weights: Weights } & RandomModel)
  /** A model over variables, whose weights are drawn. */
  | { kind: 'drawn'; weights: Weights; model: Model; outcomes: string[]; hidden: string[] }
  /** A model over terms, whose weights are its estimates on the data. */
  | { kind: 'fitted'; model: Model; prepared: Prepared; set: string[]; outcomes: string[]; hidden: string[] }

export interface Simulation {
  table: Table
  /** What is true of the table's columns. */
  truth: Model
  outcomes: string[]
  /** All that the data were drawn from, hidden variables included. */
  population: Population
  hidden: string[]
}

/** For a model of real data, which lend it their estimates or only their variables. */
export function blueprintOf(
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  weights: Weights | 'fitted',
  hidden: string[],
): Blueprint {
  const structure = overVariables(model, prepared.summary.terms)
  const outcomes = outcomesOf(knowledge).filter((name) => structure.variables.includes(name))
  if (weights !== 'fitted') return { kind: 'drawn', weights, model: structure, outcomes, hidden }
  const set = active(knowledge, 'exogenous').map(({ variable }) => variable)
  return { kind: 'fitted', model, prepared, set, outcomes, hidden }
}

export function simulate(blueprint: Blueprint, sampling: Sampling): Simulation {
  const random = randomSource(sampling.seed)
  if (blueprint.kind === 'random') {
    const { variables, degree, hiddenCauses, weights } = blueprint
    const { model, hidden } = randomStructure(variables, degree, hiddenCauses, random)
    return fromDrawn({ kind: 'drawn', weights, model, outcomes: [RANDOM_OUTCOME], hidden }, sampling, random)
  }
  return blueprint.kind === 'drawn'
    ? fromDrawn(blueprint, sampling, random)
    : fromFitted(blueprint, sampling, random)
}

function fromDrawn(blueprint: Blueprint & { kind: 'drawn' }, sampling: Sampling, random: Random): Simulation {
  const { model, outcomes, weights } = blueprint
  checkRequest(model, blueprint, sampling.rows)
  const population =
    weights === 'appendix' ? appendixWeights(model, outcomes, random) : signedWeights(model, random)
  const columns = drawColumns(population, sampling.rows, random, sampling).map(
    // Signed weights let variances grow along the causal order, which would give that order away.
    (values, index): Column => ({
      type: 'number',
      name: model.variables[index],
      values: weights === 'signed' ? standardized(values) : values,
      unreadable: [],
    }),
  )
  return measured(model, columns, population, blueprint, sampling.rows)
}

function fromFitted(
  blueprint: Blueprint & { kind: 'fitted' },
  sampling: Sampling,
  random: Random,
): Simulation {
  const { model, prepared, set } = blueprint
  const { summary } = prepared
  const truth = overVariables(model, summary.terms)
  checkRequest(truth, blueprint, sampling.rows)
  const population = populationOf(model, prepared)
  const given = resampledSettings(model, prepared, set, sampling, random)
  const drawn = drawColumns(population, sampling.rows, random, { ...sampling, given })
  const terms = new Map(population.variables.map((name, index) => [name, given.get(name) ?? drawn[index]]))
  const columns = summary.variables
    .filter((variable) => truth.variables.includes(variable))
    .map((variable) => columnOf(variable, summary, terms, given))
  return measured(truth, columns, population, blueprint, sampling.rows)
}

/** The population that the model's estimates describe. */
export function populationOf(model: Model, prepared: Prepared): Population {
  const fit = fitModel(model, prepared)
  if (!fit.converged)
    throw new InputError('The fit of this model did not converge, so it has no estimates to draw data from.')
  return fittedPopulation(fit, prepared.summary.moments)
}

type Roles = { outcomes: string[]; hidden: string[] }

function checkRequest({ variables }: Model, { outcomes, hidden }: Roles, rows: number): void {
  const unknown = [...hidden, ...outcomes].find((name) => !variables.includes(name))
  if (unknown !== undefined)
    throw new InputError(`"${unknown}" is not a variable of the model, which has ${abridged(variables, 30)}.`)
  if (variables.filter((name) => !hidden.includes(name)).length < 2)
    throw new InputError('At least two variables must stay measured. Hide fewer, or use a larger model.')
  checkCells(variables.length, rows)
}

export function checkCells(variables: number, rows: number): void {
  if (variables * rows > SIMULATION_LIMITS.cells)
    throw new InputError(
      `A simulation holds at most ${whole(SIMULATION_LIMITS.cells)} values. With ${whole(variables)} variables, ask for at most ${whole(Math.floor(SIMULATION_LIMITS.cells / variables))} rows.`,
    )
}

function measured(
  model: Model,
  columns: Column[],
  population: Population,
  roles: Roles,
  rows: number,
): Simulation {
  const { outcomes, hidden } = roles
  return {
    table: { kind: 'table', rows, columns: columns.filter(({ name }) => !hidden.includes(name)) },
    truth: withoutHidden(model, hidden),
    outcomes: outcomes.filter((name) => !hidden.includes(name)),
    population,
    hidden,
  }
}
