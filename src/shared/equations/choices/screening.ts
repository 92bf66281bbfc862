/** Finds the curves and interactions that a search should try, around a model of the data. */
import { childrenOf } from '../../graph/graph.ts'
import { regress } from '../../numeric/flat.ts'
import type { ScoreData } from '../score/data.ts'
import type { LocalScore } from '../score/local-score.ts'
import { everyShape } from '../score/options.ts'
import { Pointer } from './pointer.ts'

/** Up to this many variables, every possible cause is tried in every equation. Beyond, residuals point to the few that are. */
const FEW_VARIABLES = 16
/** Only this many of the shapes that residuals point to most clearly are tried with a further cause. */
const MOST_FOLLOWED = 3
const MOST_MEASURED_CAUSES = 10
const TANGLED = 0.2
const MOST_LISTED = 14
const MOST_SETTINGS = 30
/** Among many variables, leaving out wild runs calls for a new screening only where it changes the noise by this share. */
const SAME_NOISE = 0.03

export interface Screened {
  /** For each variable, the causes of each shape that showed promise. */
  menus: number[][][]
  /** Some shape earned its whole charge. */
  earns: boolean
}

/** What was found for one variable, on which rows, and the logarithm of the variance that straight lines left it. */
interface Found {
  menu: number[][]
  earns: boolean
  data: ScoreData
  noise: number
}

/** Screens one model after another, and each equation only where it differs from those screened already. */
export class Screening {
  private readonly mayCause: Uint8Array
  private readonly stopped: () => boolean
  private readonly found = new Map<string, Found>()

  constructor(mayCause: Uint8Array, stopped: () => boolean) {
    this.mayCause = mayCause
    this.stopped = stopped
  }

  around(local: LocalScore, parents: readonly number[][]): Screened {
    const { size, sample, correlation, logVariances } = local.data
    const children = childrenOf({ parents: [...parents], correlated: [] })
    const open = openToShapes(local, parents)
    const many = size > FEW_VARIABLES
    let pointer: Pointer | undefined
    const screened = parents.map((causes, effect) => {
      if (!open[effect]) return undefined
      const effects = children[effect]
      const traits = [effect, ...causes, ...effects].map((variable) => sample!.traits[variable])
      const key = JSON.stringify([causes, many || effects.map((child) => parents[child]), traits])
      const noise = logVariances[effect] + Math.log(regress(correlation, size, effect, causes) ?? 1)
      const known = this.found.get(key)
      const holds =
        known && (known.data === local.data || (many && Math.abs(known.noise - noise) < SAME_NOISE))
      if (holds || this.stopped()) return known
      if (many) pointer ??= new Pointer(local)
      const found = {
        ...screenEquation(local, parents, effect, effects, this.mayCause, pointer),
        data: local.data,
        noise,
      }
      this.found.set(key, found)
      return found
    })
    return { menus: screened.map((own) => own?.menu ?? []), earns: screened.some((own) => own?.earns) }
  }
}

function screenEquation(
  local: LocalScore,
  parents: readonly number[][],
  effect: number,
  effects: readonly number[],
  mayCause: Uint8Array,
  pointer: Pointer | undefined,
): Pick<Found, 'menu' | 'earns'> {
  const { size, isSet } = local.data
  const causes = parents[effect]
  let earns = false
  const menu = new Map<string, { shape: number[]; merit: number }>()
  /** With more causes, it tries their shapes beside those that have shown promise. */
  const tryWith = (
    more: readonly number[],
    wanted: (shape: number[]) => boolean = () => true,
    afresh: boolean = more.length === 0,
  ): void => {
    const held = [...new Set([...causes, ...more])].sort((a, b) => a - b)
    const isNew = (shape: number[]): boolean => afresh || shape.some((cause) => !causes.includes(cause))
    const shapes = everyShape(local.data, held).filter(
      (shape) => menu.has(String(shape)) || (isNew(shape) && wanted(shape)),
    )
    const { promising, chosen } = local.select(effect, held, shapes)
    earns ||= chosen.length > 0
    for (const step of promising) {
      const { option, gain, columns } = step
      const key = String(option.causes)
      if (!chosen.includes(step) && gain <= option.charge * columns.length) continue
      // What the model's own causes need comes first, and then what gains most.
      const merit = gain + (more.length === 0 && chosen.includes(step) ? 1e9 : 0)
      if (merit > (menu.get(key)?.merit ?? 0)) menu.set(key, { shape: [...option.causes], merit })
    }
  }
  const others: number[] = []
  for (let other = 0; other < size; other++)
    if (mayCause[other * size + effect] && !causes.includes(other)) others.push(other)
  const settings = others.filter((other) => isSet[other])
  const near = others.filter(
    (other) => effects.includes(other) || (isSet[other] && settings.length <= MOST_SETTINGS),
  )
  if (pointer) {
    const shapes = causes.length + others.length > 0 ? pointer.shapesFor(effect, causes, near, others) : []
    const beyond = shapes.filter((shape) => shape.some((cause) => !causes.includes(cause)))
    if (shapes.length > beyond.length) tryWith([])
    for (const shape of beyond.slice(0, MOST_FOLLOWED))
      tryWith(shape, (other) => other.length === 1 || String(other) === String(shape))
  } else {
    if (causes.length > 0) tryWith([])
    for (const other of others) tryWith([other])
    if (settings.length > 0) tryWith(settings, (shape) => shape.every((cause) => isSet[cause]), true)
    const blanket = effects
      .flatMap((child) => [child, ...parents[child]])
      .filter((other) => others.includes(other))
    if (blanket.length > 1) tryWith(blanket)
  }
  return {
    menu: mergedMenu([...menu.values()].sort((a, b) => b.merit - a.merit).map(({ shape }) => shape)),
    earns,
  }
}

/** So many measured causes are a sign of near copies or of too few distinct rows, which no shape would mend. */
export function isCrowded({ data }: LocalScore, causes: readonly number[]): boolean {
  return causes.filter((cause) => !data.isSet[cause]).length > MOST_MEASURED_CAUSES
}

/** Not the crowded equations; and where many are, none that has effects, since a search passes through crowded ones all the time. */
export function openToShapes(local: LocalScore, parents: readonly number[][]): boolean[] {
  const crowded = parents.map((causes) => isCrowded(local, causes))
  const tangled = crowded.filter(Boolean).length > TANGLED * parents.length
  const causing = new Set(parents.flat())
  return crowded.map((own, variable) => !own && !(tangled && causing.has(variable)))
}

/** Each shape once, and no more than a search can afford. */
export function mergedMenu(...menus: number[][][]): number[][] {
  return [...new Map(menus.flat().map((shape) => [String(shape), shape])).values()].slice(0, MOST_LISTED)
}
