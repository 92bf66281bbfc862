/** Names as other tools need them, and the comments that give the originals back. */

/** A distinct name that another tool accepts for each name. Those that `mend` leaves alone keep theirs. */
export function safeNames(names: readonly string[], mend: (name: string) => string): Map<string, string> {
  const taken = new Set(names.filter((name) => mend(name) === name))
  return new Map(
    names.map((name) => {
      const mended = mend(name)
      if (mended === name) return [name, name]
      let safe = mended
      for (let count = 2; taken.has(safe); count++) safe = `${mended}_${count}`
      taken.add(safe)
      return [name, safe]
    }),
  )
}

/** Text as one line of JSON, which no comment's end or line separator can break out of. */
export function quotedLine(text: string): string {
  const escape = (found: string): string => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(text).replace(/[\u007F-\u009F\u2028\u2029\u202A-\u202E\u2066-\u2069]/g, escape)
}

/** `name: a_b = "a b"` for each name that was changed. */
export function aliasLines(names: ReadonlyMap<string, string>): string[] {
  return [...names].flatMap(([name, safe]) => (name === safe ? [] : `name: ${safe} = ${quotedLine(name)}`))
}

/** The original names in the `aliasLines` of a file, by the names that it uses. */
export function namesIn(lines: readonly string[]): Map<string, string> {
  const names = new Map<string, string>()
  for (const line of lines) {
    const [, safe, quoted] = /^(?:# |\/\/ )?name: (\S+) = (".*")$/.exec(line.trim()) ?? []
    try {
      if (safe) names.set(safe, JSON.parse(quoted) as string)
    } catch {
      // It is only a comment that looks like one of ours.
    }
  }
  return names
}
