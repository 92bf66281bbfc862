/** An outcome's wild runs and its scale, judged by the settings alone. */
import { profileOf } from '../../../data/columns/profile.ts'
import { pick, rowsWhere, spreadSample } from '../../../data/columns/rows.ts'
import { cutOffs } from '../../../data/families.ts'
import { AS_IT_IS, type Scale, type Traits } from '../../../data/traits.ts'
import { candidatesFor, guessResponse } from '../../../equations/choices/response.ts'
import { findWild } from '../../../equations/choices/wild.ts'
import {
  leastSquares,
  normalLogl,
  residualDf,
  unexplained,
} from '../../../equations/regression/least-squares.ts'
import { jacobianOf } from '../../../equations/score/likelihood.ts'
import { memo } from '../../../memo.ts'
import { bestScored } from '../../../numeric/least.ts'
import { meanOf } from '../../../numeric/vectors.ts'
import type { Experiment } from '../experiment.ts'
import type { Outcome } from '../outcome.ts'
import { codingOf } from './coding.ts'
import { type Design, designOf } from './design.ts'
import type { Basis } from '../../../equations/regression/basis.ts'

export interface Screened {
  /** The runs that have a value and are not wild. */
  runs: Int32Array
  wild: Int32Array
  /** That on which its effects add up best. */
  scale: Scale
  /** In its own units. */
  mean: number
}

/** A scale is chosen on at most this many runs. */
export const MOST_JUDGED = 1000
/** In a smaller design, a run that stands out is an interaction as likely as an accident. */
const LEAST_SPARE_RUNS = 15
const MOST_EXCUSES = 150
const MOST_PAIRED = 6

const bases = memo<Outcome, Basis>(1)
const screened = memo<Outcome, Screened>(1)

export function screenOutcome(experiment: Experiment, outcome: Outcome): Screened {
  return screened(outcome, 0, () => {
    const present = rowsWhere(outcome.values.length, (run) => !Number.isNaN(outcome.values[run]))
    const values = pick(outcome.values, present)
    const { linear, keepWild } = experiment.dataSettings
    const penalty =
      Math.log(Math.min(values.length, MOST_JUDGED)) + 2 * Math.log(experiment.settings.length + 1)
    const guess = guessResponse(responsesFor(outcome, values, linear), values, penalty)
    const under = (response: Traits): Screened => {
      const flags = linear || keepWild ? undefined : wildRuns(experiment, outcome, present, response)
      const runs = flags ? present.filter((_, at) => !flags[at]) : present
      const tame = pick(outcome.values, runs)
      const scale = bestScale(
        experiment,
        outcome,
        pick(runs, spreadSample(runs.length, MOST_JUDGED)),
        responsesFor(outcome, tame, linear),
        penalty,
      )
      return { runs, wild: present.filter((_, at) => flags?.[at]), scale, mean: meanOf(tame) }
    }
    const first = under(guess)
    const again = responsesFor(outcome, values, linear).find(({ scale }) => scale.kind === first.scale.kind)
    return again && again.scale.kind !== guess.scale.kind ? under(again) : first
  })
}

/** Every outcome counts as a number, whose mean the settings move. Values that pile up stay as they are. */
function responsesFor({ name, scale, levels }: Outcome, values: Float64Array, linear: boolean): Traits[] {
  const traits: Traits = {
    variable: name,
    kind: 'number',
    family: 'normal',
    scale: scale ?? AS_IT_IS,
    stated: ['family'],
  }
  if (scale || linear || levels || cutOffs(values) || profileOf(values).distinct?.length === 2)
    return [traits]
  // A square root says nothing to a reader that robust errors do not allow for, nor a logarithm over a narrow range.
  const { min, max } = profileOf(values)
  return candidatesFor(traits, values).filter(
    ({ scale: { kind } }) => kind !== 'sqrt' && (kind !== 'log' || max > 2 * min),
  )
}

function designFor(
  { settings, blocks }: Experiment,
  outcome: Outcome,
  runs: Int32Array,
  highest: number,
): Design {
  return designOf(
    { settings, blocks, runs, results: pick(outcome.values, runs), clustered: false, saturate: false },
    highest,
  )
}

function wildRuns(
  experiment: Experiment,
  outcome: Outcome,
  runs: Int32Array,
  traits: Traits,
): Uint8Array | undefined {
  const values = pick(outcome.values, runs)
  if (outcome.levels || profileOf(values).distinct?.length === 2) return undefined
  const mains = mainColumns(experiment, runs)
  if (runs.length - mains.length < LEAST_SPARE_RUNS) return undefined
  const excuses = (): Float64Array[] =>
    designFor(experiment, outcome, runs, 2)
      .terms.flatMap(({ of, columns }) => (of.length > 1 ? columns : []))
      .slice(0, MOST_EXCUSES)
  const judged = { traits, values, isOutcome: true, terms: () => mains, excuses }
  const suspects = findWild([{ ...judged, terms: () => [], excuses: () => [] }], new Uint8Array(runs.length))
  return findWild([judged], suspects)
}

/** That of the settings, with their interactions in pairs where those are few. */
export function judgingBasis(experiment: Experiment, outcome: Outcome, runs: Int32Array): Basis {
  return bases(outcome, [...runs], () => {
    const { basis } = designFor(experiment, outcome, runs, experiment.settings.length <= MOST_PAIRED ? 2 : 1)
    return 2 * basis.vectors.length <= runs.length ? basis : designFor(experiment, outcome, runs, 1).basis
  })
}

function bestScale(
  experiment: Experiment,
  outcome: Outcome,
  runs: Int32Array,
  responses: readonly Traits[],
  penalty: number,
): Scale {
  if (responses.length === 1) return responses[0].scale
  const observed = pick(outcome.values, runs)
  const basis = judgingBasis(experiment, outcome, runs)
  return bestScored(responses, (response) => {
    const fit = leastSquares({ response, observed, columns: [] }, basis)
    const misfit = jacobianOf(response, observed) - 2 * normalLogl(unexplained(fit), runs.length)
    // Only the residuals' degrees of freedom are evidence, as in a restricted likelihood.
    return (misfit * residualDf(fit)) / runs.length + (response.scale.kind === 'identity' ? 0 : penalty)
  }).scale
}

function mainColumns({ settings, blocks }: Experiment, runs: Int32Array): Float64Array[] {
  return [...blocks, ...settings].flatMap((setting) => {
    const values = pick(setting.values, runs)
    return values.some((value) => value !== values[0])
      ? codingOf(setting, values, Math.min(runs.length, MOST_JUDGED)).columns
      : []
  })
}
