/** Chooses the curves and interactions of one equation, by forward selection. */
import type { Projection } from './projection.ts'

/** A curve or an interaction that an equation may take. */
export interface Option {
  /** One for a curve. */
  causes: readonly number[]
  /** They are computed only if it is tried. */
  columns(): readonly number[]
  /** It may end after these many columns, or after all. */
  sizes: readonly number[]
  /** It is tried only once this cause has a curve. */
  curve?: number
  /** What each of its columns is charged. */
  charge: number
  /** The user asked for it. */
  forced: boolean
}

/** An option taken, or a curve made finer. */
export interface Step {
  option: Option
  columns: number[]
  /** The fall in −2 log-likelihood. */
  gain: number
}

/** A step that earns this share of its charge is followed up, since the steps after it may make it pay. */
const PROMISING = 0.5

/** An equation with more would explain little, and take long to find. */
const MOST_STEPS = 14
/** A curve is given up once this many further columns promise nothing. */
const PATIENCE = 3
/** An option is tried again only if it could promise with this many times the sum of squares that it last explained. */
const REVIVAL = 2

/** Takes the best step for as long as one is promising, and until `room` columns have entered. */
export function forwardSteps(
  projection: Projection,
  n: number,
  options: readonly Option[],
  room: number,
): Step[] {
  const steps: Step[] = []
  const taken = options.map(() => 0)
  /** The most that each option explained for each column when it was last tried (Minoux's lazy greedy). */
  const explained = options.map(() => Infinity)
  const most = projection.depth + room
  while (steps.length < MOST_STEPS) {
    const { depth } = projection
    const before = projection.logResidual()
    const left = Math.exp(before)
    let best = -1
    let bestSize = 0
    let bestNet = -Infinity
    for (let at = 0; at < options.length; at++) {
      const { causes, sizes, curve, charge, forced } = options[at]
      if (
        curve !== undefined &&
        !steps.some(({ option }) => option.causes.length === 1 && option.causes[0] === curve)
      )
        continue
      const due = forced && taken[at] === 0
      if (!due && (REVIVAL * n * explained[at]) / left < PROMISING * charge) continue
      const columns = options[at].columns()
      explained[at] = 0
      let promised = taken[at]
      for (
        let size = taken[at];
        size < columns.length && (causes.length > 1 || size < promised + PATIENCE);
      ) {
        projection.enter(columns[size++])
        const count = projection.depth - depth
        if (depth + count > most) break
        if (count === 0 || (size < columns.length && !sizes.includes(size))) continue
        const gain = n * (before - projection.logResidual())
        explained[at] = Math.max(explained[at], (left * gain) / (n * count))
        if (!due && gain <= PROMISING * charge * count) continue
        // A higher interaction waits for the simpler shapes, lest it come in on the strength of its pairs.
        const net = gain - charge * count + (due ? 1e9 : causes.length > 2 ? -1e9 : 0)
        promised = size
        if (net <= bestNet + 1e-7) continue
        best = at
        bestSize = size
        bestNet = net
      }
      projection.depth = depth
    }
    if (best < 0) break
    for (const column of options[best].columns().slice(taken[best], bestSize)) projection.enter(column)
    taken[best] = bestSize
    steps.push({
      option: options[best],
      columns: projection.since(depth),
      gain: n * (before - projection.logResidual()),
    })
  }
  return steps
}

/** More steps than this are refitted only together, and share what they gain as least squares would have it. */
const MOST_REFITTED = 3

/** The steps that still promise under another likelihood, with their gains in it. A step needs those that it builds on. */
export function confirmed(steps: readonly Step[], misfit: (columns: number[]) => number): Step[] {
  if (steps.length === 0) return []
  const [kept, refused]: Step[][] = [[], []]
  let before = misfit([])
  const whole = before - misfit(columnsOf(steps))
  const share = whole / steps.reduce((sum, { gain }) => sum + gain, 0)
  if (steps.length > MOST_REFITTED) return steps.map((step) => ({ ...step, gain: share * step.gain }))
  if (
    steps.every(
      ({ option, columns }) => !option.forced && whole <= PROMISING * option.charge * columns.length,
    )
  )
    return []
  for (const step of steps) {
    const columns = [
      ...refused.filter((earlier) => buildsOn(step, earlier)).flatMap((each) => each.columns),
      ...step.columns,
    ]
    const after = misfit([...columnsOf(kept), ...columns])
    if (step.option.forced || before - after > PROMISING * step.option.charge * columns.length) {
      kept.push({ ...step, columns, gain: before - after })
      for (const earlier of refused.filter((each) => buildsOn(step, each)))
        refused.splice(refused.indexOf(earlier), 1)
      before = after
    } else refused.push(step)
  }
  return kept
}

function buildsOn({ option }: Step, earlier: Step): boolean {
  const { causes } = earlier.option
  return (
    option === earlier.option ||
    (causes.length > 1 ? causes.every((cause) => option.causes.includes(cause)) : causes[0] === option.curve)
  )
}

export function columnsOf(steps: readonly Step[]): number[] {
  return steps.flatMap(({ columns }) => columns)
}

export interface Chosen {
  steps: Step[]
  gain: number
  charge: number
}

/** The first few steps, as many as gain most beyond their charge. */
export function bestStart(steps: readonly Step[], chargeOf: (steps: readonly Step[]) => number): Chosen {
  const least =
    steps.findLastIndex(
      ({ option }, at) => option.forced && !steps.slice(0, at).some((step) => step.option === option),
    ) + 1
  let best: Chosen | undefined
  for (let count = 0, gain = 0; count <= steps.length; gain += steps[count++]?.gain) {
    const start = steps.slice(0, count)
    const charge = chargeOf(start)
    if (count >= least && (!best || gain - charge > best.gain - best.charge))
      best = { steps: start, gain, charge }
  }
  return best!
}

/** Without the steps that later ones have made needless. */
export function pruned(
  chosen: Chosen,
  chargeOf: (steps: readonly Step[]) => number,
  misfit: (columns: number[]) => number,
): Chosen {
  if (chosen.steps.length < 2) return chosen
  const straight = misfit([])
  let best = chosen
  for (const step of chosen.steps.slice(0, -1).reverse()) {
    const later = best.steps.slice(best.steps.indexOf(step) + 1)
    if (step.option.forced || later.some((other) => buildsOn(other, step))) continue
    const steps = best.steps.filter((other) => other !== step)
    const [gain, charge] = [straight - misfit(columnsOf(steps)), chargeOf(steps)]
    if (gain - charge > best.gain - best.charge) best = { steps, gain, charge }
  }
  return best
}
