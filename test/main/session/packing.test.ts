import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHUNK_BYTES, gather, pack, unpack } from '#main/session/packing.ts'

async function roundTrip(value: unknown, Memory: new (size: number) => ArrayBufferLike = ArrayBuffer) {
  const chunks = [...pack(value)]
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0)
  return unpack(await gather(new Memory(size), (position) => chunks[position]))
}

test('any mix of text, numbers and typed arrays comes back the same', async () => {
  const part = fc.oneof(fc.float64Array(), fc.int32Array(), fc.string({ unit: 'binary' }), fc.integer())
  const value = fc.array(fc.record({ first: part, nested: fc.array(part) }, { noNullPrototype: true }))
  await fc.assert(
    fc.asyncProperty(value, async (given) => {
      expect(await roundTrip(given)).toEqual(given)
    }),
    { seed: 1 },
  )
})

test('arrays of any length around the end of a chunk are whole', async () => {
  for (let spare = 0; spare < 32; spare++) {
    const codes = new Int32Array(CHUNK_BYTES / 4 - spare).fill(-7)
    const back = (await roundTrip([codes, Float64Array.of(NaN, -0)])) as [Int32Array, Float64Array]
    expect(Buffer.from(back[0].buffer).equals(Buffer.from(codes.buffer))).toBe(true)
    expect([...back[1]]).toEqual([NaN, -0])
  }
})

test('arrays are read in place from shared memory, and a view packs only what it shows', async () => {
  const view = Float64Array.of(1, 2, 3, 4).subarray(1, 3)
  const [one, other] = (await roundTrip([view, view], SharedArrayBuffer)) as Float64Array[]
  expect([...one]).toEqual([2, 3])
  expect(one.buffer).toBe(other.buffer)
})

test('an array that claims more than is stored is refused', async () => {
  await expect(roundTrip({ $array: 'float64', length: 2 ** 30 })).rejects.toThrow(RangeError)
})
