import { correlationOf, deviationsOf, momentsOf } from '../../data/columns/moments.ts'
import type { Prepared } from '../../data/prepared.ts'
import { hasMissing, pick, rowsWhere } from '../../data/columns/rows.ts'
import { InputError } from '../../errors.ts'
import { emMoments, solveIncomplete } from '../../fit/classic/missing.ts'
import { expectedMoments, patternsOf, type ScaledColumns } from '../../fit/classic/patterns.ts'
import { termColumns, withRows } from '../../fit/classic/sample.ts'
import { impliedCovariance, type Solution, solve } from '../../fit/classic/solution.ts'
import { causalOrder, type Graph, toGraph } from '../../graph/graph.ts'
import type { Model } from '../../graph/model.ts'
import { randomSource } from '../../numeric/random.ts'
import { randomOrder } from '../simulate/random-model.ts'
import { counted } from '../../text.ts'

export interface HeldOutFit {
  /** The mean log-likelihood of a held-out row, in the data's units. */
  logl: number
  /** How far that falls short of the best model's, and the standard error of the gap over the folds. */
  behind: number
  behindSe: number
  /** How much of each outcome's variance its direct causes predict in held-out rows. It can be negative. */
  rSquared: { variable: string; value: number | null }[]
}

export interface CrossValidation {
  /** Those in which every model could be fitted. */
  folds: number
  byCluster: boolean
  models: HeldOutFit[]
}

const FOLDS = 10
const SEED = 1

/** Each row's fold. Rows of one cluster share a fold, so that no configuration is predicted from its replicates. */
export function foldsOf(rows: number, clusters?: Int32Array): Int32Array {
  const units = clusters ? clusters.reduce((most, unit) => Math.max(most, unit), 0) + 1 : rows
  const folds = new Int32Array(units)
  randomOrder(units, randomSource(SEED)).forEach((unit, place) => (folds[unit] = place % FOLDS))
  return clusters ? clusters.map((unit) => folds[unit]) : folds
}

/** Refits each model without a tenth of the rows and judges it on those, ten times. The models share their terms. */
export function crossValidate(
  models: readonly Model[],
  prepared: Prepared,
  outcomes: readonly string[],
  stopped: () => boolean = () => false,
): CrossValidation {
  const data = withRows(prepared, 'Cross-validation')
  const { variables } = models[0]
  const columns = termColumns(data, variables)
  const graphs = models.map(({ arcs }) => toGraph({ variables, arcs }))
  const targets = outcomes.map((name) => variables.indexOf(name)).filter((index) => index >= 0)
  const folds = foldsOf(columns[0].length, data.rows.clusters)
  const results: Fold[] = []
  for (let fold = 0; fold < FOLDS; fold++) {
    if (stopped()) throw new InputError('Cross-validation was stopped.')
    const [training, held] = [false, true].map((inFold) => {
      const rows = rowsWhere(folds.length, (row) => (folds[row] === fold) === inFold)
      return columns.map((column) => pick(column, rows))
    })
    const result = held[0].length > 0 && judge(graphs, variables, training, held, targets)
    if (result) results.push(result)
  }
  if (results.length < 2)
    throw new InputError(
      'There are too few rows to cross-validate: the models cannot be fitted with some left out.',
    )

  const rows = sumOf(results, (fold) => fold.rows)
  const logl = graphs.map((_, at) => sumOf(results, (fold) => fold.models[at].logl) / rows)
  const best = logl.indexOf(Math.max(...logl))
  return {
    folds: results.length,
    byCluster: data.rows.clusters !== undefined,
    models: graphs.map((_, at) => {
      const behind = logl[best] - logl[at]
      const spread = sumOf(
        results,
        (fold) => (fold.models[best].logl - fold.models[at].logl - behind * fold.rows) ** 2,
      )
      const rSquared = targets.map((target, k) => {
        const [left, total] = [0, 1].map((part) => sumOf(results, (fold) => fold.models[at].squares[k][part]))
        return { variable: variables[target], value: total > 0 ? 1 - left / total : null }
      })
      const behindSe = Math.sqrt((spread * results.length) / (results.length - 1)) / rows
      return { logl: logl[at], behind, behindSe, rSquared }
    }),
  }
}

export function crossValidationText({ folds, byCluster }: CrossValidation): string {
  return `Cross-validated in ${counted(folds, 'fold')}${byCluster ? ' of whole units' : ''}. Each fold refits the coefficients, not the choice of arcs.`
}

interface Fold {
  rows: number
  models: { logl: number; squares: [number, number][] }[]
}

/** Undefined if some model cannot be fitted without these rows, as when they hold all of a category's level. */
function judge(
  graphs: Graph[],
  names: string[],
  training: Float64Array[],
  held: Float64Array[],
  targets: number[],
): Fold | undefined {
  const incomplete = training.some(hasMissing)
  const moments = incomplete ? emMoments(names, training) : momentsOf(names, training)
  const { means } = moments
  const sd = deviationsOf(moments)
  if (!sd.every((each) => each > 0)) return undefined
  const observed = { means: new Float64Array(names.length), covariance: correlationOf(moments) }
  const trainingPatterns = incomplete && patternsOf({ columns: training, means, sd })
  const heldPatterns = patternsOf({ columns: held, means, sd })
  const units = sumOf(
    [...held.keys()],
    (i) => Math.log(sd[i]) * held[i].reduce((n, value) => n + (Number.isNaN(value) ? 0 : 1), 0),
  )
  const models: Fold['models'] = []
  for (const graph of graphs) {
    const order = causalOrder(graph)!
    const full = trainingPatterns && solveIncomplete(trainingPatterns, observed, graph, order)
    const solution = full ? full.solution : solve(observed.covariance, graph, order)
    if (!solution.converged || !Number.isFinite(solution.deviance)) return undefined
    const normal = full ? full.normal : { means: observed.means, covariance: impliedCovariance(solution) }
    const centred = { columns: held, means: means.map((mean, i) => mean + sd[i] * normal.means[i]), sd }
    const logl = expectedMoments(heldPatterns, normal).logl - units
    if (!Number.isFinite(logl)) return undefined
    models.push({ logl, squares: targets.map((target) => squaresOf(solution, target, centred)) })
  }
  return { rows: heldPatterns.n, models }
}

/** The squared errors of the target's equation, and of its mean alone, over the rows that have all its values. */
function squaresOf(
  { graph, weights }: Solution,
  target: number,
  { columns, means, sd }: ScaledColumns,
): [number, number] {
  let [left, total] = [0, 0]
  for (let row = 0; row < columns[target].length; row++) {
    const deviation = columns[target][row] - means[target]
    let error = deviation
    graph.parents[target].forEach((cause, at) => {
      error -= (weights[target][at] * sd[target] * (columns[cause][row] - means[cause])) / sd[cause]
    })
    if (Number.isNaN(error)) continue
    left += error * error
    total += deviation * deviation
  }
  return [left, total]
}

function sumOf<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0)
}
