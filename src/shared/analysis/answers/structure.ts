/** How an experiment's settings, blocks and units stand to each other. */
import { constantWithin, groupRows, pick, spreadSample } from '../../data/columns/rows.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import type { Unit } from '../../data/design/units.ts'
import { covarianceOf } from '../../numeric/covariance.ts'
import { counted } from '../../text.ts'
import { type Setting, varies } from './setting.ts'

export interface Structure {
  /** What can be chosen. Some may have one value in every run. */
  settings: Setting[]
  /** Set, but not for choosing: blocks and seeds. */
  blocks: Setting[]
  units: Unit[]
  /** Groupings that are units only if the results show it: a setting's plots within each block. */
  wholePlots: Unit[]
}

const MOST_RUNS = 2000
/** Settings that follow from two others are sought among at most this many with few values. */
const MOST_FACTORS = 12
/** The runs in each combination of two settings, on average, without which a third may follow from them by chance. */
const LEAST_REPEATS = 4

export function structureOf(
  set: readonly Setting[],
  found: readonly Unit[],
  { unit, linear }: DataSettings,
): Structure {
  const settings = withFollowers(set.filter(({ block }) => !block))
  const factors = settings.filter((setting) => setting.tested && varies(setting))
  const unitOf = (kind: Unit['kind'], ...by: Setting[]): Unit => {
    const [grouping, name] = [
      groupRows(by.map(({ values }) => values)),
      by.map((each) => each.name).join(' × '),
    ]
    return {
      ...grouping,
      name,
      kind,
      text: `The runs come from ${counted(grouping.count, 'level')} of ${name}`,
    }
  }
  // A block within which a setting never changes, as a batch within its supplier, is that setting's unit.
  const isNested = (block: Setting): boolean => {
    const own = unitOf('named', block)
    return factors.some(({ values, tested }) => tested!.length < own.count && constantWithin(values, own))
  }
  const nested =
    unit === 'row' ? [] : set.filter((setting) => setting.block && setting.tested && isNested(setting))
  const blocks = set.filter((setting) => setting.block && !nested.includes(setting))
  const crossed =
    linear || unit !== 'auto' || factors.length < 2
      ? []
      : blocks.filter(({ category }) => category).slice(0, 1)
  return {
    settings,
    blocks,
    units: unit === 'row' ? [] : [...found, ...nested.map((block) => unitOf('named', block))],
    wholePlots: crossed.flatMap((block) =>
      factors.slice(0, 3).map((factor) => unitOf('label', block, factor)),
    ),
  }
}

/**
 * Marks a setting that two others decide and go with, as an arm that is "both treatments". The last setting of a
 * fractional design is decided too, but goes with none of the others, so it needs no such care.
 */
function withFollowers(settings: readonly Setting[]): Setting[] {
  const factors = settings.filter((setting) => setting.tested && varies(setting) && !setting.condition)
  if (factors.length > MOST_FACTORS) return [...settings]
  const runs = spreadSample(settings[0].values.length, MOST_RUNS)
  const columns = new Map(factors.map((setting) => [setting, pick(setting.values, runs)]))
  const decide = (causes: Setting[], setting: Setting): boolean => {
    const cells = groupRows(causes.map((cause) => columns.get(cause)!))
    return LEAST_REPEATS * cells.count <= runs.length && constantWithin(columns.get(setting)!, cells)
  }
  const goTogether = (one: Setting, other: Setting): boolean => {
    const [own, shared, , theirs] = covarianceOf([columns.get(one)!, columns.get(other)!]).covariance
    return shared ** 2 > 0.05 * own * theirs
  }
  const follows = new Map<Setting, Setting[]>()
  for (const setting of factors.toReversed()) {
    const near = factors.filter(
      (other) =>
        other !== setting && !follows.has(other) && goTogether(other, setting) && !decide([other], setting),
    )
    const pairs = near.flatMap((one, at) => near.slice(0, at).map((other) => [other, one]))
    const causes = [...follows.values()].flat().includes(setting)
      ? undefined
      : pairs.find((pair) => decide(pair, setting))
    if (causes) follows.set(setting, causes)
  }
  return settings.map((setting) =>
    follows.has(setting) ? { ...setting, follows: follows.get(setting)!.map(({ name }) => name) } : setting,
  )
}
