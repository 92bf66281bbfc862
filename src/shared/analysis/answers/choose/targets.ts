/** The user's goals, joined to their outcomes' surfaces. */
import { deviationOf } from '../../../data/columns/profile.ts'
import { InputError } from '../../../errors.ts'
import { abridged, significant } from '../../../text.ts'
import type { Goal } from '../aims.ts'
import type { Experiment } from '../experiment.ts'
import type { Outcome } from '../outcome.ts'
import { type Forecast, forecastOf } from '../forecast.ts'
import type { Axis } from '../surface/axes.ts'

export interface Target {
  goal: Goal
  outcome: Outcome
  forecast: Forecast
  /** 1 where higher is better, −1 where lower is, and 0 where it only has bounds or is only predicted. */
  sign: number
  /** How far a value lies outside its bounds, in the outcome's standard deviations. */
  breach(value: number): number
}

/** One for each outcome. Where the user has said nothing of one, its name may say which way is better. */
function goalsOf({ outcomes }: Experiment, stated: readonly Goal[]): Goal[] {
  for (const { outcome, atLeast = -Infinity, atMost = Infinity } of stated) {
    if (!outcomes.some(({ name }) => name === outcome))
      throw new InputError(
        `"${outcome}" cannot have a goal. The outcomes with answers are ${abridged(
          outcomes.map(({ name }) => name),
          12,
        )}.`,
      )
    if (atLeast > atMost)
      throw new InputError(
        `${outcome} cannot be at least ${significant(atLeast)} and at most ${significant(atMost)}.`,
      )
  }
  return outcomes.map(
    ({ name, better }) => stated.find(({ outcome }) => outcome === name) ?? { outcome: name, better },
  )
}

export function targetsOf(
  experiment: Experiment,
  stated: readonly Goal[],
  axes: Axis[],
  ranked: boolean,
): Target[] {
  return goalsOf(experiment, stated).map((goal, at) => {
    const outcome = experiment.outcomes[at]
    const { better, atLeast = -Infinity, atMost = Infinity } = goal
    const sign = better === undefined ? 0 : better === 'higher' ? 1 : -1
    const sd = deviationOf(outcome.values)
    return {
      goal,
      outcome,
      forecast: forecastOf(experiment, outcome, axes, sign, ranked),
      sign,
      breach: (value) => Math.max(0, atLeast - value, value - atMost) / sd,
    }
  })
}

export function isBounded({ atLeast, atMost }: Goal): boolean {
  return atLeast !== undefined || atMost !== undefined
}
