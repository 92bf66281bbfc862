import { createReadStream, statSync } from 'node:fs'
import { pipeline, Readable } from 'node:stream'
import AutoDetectDecoderStream from 'autodetect-decoder-stream'
import { checkLimit } from './limits.ts'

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
export function textOf({ chunks }: Contents, encoding?: string): AsyncIterable<string> {
  // The decoder gives a byte-order mark a confidence of 1 and valid UTF-8 0.99. Less is a guess at a code page.
  const decoder = new AutoDetectDecoderStream({
    defaultEncoding: encoding ?? 'windows-1252',
    minConfidence: encoding ? 1 : 0.99,
    consumeSize: FIRST_PIECE,
  })
  return pipeline(Readable.from(chunks, { highWaterMark: 1 }), decoder, () => {})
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
