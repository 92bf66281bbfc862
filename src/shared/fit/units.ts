import type { DataSummary } from '../data/prepared.ts'
import type { DataSettings, Transform } from '../data/columns/settings.ts'

/** A variable's name in the source and the settings. */
export function columnOf(variable: string, { columns }: DataSettings): string {
  return columns.find(({ rename }) => rename?.trim() === variable)?.column ?? variable
}

export function transformOf(variable: string, settings: DataSettings): Transform | undefined {
  const column = columnOf(variable, settings)
  return settings.columns.find((other) => other.column === column)?.transform
}

/** A transformed variable keeps its name, so wherever its units matter it is written as "log(latency)". */
export function scaleText(variable: string, settings: DataSettings): string {
  const transform = transformOf(variable, settings)
  return transform ? `${transform}(${variable})` : variable
}

/** What it means for a term to grow by 1, as the subject of a sentence. */
export function stepText(name: string, { terms, domains }: DataSummary, settings: DataSettings): string {
  const term = terms.find((other) => other.name === name)
  const levels = domains?.find(({ variable }) => variable === term?.of[0])?.levels
  if (levels && term?.kind === 'indicator') return `${name}, rather than ${levels[0]},`
  if (!levels || term?.kind !== 'plain') return `one more unit of ${scaleText(name, settings)}`
  return levels.length === 2 ? `${name}=${levels[1]}, rather than ${levels[0]},` : `one step up in ${name}`
}

/** From a variable's own units to the scale on which it is fitted. Ranks have no way back, so they are their own units. */
export function toFitted(value: number, transform: Transform | undefined): number {
  return transform === 'log' ? Math.log(value) : transform === 'sqrt' ? Math.sqrt(value) : value
}

export function toOwn(value: number, transform: Transform | undefined): number {
  return transform === 'log' ? Math.exp(value) : transform === 'sqrt' ? Math.max(0, value) ** 2 : value
}

export function labelOf({ variable, transform }: { variable: string; transform?: Transform }): string {
  return transform === 'rank' ? `rank(${variable})` : variable
}
