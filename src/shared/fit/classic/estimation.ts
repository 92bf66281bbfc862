import type { Prepared } from '../../data/prepared.ts'
import { InputError } from '../../errors.ts'
import { causalOrder, type Graph, toGraph } from '../../graph/graph.ts'
import { arcText, type Model, pairKey } from '../../graph/model.ts'
import { cohenSolution, suitsCohen } from './cohen.ts'
import { solveIncomplete } from './missing.ts'
import { parametersOf } from './parameters.ts'
import type { FitMethod, FitOptions } from '../result.ts'
import { loglAt, observedNormal, type Sample, sampleOf } from './sample.ts'
import { type Fitted, noSampling, robustSampling, type Sampling, standardSampling } from './sampling.ts'
import { impliedCovariance, solve } from './solution.ts'

/** A fitted model with the sampling covariance of its estimates: what every later analysis starts from. */
export interface Estimation extends Fitted {
  model: Model
  sampling: Sampling
  method: FitMethod
}

export function estimateModel(
  model: Model,
  prepared: Prepared,
  options: Partial<FitOptions> = {},
): Estimation {
  const graph = checkedGraph(model)
  const sample = sampleOf(model.variables, prepared)
  const incomplete = sample.patterns !== undefined
  if (options.estimator === 'cohen1993' && suitsCohen(graph)) {
    const solution = cohenSolution(sample.correlation, graph, causalOrder(graph)!)
    const parameters = parametersOf(solution, false)
    return {
      model,
      sample,
      solution,
      parameters,
      normal: { ...observedNormal(sample), covariance: impliedCovariance(solution) },
      observed: sample.correlation,
      logl: NaN,
      sampling: noSampling(parameters),
      method: { estimator: 'cohen1993', errors: 'none', incomplete },
    }
  }
  const errors = errorsOf(sample, options)
  const robust = errors === 'robust' || errors === 'clustered'
  const fitted = fitGraph(sample, graph, robust)
  const sampling = robust ? robustSampling(fitted) : standardSampling(fitted)
  const clusters = errors === 'clustered' ? sampling.units : undefined
  return {
    ...fitted,
    model,
    sampling,
    method: { estimator: 'ml', errors, incomplete, ...(clusters && { clusters }) },
  }
}

/** By maximum likelihood. Intercepts are parameters where values are missing or the errors are to be robust. */
export function fitGraph(sample: Sample, graph: Graph, robust: boolean): Fitted {
  const order = causalOrder(graph)!
  if (sample.patterns) {
    const { solution, normal, expected, logl } = solveIncomplete(
      sample.patterns,
      observedNormal(sample),
      graph,
      order,
    )
    return {
      sample,
      solution,
      parameters: parametersOf(solution, true),
      normal,
      observed: expected.covariance,
      logl,
    }
  }
  const solution = solve(sample.correlation, graph, order)
  return {
    sample,
    solution,
    parameters: parametersOf(solution, robust),
    normal: { ...observedNormal(sample), covariance: impliedCovariance(solution) },
    observed: sample.correlation,
    logl: loglAt(sample, solution.deviance),
  }
}

/** A variable's standard deviation under the model, on the standardised scale. */
export function impliedSd({ normal }: Pick<Fitted, 'normal'>, variable: number): number {
  return Math.sqrt(normal.covariance[variable * normal.means.length + variable])
}

/** A variable's index in a model, for a name that the user gave. */
export function variableIndex({ variables }: Model, name: string): number {
  const index = variables.indexOf(name)
  if (index < 0) throw new InputError(`"${name}" is not a variable of the model.`)
  return index
}

function errorsOf({ approximate, rows }: Sample, { robust }: Partial<FitOptions>): FitMethod['errors'] {
  if (approximate) return 'approximate'
  if (rows?.clusters) return 'clustered'
  return robust && rows ? 'robust' : 'standard'
}

function checkedGraph(model: Model): Graph {
  const pairs = new Set<string>()
  for (const arc of model.arcs) {
    const key = pairKey(arc.from, arc.to)
    if (arc.from === arc.to) throw new InputError(`${arcText(arc)} joins a variable to itself. Remove it.`)
    if (pairs.has(key)) throw new InputError(`"${arc.from}" and "${arc.to}" have two arcs. Keep one.`)
    pairs.add(key)
  }
  const graph = toGraph(model)
  if (!causalOrder(graph)) throw new InputError('The causes form a cycle. Remove or reverse one of its arcs.')
  return graph
}
