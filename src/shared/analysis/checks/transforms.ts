import { listFlag } from '../../data/flag.ts'
import type { DataSummary, Notice } from '../../data/prepared.ts'
import { distinctValues, profileOf } from '../../data/columns/profile.ts'
import { type DataSettings, type Transform, withColumn } from '../../data/columns/settings.ts'
import { columnOf, transformOf } from '../../fit/units.ts'
import { listed } from '../../text.ts'

export interface Transformed {
  variable: string
  transform: Transform
}

/** A plain number with more than a few values, which has no transform, curve or interaction yet. */
export function isTransformable(
  variable: string,
  values: Float64Array,
  data: DataSummary,
  settings: DataSettings,
): boolean {
  return (
    data.terms.filter(({ of }) => of.includes(variable)).length === 1 &&
    !data.domains?.find((domain) => domain.variable === variable)?.levels &&
    !transformOf(variable, settings) &&
    distinctValues(values, 3) === undefined
  )
}

/** The logarithm and the square root, where every value has one. */
export function possibleTransforms(values: Float64Array): ('log' | 'sqrt')[] {
  const { min } = profileOf(values)
  return min > 0 ? ['log', 'sqrt'] : min === 0 ? ['sqrt'] : []
}

const NOUNS: Record<Transform, [string, string]> = {
  log: ['logarithm', 'logarithms'],
  sqrt: ['square root', 'square roots'],
  rank: ['ranks', 'ranks'],
}

export function transformOffer(
  changes: readonly Transformed[],
  settings: DataSettings,
): Notice['offers'][number] {
  const kinds = [...new Set(changes.map(({ transform }) => transform))].map((transform) => ({
    transform,
    variables: changes.filter((change) => change.transform === transform).map(({ variable }) => variable),
  }))
  const phrases = kinds.map(({ transform, variables }) =>
    variables.length > 2
      ? `${variables.length} ${NOUNS[transform][1]}`
      : `the ${NOUNS[transform][variables.length - 1]} of ${listed(variables)}`,
  )
  return {
    label:
      changes.length > 2 ? `Transform all ${changes.length} (${listed(phrases)})` : `Use ${listed(phrases)}`,
    flags: kinds
      .map(({ transform, variables }) =>
        listFlag(
          transform,
          variables.map((name) => columnOf(name, settings)),
        ),
      )
      .join(' '),
    settings: changes.reduce(
      (changed, { variable, transform }) =>
        withColumn(changed, { column: columnOf(variable, settings), transform }),
      settings,
    ),
  }
}
