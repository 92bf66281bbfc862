import { counted, listed } from '../text.ts'
import type { ColumnSettings, DataSettings, RowFilter } from '../data/columns/settings.ts'

const TRANSFORMS = { log: 'its logarithm', sqrt: 'its square root', rank: 'its ranks' }

/** Each choice that departs from the defaults, as a sentence. */
export function describeSettings(settings: DataSettings): string[] {
  const { columns, computed, filters, runId, unit, missing, curves } = settings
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
    ...filters.map(filterText),
    runId !== undefined && `Rows that share a ${runId} are reduced to one`,
    unit === 'row' && 'Every row counts as evidence, replicates too',
    typeof unit === 'object' && `The unit of evidence is ${unit.column}`,
    missing === 'listwise' && 'Rows with a missing value are left out',
    !curves && 'Curves and interactions are not screened',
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
}: ColumnSettings): string | false {
  const choices = [
    rename && `is renamed ${rename}`,
    kind === 'ordered'
      ? `is ordered${levels ? ` as ${levels.join(' < ')}` : ''}`
      : kind && `is read as a ${kind}`,
    level !== undefined && `is 1 at ${level} and 0 elsewhere`,
    missingCodes?.length && `is missing at ${listed(missingCodes)}`,
    reduction && `takes each run’s ${reduction} value`,
  ].filter((text): text is string => Boolean(text))
  return choices.length > 0 && `${column} ${listed(choices)}`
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
