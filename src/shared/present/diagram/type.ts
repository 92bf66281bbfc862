/** Text is measured without a page, so that the window and the command line draw the same picture. */

export const FONT_FAMILY = "'Inter Variable', Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif"
export const NAME_SIZE = 14.5
export const NAME_LEADING = 17
export const SMALL_SIZE = 12.5

/** Inter's advances in ems, rounded up by class of character. Anything else is taken to be full width. */
const ADVANCES: [RegExp, number][] = [
  [/\p{M}/u, 0],
  [/[ijlI.,:;'|! ]/, 0.29],
  [/[ftr()[\]/\\]/, 0.4],
  [/[-_"*²]/, 0.48],
  [/[mwMW@%…]/, 0.96],
  [/[\d+−=<>?]/, 0.65],
  [/[a-z]/, 0.6],
  [/[A-Z]/, 0.72],
  [/[\0-\u052f]/, 0.76],
]

const advances = new Map<string, number>()

export function textWidth(text: string, size: number): number {
  let ems = 0
  for (const character of text) {
    if (!advances.has(character))
      advances.set(character, ADVANCES.find(([pattern]) => pattern.test(character))?.[1] ?? 1.04)
    ems += advances.get(character)!
  }
  return ems * size
}

/** After a space or a separator, or where camel case starts a word. */
const WORD_BREAK = /(?<=[\s_./:-])|(?<=\p{Ll})(?=\p{Lu})/u
const characters = new Intl.Segmenter('en')

/** Breaks text between words where it can, and ends in an ellipsis past `maxLines`. */
export function wrapped(text: string, width: number, size: number, maxLines: number = Infinity): string[] {
  const fits = (line: string): boolean => textWidth(line.trimEnd(), size) <= width
  if (fits(text)) return [text]
  const letters = (word: string): string[] => Array.from(characters.segment(word), ({ segment }) => segment)
  const lines = ['']
  for (const piece of text.split(WORD_BREAK).flatMap((word) => (fits(word) ? [word] : letters(word)))) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece
    else if (lines.length < maxLines) lines.push(piece)
    else {
      const kept = letters(lines.pop() + piece)
      while (!fits(`${kept.join('')}…`)) kept.pop()
      lines.push(`${kept.join('')}…`)
      break
    }
  }
  return lines.map((line) => line.trimEnd())
}
