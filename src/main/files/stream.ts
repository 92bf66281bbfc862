import { createReadStream, statSync } from 'node:fs'
import { pipeline, type Readable } from 'node:stream'
import { TextDecoder } from '@exodus/bytes/encoding.js'
import { ensureString } from 'ensure-string'
import { checkLimit } from './limits.ts'

// Some releases of Node 20 and 22 decode Windows-1252 as Latin-1, which loses € and curly quotes.
Object.assign(globalThis, { TextDecoder })

/** Small enough for each piece of text to stay in the cache and die young. */
const CHUNK = 1 << 16
/** The first piece, which every guess about a file rests on. */
const FIRST_PIECE = 15 * CHUNK

/** A file's contents, unpacked if it is gzipped. They can be read once. */
export interface Contents {
  start: Buffer
  chunks: AsyncIterable<Buffer>
  /** On disk; 0 for a pipe. */
  size: number
  /** The share of the file that has been taken from the disk. */
  done(): number
  close(): void
}

async function peek(stream: Readable): Promise<Pick<Contents, 'start' | 'chunks'>> {
  const rest = stream.iterator()
  const start: Buffer = (await rest.next()).value ?? Buffer.alloc(0)
  async function* chunks(): AsyncGenerator<Buffer> {
    let size = start.length
    yield start
    for await (const chunk of rest) {
      checkLimit('unpacked', (size += chunk.length))
      yield chunk
    }
  }
  return { start, chunks: chunks() }
}

export async function openContents(path: string): Promise<Contents> {
  const { size } = statSync(path)
  checkLimit('unpacked', size)
  const file = createReadStream(path, { highWaterMark: CHUNK })
  let bytes = await peek(file)
  if (bytes.start[0] === 0x1f && bytes.start[1] === 0x8b) {
    const { createGunzip } = await import('node:zlib')
    bytes = await peek(pipeline(bytes.chunks, createGunzip({ chunkSize: CHUNK }), () => {}))
  }
  return { ...bytes, size, done: () => (size && file.bytesRead / size) || 0, close: () => file.destroy() }
}

/** The text in pieces. Errors surface in the loop that reads them. */
export async function* textOf({ start, chunks }: Contents, encoding?: string): AsyncGenerator<string> {
  // Each piece is decoded on its own, so each gets the file's UTF-16 byte-order mark, which decoding drops.
  const mark = start.subarray(0, start[0] >= 0xfe && start[1] >= 0xfe ? 2 : 0)
  let waiting: Buffer[] = []
  let wanted = FIRST_PIECE
  const take = (bytes: Buffer): string => {
    const end = wholeCharacters(bytes)
    waiting = end > 0 ? [mark, bytes.subarray(end)] : [bytes]
    checkLimit('lineSize', bytes.length - end)
    return ensureString(bytes.subarray(0, end), { encoding })
  }
  for await (const chunk of chunks) {
    waiting.push(chunk)
    if ((wanted -= chunk.length) <= 0) yield take(Buffer.concat(waiting))
  }
  // A crash may have cut the last character short, so the very end is decoded apart from the rest.
  yield take(Buffer.concat(waiting)) + ensureString(Buffer.concat(waiting), { encoding })
}

/** In every encoding, a character ends at an even place that follows two bytes below 0x80. */
function wholeCharacters(bytes: Buffer): number {
  let end = bytes.length & ~1
  while (end > 0 && (bytes[end - 1] | bytes[end - 2]) >= 0x80) end -= 2
  return end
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

export async function wholeText(pieces: AsyncIterable<string>, limit: 'document' | 'text'): Promise<string> {
  let text = ''
  for await (const piece of pieces) checkLimit(limit, (text += piece).length)
  return text
}

export async function wholeBytes({ chunks }: Contents): Promise<Buffer> {
  const parts: Buffer[] = []
  let size = 0
  for await (const chunk of chunks) {
    checkLimit('document', (size += chunk.length))
    parts.push(chunk)
  }
  return Buffer.concat(parts)
}

/** Looks at the first piece of text without using it up. */
export async function peekText(
  pieces: AsyncIterable<string>,
): Promise<{ first: string; all: AsyncIterable<string> }> {
  const iterator = pieces[Symbol.asyncIterator]()
  const first: string = (await iterator.next()).value ?? ''
  async function* all(): AsyncGenerator<string> {
    yield first
    yield* { [Symbol.asyncIterator]: () => iterator }
  }
  return { first, all: all() }
}
