/** Settings, their values and amounts of an outcome, as every answer spells them. */
import type { SettingValue } from '../../analysis/answers/aims.ts'
import type { Setup } from '../../analysis/answers/choose/proposal.ts'
import { fixed, listed, significant, whole } from '../../text.ts'
import { shortened } from '../plot-text.ts'

const LONGEST_LEVEL = 28

/** Whole, for a value that someone will type in. */
export function settingValueText(value: SettingValue | null): string {
  if (typeof value !== 'number') return value ?? '–'
  return (
    Math.abs(value) >= (Number.isInteger(value) ? 1e4 : 1e5) && Math.abs(value) < 1e21
      ? whole(value)
      : String(Number(value.toPrecision(6)))
  ).replace(/^-/, '−')
}

/** In a sentence. */
export function briefValueText(value: SettingValue | null): string {
  const text =
    typeof value === 'number' && !Number.isInteger(value)
      ? settingValueText(Number(value.toPrecision(3)))
      : settingValueText(value)
  return shortened(text, LONGEST_LEVEL)
}

/** "a = 1, b = 2 and c = on". */
export function setupText(setup: Setup): string {
  return listed(
    setup.flatMap(({ name, value }) => (value === null ? [] : `${name} = ${settingValueText(value)}`)),
  )
}

/** "a × b". */
export function effectName(of: readonly string[]): string {
  return of.join(' × ')
}

/** To three digits, or to more where fewer would make it equal to a `neighbour`. */
export function amount(value: number | null, neighbour?: number): string {
  if (value === null) return fixed(null)
  const gap = neighbour === undefined || neighbour === value ? Infinity : Math.abs(value - neighbour)
  const digits = Math.min(8, Math.max(3, Math.ceil(Math.log10(Math.abs(value) / gap)) + 1))
  return Math.abs(value) >= 1000 && Math.abs(value) < 1e9 && digits <= 4
    ? whole(value).replace(/^-/, '−')
    : significant(value, digits)
}

/** "1.20 to 3.40". */
export function rangeText(lower: number | null, upper: number | null): string {
  return lower === null || upper === null ? '–' : `${amount(lower, upper)} to ${amount(upper, lower)}`
}

export function shareText(share: number): string {
  return share < 0.0005 ? '<0.1%' : `${fixed(100 * share, 1)}%`
}

/** An outcome's label, as a noun in a sentence. */
export function outcomeNoun({ label, chance }: { label: string; chance: boolean }): string {
  return chance ? `the ${label}` : label
}
