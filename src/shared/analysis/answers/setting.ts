/** One setting of an experiment: the values that it had, and those that it could be given. */
import type { FrameColumn } from '../../data/columns/frame.ts'
import { distinctValues, presentValues, profileOf } from '../../data/columns/profile.ts'
import type { ColumnSettings } from '../../data/columns/settings.ts'
import { conditionOf } from '../../data/design/gaps.ts'
import { numbersReplicates } from '../../data/roles/identifiers.ts'
import { scalesFor } from '../../data/scales.ts'
import { AS_IT_IS, type Scale, type Traits } from '../../data/traits.ts'
import { guessSetting, holdsCodes } from '../../equations/choices/causes.ts'
import type { SettingValue } from './aims.ts'
import { isBlock } from '../../data/roles/blocks.ts'

export interface Setting {
  name: string
  /** Its name in the source. */
  column: string
  /** In its own units, or as places among its `levels`. Where it does not exist, a middling value stands in. */
  values: Float64Array
  levels?: string[]
  /** Its levels have no order. */
  category: boolean
  /** Its levels are numbers in the file. */
  numeric: boolean
  /** That on which its values were spaced. */
  scale: Scale
  /** Its values, where they are few and repeated. It can then be set to these alone. */
  tested?: number[]
  block: boolean
  /** The file's columns from which it is computed or gathered. It can then be set only to values that it had. */
  spelledBy?: string[]
  /** The settings that decide it. */
  follows?: string[]
  /** It does not exist where the setting `under` has one of the `absent` values. */
  condition?: { under: string; absent: number[]; filler: number }
}

interface Context {
  others: readonly FrameColumn[]
  /** The outcomes, along which a setting's numbers may show themselves to be codes. */
  results: readonly Float64Array[]
  stated?: ColumnSettings
  numeric: boolean
}

export function settingOf(given: FrameColumn, { others, results, stated, numeric }: Context): Setting {
  const { name, column, kind } = given
  const condition = conditionOf(given, others)
  const present = presentValues(given.values)
  const filler = present.length < given.values.length ? present.toSorted()[present.length >> 1] : undefined
  const values =
    filler === undefined ? given.values : given.values.map((value) => (Number.isNaN(value) ? filler : value))
  const traits: Traits = { variable: name, kind, family: 'normal', scale: AS_IT_IS, stated: [] }
  const { distinct } = profileOf(values)
  const block = numbersReplicates(given) || isBlock(given)
  const coded =
    kind === 'number' &&
    distinct !== undefined &&
    stated?.kind !== 'number' &&
    !condition &&
    (block || holdsCodes(traits, values, results))
  const spelledBy = given.sources ?? (given.indicators && [column, ...given.indicators])
  const common = {
    name,
    column,
    numeric,
    block,
    spelledBy,
    ...(condition && {
      condition: { under: condition.under.name, absent: condition.absent, filler: filler! },
    }),
  }
  if (coded) {
    const codes = values.map((value) => distinct.indexOf(value))
    return {
      ...common,
      values: codes,
      levels: distinct.map(String),
      category: true,
      scale: AS_IT_IS,
      tested: [...distinct.keys()],
    }
  }
  if (given.levels)
    return {
      ...common,
      values,
      levels: given.levels,
      category: kind !== 'ordered',
      scale: AS_IT_IS,
      tested: distinctValues(values),
    }
  const scale = scalesFor(values).find((each) => each.kind === stated?.transform) ?? spacingOf(present)
  const repeated = distinct !== undefined && (distinct.length <= 2 || 2 * distinct.length <= present.length)
  return { ...common, values, category: false, scale, ...(repeated && { tested: distinct }) }
}

/** The scale by which these values of a number were spaced. */
export function spacingOf(values: Float64Array): Scale {
  return guessSetting({ variable: '', kind: 'number', family: 'normal', scale: AS_IT_IS, stated: [] }, values)
    .scale
}

/** A value as the file would hold it. */
export function valueOf(
  { levels, numeric }: Pick<Setting, 'levels' | 'numeric'>,
  value: number,
): SettingValue {
  if (!levels) return value
  return numeric && Number.isFinite(Number(levels[value])) ? Number(levels[value]) : levels[value]
}

export function varies({ values }: Setting): boolean {
  return profileOf(values).min < profileOf(values).max
}
