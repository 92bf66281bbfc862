/** By which route a setting acts: the diagram's account of the largest change that the design shows it to make. */
import { traitsOf } from '../../data/prepared.ts'
import { combined, errorOf, type Estimation, leastDf } from '../../fit/estimated.ts'
import { intervene, type Target } from '../../fit/intervene.ts'
import { tested } from '../../fit/tested.ts'
import { directedPath } from '../../graph/graph.ts'
import type { SettingValue } from './aims.ts'
import type { Contrast } from './effects/contrasts.ts'
import { effectsOn } from './effects/index.ts'
import type { Ranged } from './effects/margins.ts'
import type { Experiment } from './experiment.ts'
import type { Outcome } from './outcome.ts'

export interface SettingRoutes {
  setting: string
  outcome: string
  /** The outcome's variable in the diagram. */
  variable: string
  /** The design's estimate, which needs no diagram. */
  total: Contrast
  /** The design shows that the total is real. */
  real: boolean
  /** What is lost if a mediator is held still, the largest first. Routes that pass through several count for each. */
  through: (Ranged & { mediator: string })[]
  /** What the total leaves when all that passes through mediators is taken out. */
  rest: number
}

const MOST = { settings: 12, mediators: 8 }

/** For each setting that the diagram links to an outcome through some mediator. */
export function routesOf(experiment: Experiment, estimation: Estimation): SettingRoutes[] {
  const { model, graph } = estimation
  const leads = (from: string, to: string): boolean => {
    const ends = [from, to].map((name) => model.variables.indexOf(name))
    return from !== to && !ends.includes(-1) && Boolean(directedPath(graph, ends[0], ends[1]))
  }
  const causes = model.arcs.filter(({ kind }) => kind === 'cause')
  return experiment.outcomes.flatMap((outcome) => {
    const mains = effectsOn(experiment, outcome).effects.filter(
      ({ of, block, largest }) => of.length === 1 && !block && largest,
    )
    return mains
      .slice(0, MOST.settings)
      .flatMap(({ of: [setting], largest, verdict }): SettingRoutes | [] => {
        const mediators = model.variables.filter(
          (name) => leads(setting, name) && leads(name, outcome.variable),
        )
        if (mediators.length === 0) return []
        const [from, to] = [largest!.from[0], largest!.to[0]].map(
          (value) => new Map([[setting, codeOf(estimation, setting, value)]]),
        )
        const target = targetOf(estimation, outcome)
        const reference = intervene(estimation, from)
        const whole = intervene(estimation, to).estimate(target)
        const lostWithout = (held: readonly string[]): Ranged => {
          const arcs = causes.filter((arc) => !held.includes(arc.to))
          const lost = combined(
            [whole, 1],
            [intervene(estimation, to, { arcs, reference }).estimate(target), -1],
          )
          const { lower, upper } = tested(lost.value, errorOf(lost), leastDf(lost.gradient.keys()))
          return { value: lost.value, lower, upper }
        }
        const through = mediators.map((mediator) => ({ mediator, ...lostWithout([mediator]) }))
        if (through.some(({ value }) => !Number.isFinite(value))) return []
        return {
          setting,
          outcome: outcome.name,
          variable: outcome.variable,
          total: largest!,
          real: verdict === 'real',
          through: through
            .sort((one, other) => Math.abs(other.value) - Math.abs(one.value))
            .slice(0, MOST.mediators),
          rest: largest!.effect - lostWithout(mediators).value,
        }
      })
  })
}

function codeOf({ prepared }: Estimation, variable: string, value: SettingValue): number {
  return traitsOf(prepared.summary, variable).levels?.indexOf(String(value)) ?? Number(value)
}

function targetOf({ prepared }: Estimation, { variable, level }: Outcome): Target {
  const { family, levels } = traitsOf(prepared.summary, variable)
  return family === 'multinomial' ? { variable, level: levels!.indexOf(level!) } : { variable }
}
