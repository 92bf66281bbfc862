/** A file's bytes, which a reader may go through more than once. */

import {
  closeSync,
  createReadStream,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline, type Readable } from 'node:stream'
import { InputError } from '#shared/errors.ts'
import { checkLimit } from './limits.ts'

/** Small enough for each piece of text to stay in the cache and die young. */
const CHUNK = 1 << 16
/** The file is gone through again for each stretch of zeros between gzip's members. */
const MOST_PADDINGS = 100

/** A file's contents, unpacked if it is gzipped. */
export interface Contents {
  start: Buffer
  /** Each call starts again at the beginning. */
  chunks(): AsyncIterable<Buffer>
  /** Only a hint: what gzip declares, and 0 for a pipe. */
  size: number
  /** The share of the file that has been taken from the disk. */
  done(): number
  close(): void
  /** Where these very bytes lie on a disk. */
  path?: string
}

type Stored = Pick<Contents, 'chunks' | 'close'>

function readAt(file: number, position: number | null, length: number = CHUNK): Buffer {
  const bytes = Buffer.allocUnsafe(length)
  return bytes.subarray(0, readSync(file, bytes, 0, length, position))
}

function openFile(path: string): Stored {
  const streams: Readable[] = []
  const chunks = (): Readable => {
    const stream = createReadStream(path, { highWaterMark: CHUNK, start: 0 })
    streams.push(stream)
    return stream
  }
  return { chunks, close: () => streams.forEach((stream) => stream.destroy()) }
}

/** A pipe gives its bytes once, so those that it has given wait in a temporary file that has no name. */
function openPipe(path: string): Stored {
  const pipe = openSync(path, 'r')
  const folder = mkdtempSync(join(tmpdir(), 'sewall-'))
  const copy = openSync(join(folder, 'pipe'), 'a+')
  rmSync(folder, { recursive: true, force: true })
  let copied = 0
  let open = true
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let at = 0; ;) {
      if (!open) return
      const chunk = at < copied ? readAt(copy, at) : readAt(pipe, null)
      if (chunk.length === 0) return
      if (at === copied) writeFileSync(copy, chunk)
      copied = Math.max(copied, (at += chunk.length))
      yield chunk
    }
  }
  const close = (): void => {
    open = false
    closeSync(pipe)
    closeSync(copy)
  }
  return { chunks, close }
}

/** A gzip file ends with the unpacked size of its last member, modulo 2³². */
function declaredSize(path: string, size: number): number {
  if (size < 4) return 0
  const file = openSync(path, 'r')
  try {
    return readAt(file, size - 4, 4).readUInt32LE()
  } finally {
    closeSync(file)
  }
}

async function firstOf(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  for await (const chunk of chunks) return chunk
  return Buffer.alloc(0)
}

/** From the first byte after `start` that is not 0. `found` is told its place. */
async function* pastZeros(
  chunks: AsyncIterable<Buffer>,
  start: number,
  found: (at: number) => void,
): AsyncGenerator<Buffer> {
  let [at, begun] = [0, false]
  for await (const chunk of chunks) {
    const rest = chunk.subarray(Math.max(0, start - at))
    const first = begun ? 0 : rest.findIndex(Boolean)
    at += chunk.length
    if (first < 0) continue
    if (!begun) found(at - rest.length + first)
    begun = true
    yield rest.subarray(first)
  }
}

/** zlib takes zeros after a member for the end, though tapes and crashes leave them between members too. */
async function* gunzipped(packed: () => AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib')
  for (let [at, paddings] = [0, 0]; at !== size || at === 0; paddings++) {
    if (paddings > MOST_PADDINGS)
      throw new InputError(
        `Its gzip data are parted by zeros in over ${MOST_PADDINGS} places. Pack it again.`,
      )
    const rest = (): AsyncGenerator<Buffer> => pastZeros(packed(), at, (place) => (at = place))
    if (at > 0 && (await firstOf(rest())).length === 0) return
    const gunzip = createGunzip({ chunkSize: CHUNK })
    yield* pipeline(rest(), gunzip, () => {})
    at += gunzip.bytesWritten
  }
}

/** `size` is that of the stored bytes, or 0 where it is not known. */
export async function contentsOf(stored: Stored, size: number, path?: string): Promise<Contents> {
  const start = await firstOf(stored.chunks())
  const isGzip = start[0] === 0x1f && start[1] === 0x8b
  let taken = 0
  async function* packed(): AsyncGenerator<Buffer> {
    let at = 0
    for await (const chunk of stored.chunks()) {
      taken = at += chunk.length
      yield chunk
    }
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    let at = 0
    for await (const chunk of isGzip ? gunzipped(packed, size) : packed()) {
      checkLimit('unpacked', (at += chunk.length))
      yield chunk
    }
  }
  return {
    start: isGzip ? await firstOf(chunks()) : start,
    chunks,
    size: isGzip && path ? declaredSize(path, size) : size,
    done: () => size && taken / size,
    close: stored.close,
    path: isGzip ? undefined : path,
  }
}

export async function openContents(path: string): Promise<Contents> {
  const status = statSync(path)
  const size = status.isFile() ? status.size : 0
  checkLimit('unpacked', size)
  const stored = status.isFile() || status.isDirectory() ? openFile(path) : openPipe(path)
  try {
    return await contentsOf(stored, size, status.isFile() ? path : undefined)
  } catch (error) {
    stored.close()
    throw error
  }
}

export async function wholeBytes(contents: Contents): Promise<Buffer> {
  let size = 0
  for await (const chunk of contents.chunks()) checkLimit('document', (size += chunk.length))
  const bytes = Buffer.alloc(size)
  let at = 0
  for await (const chunk of contents.chunks()) at += chunk.copy(bytes, at)
  return bytes
}
