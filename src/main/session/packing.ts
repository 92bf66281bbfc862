/**
 * A value with typed arrays in it, as a stream of bytes: the length of its JSON, the JSON with a placeholder for
 * each array, then the arrays. Each part starts at a multiple of 8, so that an array can be read where it lies.
 */

/** Writing or reading one chunk takes a few milliseconds, which is as long as a session holds up the window. */
export const CHUNK_BYTES = 2 ** 21

const LENGTH_BYTES = 8

interface Placeholder {
  $array: 'float64' | 'int32'
  length: number
}

export function* pack(value: unknown): Generator<Uint8Array> {
  const arrays: (Float64Array | Int32Array)[] = []
  const json = JSON.stringify(value, (_key, item: unknown) => {
    if (!(item instanceof Float64Array || item instanceof Int32Array)) return item
    arrays.push(item)
    return {
      $array: item instanceof Float64Array ? 'float64' : 'int32',
      length: item.length,
    } satisfies Placeholder
  })
  const text = new TextEncoder().encode(json)
  const parts = [Float64Array.of(text.length), text, ...arrays]

  let remaining = parts.reduce((sum, part) => sum + aligned(part.byteLength), 0)
  let chunk = new Uint8Array(Math.min(remaining, CHUNK_BYTES))
  let filled = 0
  for (const part of parts) {
    const bytes = new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
    for (let start = 0; start < bytes.length;) {
      const piece = bytes.subarray(start, start + chunk.length - filled)
      chunk.set(piece, filled)
      start += piece.length
      filled += aligned(piece.length)
      if (filled < chunk.length) continue
      yield chunk
      remaining -= filled
      chunk = new Uint8Array(Math.min(remaining, CHUNK_BYTES))
      filled = 0
    }
  }
}

/** Arrays in shared memory stay where they are; others are copied out, so that each can be posted alone. */
export function unpack(bytes: Uint8Array): unknown {
  const { buffer } = bytes
  const [textLength] = new Float64Array(buffer, 0, 1)
  let offset = LENGTH_BYTES + aligned(textLength)
  const revive = (item: unknown): unknown => {
    if (typeof item !== 'object' || item === null) return item
    if ('$array' in item) {
      const { $array, length } = item as Placeholder
      const array =
        $array === 'float64'
          ? new Float64Array(buffer, offset, length)
          : new Int32Array(buffer, offset, length)
      offset += aligned(array.byteLength)
      return buffer instanceof SharedArrayBuffer ? array : array.slice()
    }
    const holder = item as Record<string, unknown>
    for (const key of Array.isArray(item) ? item.keys() : Object.keys(item))
      if (typeof holder[key] === 'object') holder[key] = revive(holder[key])
    return item
  }
  const text = new TextDecoder().decode(bytes.slice(LENGTH_BYTES, LENGTH_BYTES + textLength))
  const value = revive(JSON.parse(text))
  if (offset !== bytes.length) throw new RangeError('its length does not match its contents')
  return value
}

/**
 * Joins stored chunks, each of which is `CHUNK_BYTES` long but for the last. With several `lanes`, another
 * process can be reading one chunk while this one copies the last.
 */
export async function gather(
  buffer: ArrayBufferLike,
  chunkAt: (position: number) => Uint8Array | Promise<Uint8Array>,
  lanes: number = 1,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(buffer)
  const fill = async (_: unknown, lane: number): Promise<void> => {
    for (let position = lane; position * CHUNK_BYTES < bytes.length; position += lanes)
      bytes.set(await chunkAt(position), position * CHUNK_BYTES)
  }
  await Promise.all(Array.from({ length: lanes }, fill))
  return bytes
}

function aligned(length: number): number {
  return Math.ceil(length / 8) * 8
}
