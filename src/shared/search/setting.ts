import { cholesky } from '../numeric/flat.ts'
import { memo } from '../memo.ts'
import { correlationOf, selectMoments } from '../data/columns/moments.ts'
import type { DataSummary, Moments, Term } from '../data/prepared.ts'
import { active, type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { bindsModels, compileRules, type Rules } from '../knowledge/rules.ts'
import { type Graph, toGraph } from '../graph/graph.ts'
import type { Arc } from '../graph/model.ts'
import { byName } from '../text.ts'

/**
 * Data and knowledge by index: enough to score, check and mark any model. Indices are terms in the order of
 * their sorted names, so that ties break the same way whatever the order of the columns. Tables over
 * pairs are read at `from * size + to`.
 */
export interface Setting {
  size: number
  names: string[]
  terms: Term[]
  /** For each term, the anchor of its variable, or −1 for a product. Undefined if every variable is one term. */
  variableOf?: Int32Array
  /** The evidence that the score counts. */
  n: number
  /** Positive definite, even where the data are singular. */
  correlation: Float64Array
  /** The charge for one coefficient. */
  penalty: number
  /** The score of the model without arcs. */
  emptyScore: number
  /** What a likely or unlikely cause adds to the score; undefined without priors. */
  priorCharge?: Float64Array
  outcomes: number[]
  rules: Rules
  /** Some constraint binds whole models (paths, independences, ranges, `connected`), beyond the tables of arcs. */
  bindsModels: boolean
}

/** Data are near singular if some variable keeps less than this share of its variance, given those before it. */
const NEAR_SINGULAR = 1e-7

/** The share of noise that such data are then credited with, so that no likelihood is infinite. */
const RIDGE = 1e-8

export function settingOf(
  data: DataSummary,
  knowledge: Knowledge,
  options: { penalty?: number } = {},
): Setting {
  const terms = data.terms.toSorted((a, b) => byName(a.name, b.name))
  const names = terms.map(({ name }) => name)
  const size = names.length
  const moments = selectMoments(data.scoreMoments ?? data.moments, names)
  const { n } = moments
  const rules = compileRules(terms, [...knowledge, ...data.implied])
  const logVariance = (term: number): number => Math.log(moments.covariance[term * size + term] || 1)
  const anchor = (name: string): number => rules.variables.get(name)!.anchor
  return {
    size,
    names,
    terms,
    variableOf:
      rules.variables.size < size
        ? Int32Array.from(terms, ({ of }) => (of.length > 1 ? -1 : anchor(of[0])))
        : undefined,
    n,
    correlation: positiveDefinite(correlationOf(moments), names, data.scoreMoments ?? data.moments),
    penalty:
      options.penalty === undefined
        ? Math.log(n) + 2 * Math.log(rules.variables.size)
        : options.penalty * Math.log(n),
    emptyScore: n * names.reduce((sum, _, term) => sum + Math.log(2 * Math.PI) + 1 + logVariance(term), 0),
    priorCharge: priorCharges(rules),
    outcomes: outcomesOf(rules.constraints)
      .map(anchor)
      .sort((a, b) => a - b),
    rules,
    bindsModels: rules.constraints.some(bindsModels),
  }
}

/** Arcs between terms, by the setting's indices. Terms that they do not name stand alone. */
export function graphIn({ names }: Setting, arcs: readonly Arc[]): Graph {
  return toGraph({ variables: names, arcs: [...arcs] })
}

/** What a cause of this prior probability adds to the score: minus twice the log odds. */
export function priorPoints(probability: number): number {
  return -2 * Math.log(probability / (1 - probability))
}

/** A prior is charged to the anchor, which is in an equation whenever any term of its variable is. */
function priorCharges({ size, variables, constraints }: Rules): Float64Array | undefined {
  const priors = active(constraints, 'likely')
  if (priors.length === 0) return undefined
  const charges = new Float64Array(size * size)
  for (const { from, to, probability } of priors)
    charges[variables.get(from)!.anchor * size + variables.get(to)!.anchor] = priorPoints(probability)
  return charges
}

/** The test is most of the cost of a large setting, and each edit of a model needs several settings. */
const farFromSingular = memo<Moments, boolean>(1)

function positiveDefinite(correlation: Float64Array, names: string[], source: Moments): Float64Array {
  const size = names.length
  const sound = farFromSingular(source, names, () => {
    const indices = Array.from({ length: size }, (_, index) => index)
    const factor = new Float64Array(size * size)
    const clear = (index: number): boolean => factor[index * size + index] ** 2 > NEAR_SINGULAR
    return cholesky(correlation, size, indices, factor) && indices.every(clear)
  })
  if (sound) return correlation
  return correlation.map((value, at) => (at % (size + 1) === 0 ? 1 : value * (1 - RIDGE)))
}
