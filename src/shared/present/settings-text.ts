import { counted, listed } from '../text.ts'
import type {
  ColumnSettings,
  DataSettings,
  RowFilter,
  ShapeWish,
  Transform,
} from '../data/columns/settings.ts'
import { FAMILY_LABELS } from './equation-text.ts'

const TRANSFORMS: Record<Transform, string> = {
  log: 'its logarithm',
  sqrt: 'its square root',
  logit: 'its logit',
  rank: 'its ranks',
  identity: 'it is',
}

/** Each choice that departs from the defaults, as a sentence. */
export function describeSettings(settings: DataSettings): string[] {
  const { columns, computed, filters, runId, unit, missing, linear, curves, shapes, keepWild, time } =
    settings
  const left = columns.filter(({ use }) => use === 'ignored' || use === 'derived').map(({ column }) => column)
  return [
    ...computed.map(({ name, formula }) => `${name} is computed as ${formula}`),
    left.length > 0 && `Left out: ${listed(left)}`,
    ...columns.map(columnText),
    ...Object.entries(TRANSFORMS).map(([name, text]) => {
      const taken = columns.filter(({ transform }) => transform === name).map(({ column }) => column)
      return (
        taken.length > 0 && `${taken.length > 1 ? `Each of ${listed(taken)}` : taken[0]} enters as ${text}`
      )
    }),
    !settings.tidy && 'Rows and columns are taken as the file lays them out',
    ...filters.map(filterText),
    runId !== undefined && `Rows that share a ${runId} are reduced to one`,
    unit === 'row' && 'Every row counts as evidence, replicates too',
    typeof unit === 'object' && `The unit of evidence is ${unit.column}`,
    missing === 'listwise' && 'Rows with a missing value are left out',
    linear && 'Classic path analysis: straight lines and normal errors',
    !linear && !curves && 'Equations have no curves or interactions',
    ...shapes.map(wishText),
    keepWild && 'Wild runs are kept',
    time === 'none' && 'No column is taken as time',
    typeof time === 'object' && `The runs are in order of ${time.column}`,
  ].filter((text) => text !== false)
}

function columnText({
  column,
  rename,
  kind,
  levels,
  level,
  missingCodes,
  reduction,
  family,
  intercepts,
}: ColumnSettings): string | false {
  const choices = [
    rename && `is renamed ${rename}`,
    kind === 'ordered'
      ? `is ordered${levels ? ` as ${levels.join(' < ')}` : ''}`
      : kind && `is read as a ${kind}`,
    level !== undefined && `is 1 at ${level} and 0 elsewhere`,
    missingCodes?.length && `is missing at ${listed(missingCodes)}`,
    reduction && `takes each run’s ${reduction} value`,
    family && `has the family “${FAMILY_LABELS[family]}”`,
    intercepts !== undefined && `has ${intercepts ? 'an' : 'no'} intercept for each unit`,
  ].filter((text): text is string => Boolean(text))
  return choices.length > 0 && `${column} ${listed(choices)}`
}

function wishText({ effect, causes, wanted }: ShapeWish): string {
  return causes.length > 1
    ? `${listed(causes)} ${wanted ? 'interact' : 'do not interact'} in the equation of ${effect}`
    : `${causes[0]} acts on ${effect} along a ${wanted ? 'curve' : 'straight line'}`
}

function filterText(filter: RowFilter): string {
  if (filter.kind === 'rows')
    return `${counted(filter.drop.length, 'row')} left out: ${filter.drop.map((row) => row + 1).join(', ')}`
  if (filter.kind === 'levels') return `Only rows where ${filter.column} is ${listed(filter.keep, 'or')}`
  const bounds = [
    ...(filter.min === undefined ? [] : [`at least ${filter.min}`]),
    ...(filter.max === undefined ? [] : [`at most ${filter.max}`]),
  ]
  return `Only rows where ${filter.column} is ${listed(bounds) || 'any number'}`
}
