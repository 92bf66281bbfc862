/** The rows in an order that looks random and depends on their values alone, so that shuffling a file changes nothing. */
export function canonicalOrder(columns: readonly Float64Array[]): Int32Array {
  const count = columns[0].length
  const hashes = new Int32Array(count)
  for (const values of columns) {
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * count)
    for (let row = 0; row < count; row++) {
      // Gaps differ in their bits.
      const word = Number.isNaN(values[row]) ? 1 : words[2 * row] ^ Math.imul(words[2 * row + 1], 0x85ebca6b)
      const mixed = Math.imul(hashes[row] ^ word, 0x21f0aaad)
      hashes[row] = mixed ^ (mixed >>> 15)
    }
  }
  // A key holds the row below its hash, since plain numbers sort several times faster than rows by a comparison.
  const span = 2 ** Math.ceil(Math.log2(count + 1))
  const spare = Math.max(0, Math.log2(span) - 21)
  const keys = new Float64Array(count)
  for (let row = 0; row < count; row++)
    keys[row] = (Math.imul(hashes[row], 0x735a2d97) >>> spare) * span + row
  keys.sort()
  // Truncating to 32 bits leaves the row.
  for (let at = 0; at < count; at++) hashes[at] = keys[at] & (span - 1)
  return hashes
}
