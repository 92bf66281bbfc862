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
import { checkLimit } from './limits.ts'

/** Small enough for each piece of text to stay in the cache and die young. */
const CHUNK = 1 << 16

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

export async function openContents(path: string): Promise<Contents> {
  const status = statSync(path)
  const size = status.isFile() ? status.size : 0
  checkLimit('unpacked', size)
  const stored = status.isFile() || status.isDirectory() ? openFile(path) : openPipe(path)
  try {
    const start = await firstOf(stored.chunks())
    const zlib = start[0] === 0x1f && start[1] === 0x8b ? await import('node:zlib') : undefined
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
      const bytes = zlib ? pipeline(packed(), zlib.createGunzip({ chunkSize: CHUNK }), () => {}) : packed()
      for await (const chunk of bytes) {
        checkLimit('unpacked', (at += chunk.length))
        yield chunk
      }
    }
    return {
      start: zlib ? await firstOf(chunks()) : start,
      chunks,
      size: zlib ? declaredSize(path, size) : size,
      done: () => size && taken / size,
      close: stored.close,
    }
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
