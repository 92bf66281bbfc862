/** Chooses the curves and interactions of one equation, by forward selection. */
import type { Projection } from './projection.ts'

/** A curve or an interaction that an equation may take. */
export interface Option {
  /** One for a curve. */
  causes: readonly number[]
  columns: readonly number[]
  /** It may end after these many columns. */
  sizes: readonly number[]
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

/** Takes the best step for as long as one is promising, and until `room` columns have entered. */
export function forwardSteps(
  projection: Projection,
  n: number,
  options: readonly Option[],
  room: number,
): Step[] {
  const steps: Step[] = []
  const taken = new Int32Array(options.length)
  const most = projection.entered.length + room
  for (;;) {
    const depth = projection.entered.length
    const before = projection.logResidual()
    let [best, bestSize, bestNet] = [-1, 0, -Infinity]
    for (let at = 0; at < options.length; at++) {
      const { columns, sizes, charge, forced } = options[at]
      const due = forced && taken[at] === 0
      for (let size = taken[at]; size < columns.length;) {
        projection.enter(columns[size++])
        const count = projection.entered.length - depth
        if (depth + count > most) break
        if (count === 0 || !sizes.includes(size)) continue
        const gain = n * (before - projection.logResidual())
        const net = gain - charge * count + (due ? 1e9 : 0)
        if ((due || gain > PROMISING * charge * count) && net > bestNet + 1e-7)
          [best, bestSize, bestNet] = [at, size, net]
      }
      projection.retreat(depth)
    }
    if (best < 0) return steps
    for (const column of options[best].columns.slice(taken[best], bestSize)) projection.enter(column)
    taken[best] = bestSize
    steps.push({
      option: options[best],
      columns: projection.entered.slice(depth),
      gain: n * (before - projection.logResidual()),
    })
  }
}

/** The steps that still promise under another likelihood, with their gains in it. A step needs those that it builds on. */
export function confirmed(steps: readonly Step[], misfit: (columns: number[]) => number): Step[] {
  const kept: Step[] = []
  const refused: Step[] = []
  let before = steps.length > 0 ? misfit([]) : 0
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
    option === earlier.option || (causes.length > 1 && causes.every((cause) => option.causes.includes(cause)))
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
