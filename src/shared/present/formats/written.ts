import type { Subject } from '../../analysis/fitted-model.ts'
import { traitsOf } from '../../data/prepared.ts'
import { baseTerms, type Term } from '../../equations/terms.ts'
import type { MarkedArc } from '../../graph/model.ts'

/** Every term of a model, once: those of its variables alone, and then its equations' curves and products. */
export function termsOf({
  variables,
  written,
  data,
  fit,
}: Pick<Subject, 'variables' | 'written' | 'data' | 'fit'>): Term[] {
  if (written) return written.terms
  return distinctTerms([
    ...variables.flatMap((variable) => baseTerms(traitsOf(data, variable))),
    ...fit.equations.flatMap(({ terms }) => terms),
  ])
}

/** The first term of each name. */
export function distinctTerms(terms: readonly Term[]): Term[] {
  const seen = new Set<string>()
  return terms.filter(({ name }) => !seen.has(name) && seen.add(name))
}

/** Terms as JSON files carry them. */
export function termsJson(
  terms: readonly Pick<Term, 'name' | 'of' | 'formula'>[],
): Pick<Term, 'name' | 'of' | 'formula'>[] {
  return terms.map(({ name, of, formula }) => ({ name, of, formula }))
}

/** Why an arc is no finding, if it is none. */
export function doubtOf(arc: MarkedArc | undefined): string | undefined {
  if (arc?.kind === 'cause' && !arc.decided)
    return `direction undecided${arc.leans ? ', but leans this way' : ''}`
  return arc?.closeCall ? 'close call' : undefined
}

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

/** Lines that say what was renamed, `name: a_b = "a b"`, and how each term is computed. */
export function keyLines(
  terms: readonly Pick<Term, 'name' | 'formula'>[],
  names: ReadonlyMap<string, string>,
): string[] {
  return [
    ...[...names].flatMap(([name, safe]) => (name === safe ? [] : `name: ${safe} = ${quotedLine(name)}`)),
    ...terms.flatMap(({ name, formula }) =>
      formula && names.has(name) ? `formula: ${names.get(name)} = ${quotedLine(formula)}` : [],
    ),
  ]
}

/** The original names in the `keyLines` of a file, by the names that it uses. */
export function namesIn(lines: readonly string[]): Map<string, string> {
  const names = new Map<string, string>()
  for (const line of lines) {
    const [, safe, quoted] = /^(?:# )?name: (\S+) = (".*")$/.exec(line.trim()) ?? []
    try {
      if (safe) names.set(safe, JSON.parse(quoted) as string)
    } catch {
      // It is only a comment that looks like one of ours.
    }
  }
  return names
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/)
}

/** The start of a piece of a file, for a message. */
export function excerpt(text: string): string {
  const trimmed = text.trim()
  return `"${trimmed.length > 60 ? `${trimmed.slice(0, 60)}…` : trimmed}"`
}
