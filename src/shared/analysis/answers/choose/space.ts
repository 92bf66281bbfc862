/** The configurations that can be run: rows of a table of candidates, or else what the tested values allow. */
import { findDependents } from '../../../data/columns/dependence.ts'
import { momentsOf } from '../../../data/columns/moments.ts'
import { profileOf } from '../../../data/columns/profile.ts'
import { constantWithin, firstRows, groupRows, pick, spreadSample } from '../../../data/columns/rows.ts'
import { fromScale, toScale } from '../../../data/scales.ts'
import { typedNumber } from '../../../data/source/typed.ts'
import { InputError } from '../../../errors.ts'
import { everyChoice } from '../../../numeric/choices.ts'
import { leastOf } from '../../../numeric/least.ts'
import type { Random } from '../../../numeric/random.ts'
import { abridged } from '../../../text.ts'
import type { Aims } from '../aims.ts'
import type { Experiment } from '../experiment.ts'
import { applies, type OtherRuns, withConditions } from '../other-runs.ts'
import { type Setting, varies } from '../setting.ts'
import { type Configuration, configurationAt, keyOf } from '../surface/axes.ts'

/** Settings that move together: among listed `options`, or one number within its tested range. */
interface Knob {
  settings: number[]
  options?: number[][]
}

/** A larger space is sampled, and climbed from its best points. */
const MOST_LISTED = 20_000
const SAMPLED = 1000
/** A climb tries this many values of each setting in each of its sweeps, over a narrower stretch each time. */
const CLIMB = { values: 8, most: 40, stretches: [1, 0.25, 0.06] }
/** In fewer runs, settings may go together by chance. */
const LEAST_TIED_RUNS = 24
const MOST_TIE_RUNS = 2000

export class Space {
  /** With the candidates' further levels. */
  readonly settings: readonly Setting[]
  readonly candidates?: OtherRuns
  /** Every configuration, unless they are too many or a setting has a range. */
  readonly all?: Configuration[]
  /** Each fixed setting's value, by its place. */
  readonly fixed: ReadonlyMap<number, number>
  private readonly knobs: Knob[]
  private places?: Map<number, number>

  constructor(experiment: Experiment, fixed: Aims['fixed'], candidates?: OtherRuns) {
    this.settings = candidates?.settings ?? experiment.settings
    this.candidates = candidates
    this.fixed = new Map(fixed.map((stated) => fixedValue(this.settings, experiment, stated)))
    this.knobs = candidates ? [] : knobsOf(this.settings).map((knob) => this.narrowed(knob))
    const count = this.knobs.reduce((product, { options }) => product * (options?.length ?? Infinity), 1)
    if (candidates)
      this.all = candidates.configurations.filter((each) => !each.some(Number.isNaN) && this.keepsFixed(each))
    else if (count <= MOST_LISTED)
      this.all = everyChoice(this.knobs.map(({ options }) => options!)).map((values) => this.joined(values))
    if (this.all?.length === 0)
      throw new InputError(
        candidates
          ? `No candidate has ${fixed.length > 0 ? 'the fixed values' : 'a value for every setting'}.`
          : 'The fixed values never occur together, and these settings only move together. Free one of them.',
      )
  }

  keepsFixed(configuration: Configuration): boolean {
    for (const [at, value] of this.fixed) if (configuration[at] !== value) return false
    return true
  }

  /** All of them, or a random sample. */
  sample(random: Random): Configuration[] {
    const draw = ({ settings: [at], options }: Knob): number[] =>
      options?.[random.integer(options.length)] ?? [this.within(at, random.uniform())]
    return this.all ?? Array.from({ length: SAMPLED }, () => this.joined(this.knobs.map(draw)))
  }

  /** Whether a logged configuration can be chosen. */
  holds(configuration: Configuration): boolean {
    return (
      this.keepsFixed(configuration) && (!this.candidates || this.candidateOf(configuration) !== undefined)
    )
  }

  /** Its place among the candidates. */
  candidateOf(configuration: Configuration): number | undefined {
    this.places ??= new Map(
      this.candidates?.configurations.map((each, place) => [keyOf(each), place] as const).reverse(),
    )
    return this.places.get(keyOf(configuration))
  }

  /** The configuration with one setting at other values, if that setting moves freely. */
  variantsOf(configuration: Configuration, at: number): Configuration[] {
    const knob = this.knobs.find(({ settings }) => settings.length === 1 && settings[0] === at)
    if (!knob || !applies(this.settings, at, configuration)) return []
    const values = knob.options?.flat() ?? [0, 0.25, 0.5, 0.75, 1].map((share) => this.within(at, share))
    return values
      .slice(0, CLIMB.most)
      .map((value) => withConditions(this.settings, configuration.with(at, value)))
  }

