/** A main-effect or interaction plot: the outcome's mean against one setting, over the runs. */
import { profileOf } from '../../../data/columns/profile.ts'
import { pick, spreadSample } from '../../../data/columns/rows.ts'
import { toScale } from '../../../data/scales.ts'
import { type DataPoint, isWide, type Plotted, settingText } from '../../../fit/response.ts'
import { type CurvePoint, stepsOver } from '../../../fit/response-curve.ts'
import { everyChoice } from '../../../numeric/choices.ts'
import { leastOf } from '../../../numeric/least.ts'
import type { Experiment } from '../experiment.ts'
import { isChance, limitsOf, outcomeText } from '../outcome.ts'
import type { Coding } from './coding.ts'
import { valuesToCompare } from './contrasts.ts'
import type { Margins } from './margins.ts'
import type { OutcomeFit } from './outcome-fit.ts'
import { applies } from '../other-runs.ts'
import { configurationAt } from '../surface/axes.ts'

const MOST_POINTS = 400
const MOST_LINES = 6

export interface PlotRequest {
  of: Coding[]
  /** The values between which its largest contrast lies, which the lines must show. */
  move: [number, number][]
  margins: Margins
  df: number
  isLogged(values: number[]): boolean
}

export function plotOf(
  { sourceRows, settings }: Experiment,
  fit: OutcomeFit,
  { of, move, margins, df, isLogged }: PlotRequest,
): Plotted {
  const { outcome, runs, wild, scale } = fit
  // The setting with the most values runs along the axis, and a range before a list of levels.
  const along = leastOf(
    of,
    (coding) => -(valuesToCompare(coding, fit, 5).length + (coding.setting.category ? 0 : MOST_LINES)),
  )
  const partners = of.filter((coding) => coding !== along)
  const { setting } = along
  const tested = valuesToCompare(along, fit, 5)
  const xs = along.factor
    ? tested
    : stepsOver({ min: tested[0], max: tested.at(-1)! }, setting.scale).filter((_, step) => step % 2 === 0)
  const linesOf = (partner: Coding): number[] => {
    const all = valuesToCompare(partner, fit, 3)
    const wanted = move[of.indexOf(partner)]
    if (partners.length > 1) return wanted
    const spread = partner.setting.category ? all : [all[0], all.at(-1)!, all[all.length >> 1]]
    return all.length <= MOST_LINES
      ? all
      : [...new Set([...wanted, ...spread])].slice(0, MOST_LINES).sort((a, b) => a - b)
  }
  const choices = partners.map(linesOf)
  const [least, most] = limitsOf(outcome)
  const bounded = (value: number | null): number | null =>
    value === null ? null : Math.min(most, Math.max(least, value))
  const marginAt = margins.over(of)
  const shown = [
    ...pick(runs, spreadSample(runs.length, MOST_POINTS)),
    ...(partners.length === 0 ? pick(wild, spreadSample(wild.length, MOST_POINTS / 4)) : []),
  ].filter((run) =>
    of.every(
      ({ setting: own }) =>
        !own.condition || applies(settings, settings.indexOf(own), configurationAt(settings, run)),
    ),
  )
  const wildRuns = new Set(wild)
  const lineValue = ({ setting: other, factor }: Coding, at: number, run: number): number =>
    factor
      ? other.values[run]
      : leastOf(choices[at], (value) =>
          Math.abs(toScale(other.scale, value) - toScale(other.scale, other.values[run])),
        )

  const lines = everyChoice(choices).map((held) => {
    const curve = xs.flatMap((x): CurvePoint | [] => {
      const values = of.map((coding) => (coding === along ? x : held[partners.indexOf(coding)]))
      if (!isLogged(values)) return []
      const { value, lower, upper } = margins.ranged([[marginAt(values), 1]], df)
      // On a bent scale the band is a ratio, which never reaches zero.
      const end = (own: number | null): number | null =>
        bounded(own !== null && scale.kind === 'log' && value > 0 ? value * Math.exp(own / value - 1) : own)
      return { x, y: bounded(value)!, lower: end(lower), upper: end(upper) }
    })
    const points = shown
      .filter((run) => partners.every((partner, at) => lineValue(partner, at, run) === held[at]))
      .map((run): DataPoint => ({
        x: setting.values[run],
        y: outcome.values[run],
        row: sourceRows[run],
        ...(wildRuns.has(run) && { wild: true }),
      }))
    return {
      label: held.map((value, at) => settingText(value, partners[at].setting.levels)).join(', '),
      curve,
      points,
    }
  })
  const { min, max } = profileOf(fit.observed)
  const chance = isChance(outcome)
  return {
    from: setting.name,
    ...(partners.length > 0 && { by: partners.map((partner) => partner.setting.name).join(', ') }),
    levels: setting.levels,
    stepped: along.factor,
    logScale: setting.scale.kind === 'log' && tested[0] > 0,
    logHeights: scale.kind === 'log' && isWide(min, max),
    chance,
    yLabel: outcomeText(outcome),
    lines: lines.filter(({ curve }) => curve.length > 0),
  }
}
