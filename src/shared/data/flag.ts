/** A word as a POSIX shell must be given it. */
export function shellWord(text: string): string {
  return /^[\w.,:=@%+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}

/** Names as one value of a flag, which commas separate. */
export function commaJoined(names: readonly string[]): string {
  return names.map((name) => name.replaceAll(',', '\\,')).join(',')
}

/** A flag that takes a list of columns, ready to paste. */
export function listFlag(flag: string, names: readonly string[]): string {
  return `--${flag} ${shellWord(commaJoined(names))}`
}

export function valueFlag(flag: string, value: string): string {
  return `--${flag} ${shellWord(value)}`
}
