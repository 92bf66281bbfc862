/** Numbers and lists as the window, the command line and the report all print them. */

const MINUS = '−'

/** Orders names by code unit, which is the same in every locale. */
export function byName(one: string, other: string): number {
  return one < other ? -1 : one > other ? 1 : 0
}

/** Fixed decimals, with a true minus sign and a dash for a value that does not exist. */
export function fixed(value: number | null | undefined, decimals: number = 2): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return '–'
  const digits = Math.abs(value).toFixed(decimals)
  return value < 0 && Number(digits) !== 0 ? MINUS + digits : digits
}

/** As `fixed`, with a plus sign on positive values. */
export function signed(value: number | null | undefined, decimals: number = 2): string {
  return (Number(fixed(value, decimals)) > 0 ? '+' : '') + fixed(value, decimals)
}

/** Significant digits, for values in the data's own units. */
export function significant(value: number | null | undefined, digits: number = 4): string {
  if (typeof value !== 'number' || !Number.isFinite(value) || value === 0) return fixed(value, 0)
  const exponent = Math.floor(Math.log10(Math.abs(value)))
  if (exponent < -4 || exponent > 8) return value.toExponential(digits - 1).replace(/^-/, MINUS)
  return fixed(value, Math.max(0, digits - 1 - exponent))
}

export function pValue(value: number | null | undefined): string {
  return typeof value === 'number' && value < 0.001 ? '<0.001' : fixed(value, 3)
}

export function percent(share: number | null | undefined): string {
  return typeof share === 'number' ? `${fixed(100 * share, 0)}%` : fixed(share)
}

/** A whole number with thousands separators. */
export function whole(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** "1 row", "1,503 rows". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[], conjunction: string = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`
}

/** An ISO 8601 time, in the user's own form. */
export function dateText(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

/** As `listed`, but a long list ends "a, b, c and 7 more". */
export function abridged(items: readonly string[], most: number = 3): string {
  return listed(
    items.length > most + 1 ? [...items.slice(0, most), `${whole(items.length - most)} more`] : items,
  )
}

/** "0.120 to 0.340", in the data's own units. */
export function interval(lower: number | null, upper: number | null): string {
  return lower === null || upper === null ? '–' : `${significant(lower, 3)} to ${significant(upper, 3)}`
}

/** A cell or a line in quotes, cut short where it is long. */
export function excerpt(text: string): string {
  const trimmed = text.trim()
  return `"${trimmed.length > 60 ? `${trimmed.slice(0, 60)}…` : trimmed}"`
}

/** The name, or else "name (2)", "name (3)" and so on: the first that is not taken. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} (${copy})`
  return name
}
