import { selectMoments } from '../../data/columns/moments.ts'
import type { DataSummary } from '../../data/prepared.ts'
import { outcomesOf } from '../../knowledge/knowledge.ts'
import { scoreModel } from '../../search/score.ts'
import { overVariables, sharedLinks, sharedPaths } from '../simulate/overlap.ts'
import { counted, whole } from '../../text.ts'
import { type Compared, scoreWeights, type Weighted } from './compared.ts'
import { type Relation, relationOf, whyIncomparable } from './relation.ts'

/** How many links or paths two models share, and how many each has. */
export interface Shared {
  shared: number
  counts: [number, number]
}

export interface Pairing extends Relation {
  links: Shared
  /** Directed paths to an outcome, or to any variable where there is no outcome. */
  paths: Shared
}

export interface Comparison {
  models: Compared[]
  /** Whether each model shares its rows and variables with the first. */
  comparable: boolean[]
  /** Null for a model that cannot be compared with the first, or did not converge. */
  scores: (number | null)[]
  weights: (number | null)[]
  pairs: Pairing[]
}

/**
 * Models of one run can bring their `scores`. Any others are scored anew under the first model's knowledge, so
 * that they stand level.
 */
export function compareModels(
  models: Compared[],
  options: { penalty?: number; scores?: number[] } = {},
): Comparison {
  const [first] = models
  const comparable = models.map((each) => !whyIncomparable(first, each))
  const data = dataOf(first)
  const scores = models.map(({ model, fit }, at) => {
    const score =
      comparable[at] && fit.converged
        ? (options.scores?.[at] ?? scoreModel(model, data, first.knowledge, options))
        : NaN
    return Number.isFinite(score) ? score : null
  })
  const weighable = scores.filter((score) => score !== null).length > 1
  return {
    models,
    comparable,
    scores,
    weights: scoreWeights(scores).map((weight, at) => (weighable && scores[at] !== null ? weight : null)),
    pairs: models.flatMap((one, at) => models.slice(at + 1).map((other) => pairingOf(one, other))),
  }
}

/** By score where all can be scored together, and equally otherwise. */
export function weighted({ models, weights }: Comparison): Weighted[] {
  const byScore = !weights.includes(null)
  return models.map((each, at) => ({ ...each, weight: byScore ? weights[at]! : 1 / models.length }))
}

export function sharedText({ links, paths }: Pairing): string {
  const part = ({ shared, counts }: Shared, noun: string): string =>
    `${counted(shared, noun)} (of ${counts.map(whole).join(' and ')})`
  return `They share ${part(links, 'link')} and ${part(paths, 'path')}.`
}

function pairingOf(one: Compared, other: Compared): Pairing {
  const [first, second] = [one, other].map(({ model, data }) => overVariables(model, data.terms))
  const outcomes = outcomesOf([...one.knowledge, ...other.knowledge])
  const [links, paths] = [sharedLinks(second, first), sharedPaths(second, first, outcomes)].map(
    ({ shared, inTruth, inFound }): Shared => ({ shared, counts: [inTruth, inFound] }),
  )
  return { ...relationOf(one, other), links, paths }
}

/** The data of a model's own terms. */
function dataOf({ model, data }: Compared): DataSummary {
  const own = new Set(model.variables)
  const terms = data.terms.filter(({ name }) => own.has(name))
  if (terms.length === data.terms.length) return data
  const names = terms.map(({ name }) => name)
  return {
    ...data,
    variables: data.variables.filter((variable) => terms.some(({ of }) => of.includes(variable))),
    terms,
    moments: selectMoments(data.moments, names),
    scoreMoments: data.scoreMoments && selectMoments(data.scoreMoments, names),
  }
}
