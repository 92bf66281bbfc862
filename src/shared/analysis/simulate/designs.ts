/** The papers' experiments, rebuilt from their text. Their figures are lost, so the structures are reconstructions. */

import { randomSource } from '../../numeric/random.ts'
import { drawColumns } from './draw.ts'
import type { Population } from './population.ts'
import type { Simulated } from './random-model.ts'
import { modelFrom, randomStructure, withoutHidden } from './structure.ts'
import { appendixWeights, signedWeights } from './weights.ts'

const WEIGHT_SETS = 12

/** Cohen et al. (1993), experiment 2. */
export const FOUR_VARIABLES = {
  models: ['A>B B>C B>D C>D', 'A>D B>D C>D', 'A>B B>C C>D', 'A>C B>C C>D A>D', 'A~B A>C B>D C>D'],
  names: ['A', 'B', 'C', 'D'],
  outcome: 'D',
  sizes: [10, 30, 50, 100],
}

/** 5 models × 12 sets of weights × 4 sample sizes. */
export function fourVariableTrials(seed: number, exact: boolean = false): Simulated[] {
  const { models, names, outcome, sizes } = FOUR_VARIABLES
  const random = randomSource(seed)
  return models.flatMap((text) => {
    const truth = modelFrom(text, names)
    return Array.from({ length: WEIGHT_SETS }, () => {
      const population = appendixWeights(truth, [outcome], random)
      return sizes.map((rows) => ({
        names,
        columns: drawColumns(population, rows, random, { exact }),
        truth,
      }))
    }).flat()
  })
}

/** Ballesteros (1994). T1 and T2 are not measured. X1 and X5 cause Y; X2 and X3 only seem to. */
export const HIDDEN_CAUSES = {
  models: [
    'T1>X2 T1>X3 T2>X3 X2>X1 X4>X1 X1>Y X5>Y T2>Y',
    'X2>X3 T2>X3 X2>X1 X4>X1 X1>Y X5>Y T2>Y',
    'T1>X2 T1>X3 X4>X3 T2>X3 X1>Y X5>Y T2>Y',
    'T1>X1 T1>X2 X2>X3 X4>X3 T2>X3 X1>Y X5>Y T2>Y',
  ],
  names: ['X1', 'X2', 'X3', 'X4', 'X5', 'Y'],
  hidden: ['T1', 'T2'],
  outcome: 'Y',
  causes: ['X1', 'X5'],
  decoys: ['X2', 'X3'],
  sizes: [100, 500, 1000],
}

/** 4 models × 12 sets of weights × 3 sample sizes. Weights are ±[0.5, 1.5], and every residual has variance 1. */
export function hiddenCauseTrials(seed: number, exact: boolean = false): Simulated[] {
  const { models, names, hidden, sizes } = HIDDEN_CAUSES
  const variables = [...names, ...hidden]
  const random = randomSource(seed)
  const weight = (): number => (random.uniform() < 0.5 ? -1 : 1) * (0.5 + random.uniform())
  return models.flatMap((text) => {
    const model = modelFrom(text, variables)
    const truth = withoutHidden(model, hidden)
    return Array.from({ length: WEIGHT_SETS }, () => {
      const population: Population = {
        variables,
        arcs: model.arcs.map((arc) => ({ ...arc, weight: weight() })),
        noise: variables.map(() => 1),
        means: variables.map(() => 0),
      }
      return sizes.map((rows) => {
        const columns = drawColumns(population, rows, random, { exact })
        return { names, columns: columns.slice(0, names.length), truth }
      })
    }).flat()
  })
}

/** Sewall's own control: everything is measured, so any hidden cause that a search reports is false. */
export const NOTHING_HIDDEN = { variables: 10, rows: 1000, degrees: [2, 3, 4], trialsPerDegree: 20 }

export function nothingHiddenTrials(seed: number, exact: boolean = false): Simulated[] {
  const { variables, rows, degrees, trialsPerDegree } = NOTHING_HIDDEN
  const random = randomSource(seed)
  const trial = (degree: number): Simulated => {
    const { model } = randomStructure(variables, degree, 0, random)
    const columns = drawColumns(signedWeights(model, random), rows, random, { exact })
    return { names: model.variables, columns, truth: model }
  }
  return degrees.flatMap((degree) => Array.from({ length: trialsPerDegree }, () => trial(degree)))
}
