/** Ways to go through a file's text, which comes in pieces. */

import type { Contents } from './contents.ts'
import { checkLimit } from './limits.ts'

/** The least length of the first piece, which every guess about a file rests on. */
const FIRST_PIECE = 15 << 16

export interface Text extends Pick<Contents, 'size' | 'done'> {
  pieces: AsyncIterable<string>
  /** The pieces once more, for a look ahead. */
  again(): AsyncIterable<string>
}

/** Whole lines, each ended by "\n" however the file ends them. Only the file's last line may lack an end. */
export async function* lineBlocks(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)
  let rest = ''
  let block = ''
  for await (const piece of pieces) {
    if (block) yield withLineFeeds(block)
    // A carriage return at the very end may be half of a line end.
    const returnAt = piece.includes('\n') ? -1 : piece.lastIndexOf('\r', piece.length - 2)
    const end = Math.max(piece.lastIndexOf('\n'), returnAt) + 1
    block = end ? rest + piece.slice(0, end) : ''
    rest = end ? piece.slice(end) : rest + piece
    checkLimit('lineSize', rest.length)
  }
  if (block + rest) yield withLineFeeds(block + rest)
}

/** How often `pattern` is found in the text's lines. The count stops once it is past `most`. */
export async function countAhead(text: Text, pattern: RegExp, most: number): Promise<number> {
  let count = 0
  for await (const block of lineBlocks(text.again()))
    if ((count += block.match(pattern)?.length ?? 0) > most) break
  return count
}

export async function wholeText(pieces: AsyncIterable<string>): Promise<string> {
  let text = ''
  for await (const piece of pieces) checkLimit('text', (text += piece).length)
  return text
}

/** Looks at the first pieces, up to `least` characters or more, without using them up. They become one piece. */
export async function peekText(
  pieces: AsyncIterable<string>,
  least: number = FIRST_PIECE,
): Promise<{ first: string; all: AsyncIterable<string> }> {
  const iterator = pieces[Symbol.asyncIterator]()
  let first = ''
  for (let next; first.length < least && !(next = await iterator.next()).done;) first += next.value
  async function* all(): AsyncGenerator<string> {
    yield first
    yield* { [Symbol.asyncIterator]: () => iterator }
  }
  return { first, all: all() }
}