  /** Coordinate ascent. `meritsOf` sees every configuration that is tried. */
  climb(start: Configuration, meritsOf: (configurations: Configuration[]) => number[]): Configuration {
    let best = start
    if (this.all) return best
    for (const stretch of CLIMB.stretches)
      for (const { settings, options } of this.knobs) {
        const [at] = settings
        const here = options ? 0 : this.placeOf(at, best[at])
        const [low, high] = [Math.max(0, here - stretch), Math.min(1, here + stretch)]
        const moves = options
          ? Array.from(spreadSample(options.length, CLIMB.most), (option) => options[option])
          : Array.from({ length: CLIMB.values }, (_, step) => [
              this.within(at, low + ((high - low) * step) / (CLIMB.values - 1)),
            ])
        const from = best
        const tried = [
          from,
          ...moves.map((move) =>
            withConditions(
              this.settings,
              from.map((value, place) => move[settings.indexOf(place)] ?? value),
            ),
          ),
        ]
        const merits = meritsOf(tried)
        best = tried[leastOf([...tried.keys()], (place) => -merits[place])]
      }
    return best
  }

  private narrowed({ settings, options }: Knob): Knob {
    if (settings.length === 1 && this.fixed.has(settings[0]))
      return { settings, options: [[this.fixed.get(settings[0])!]] }
    const kept = options?.filter((option) =>
      settings.every((at, place) => (this.fixed.get(at) ?? option[place]) === option[place]),
    )
    return { settings, options: kept }
  }

  private joined(values: readonly number[][]): Configuration {
    const configuration = this.settings.map(() => 0)
    this.knobs.forEach(({ settings }, knob) =>
      settings.forEach((at, place) => (configuration[at] = values[knob][place])),
    )
    return withConditions(this.settings, configuration)
  }

  private endsOf(at: number): [number, number] {
    const { values, scale } = this.settings[at]
    const { min, max } = profileOf(values)
    return [toScale(scale, min), toScale(scale, max)]
  }

  private placeOf(at: number, value: number): number {
    const [low, high] = this.endsOf(at)
    return (toScale(this.settings[at].scale, value) - low) / (high - low)
  }

  /** The value at this share of a setting's range: whole if its values were, and otherwise of about three digits. */
  private within(at: number, share: number): number {
    const { values, scale } = this.settings[at]
    const { min, max, whole } = profileOf(values)
    const [low, high] = this.endsOf(at)
    const value = fromScale(scale, low + share * (high - low))
    const size = scale.kind === 'log' ? Math.min(Math.max(value, scale.offset ?? 0), max - min) : max - min
    const step = whole ? 1 : 10 ** (Math.floor(Math.log10(size)) - 2)
    return Math.min(max, Math.max(min, Number((Math.round(value / step) * step).toPrecision(15))))
  }
}

function fixedValue(
  settings: readonly Setting[],
  { blocks }: Experiment,
  { setting: name, value }: Aims['fixed'][number],
): [number, number] {
  const at = settings.findIndex((setting) => setting.name === name)
  if (at < 0)
    throw new InputError(
      blocks.some((block) => block.name === name)
        ? `${name} is a block, which is allowed for and not chosen, so it cannot be fixed.`
        : `"${name}" cannot be fixed, since it is no setting. The settings are ${abridged(
            settings.map((setting) => setting.name),
            12,
          )}.`,
    )
  const { levels, numeric } = settings[at]
  const number = typeof value === 'number' ? value : typedNumber(value).value
  if (!levels) {
    if (number !== undefined) return [at, number]
    throw new InputError(`${name} is a number, so it cannot be fixed at "${value}".`)
  }
  const level = levels.findIndex((other) => other === String(value) || (numeric && Number(other) === number))
  if (level < 0)
    throw new InputError(`${name} has no level "${value}". Its levels are ${abridged(levels, 12)}.`)
  return [at, level]
}

/** Settings that determine each other, as indicators of one category or the shares of a mixture do, keep to their logged combinations. */
function knobsOf(settings: readonly Setting[]): Knob[] {
  const owners = [...settings.keys()]
  const join = (one: number, other: number): void => {
    const [kept, gone] = [owners[one], owners[other]]
    owners.forEach((owner, at) => owner === gone && (owners[at] = kept))
  }
  const runs = spreadSample(settings[0].values.length, MOST_TIE_RUNS)
  const columns = settings.map(({ values }) => pick(values, runs))
  const varied = [...settings.keys()].filter(
    (at) => profileOf(columns[at]).min < profileOf(columns[at]).max && !settings[at].condition,
  )
  settings.forEach(({ follows = [] }, at) =>
    settings.forEach(({ name }, other) => follows.includes(name) && join(at, other)),
  )
  if (runs.length >= LEAST_TIED_RUNS) {
    const numbers = varied.filter((at) => !settings[at].category || settings[at].tested!.length === 2)
    const moments = momentsOf(
      numbers.map(String),
      numbers.map((at) => columns[at]),
    )
    for (const { index, on } of findDependents(moments, [...numbers.keys()]))
      for (const other of on) join(numbers[index], numbers[other])
    for (const at of varied.filter(
      (place) => 2 * (settings[place].tested?.length ?? Infinity) <= runs.length,
    )) {
      const groups = groupRows([columns[at]])
      for (const other of varied) if (constantWithin(columns[other], groups)) join(at, other)
    }
  }
  return [...new Set(owners)].map((owner) => {
    const members = [...settings.keys()].filter((at) => owners[at] === owner)
    const own = members.map((at) => settings[at])
    if (own.length === 1 && !own[0].tested && !own[0].spelledBy && varies(own[0]))
      return { settings: members }
    const options = Array.from(firstRows(groupRows(own.map(({ values }) => values))), (run) => [
      ...configurationAt(own, run),
    ])
    return { settings: members, options }
  })
}
