/** A number for each unordered pair of indices, by open addressing: several times quicker than a `Map` in inner loops. */
export class PairTable {
  /** For each place, the greater index plus 1 (0 where it is empty) and the lesser. */
  private keys = new Int32Array(512)
  private values = new Float64Array(256)
  private count = 0

  /** NaN for a pair that has none. */
  get(one: number, other: number): number {
    const place = this.placeOf(one, other)
    return this.keys[2 * place] === 0 ? NaN : this.values[place]
  }

  set(one: number, other: number, value: number): number {
    if (2 * ++this.count > this.values.length) this.grow()
    const place = this.placeOf(one, other)
    this.keys[2 * place] = Math.max(one, other) + 1
    this.keys[2 * place + 1] = Math.min(one, other)
    return (this.values[place] = value)
  }

  private placeOf(one: number, other: number): number {
    const { keys } = this
    const high = (one > other ? one : other) + 1
    const low = one > other ? other : one
    const mask = this.values.length - 1
    let place = (Math.imul(Math.imul(high, 0x2c1b3c6d) + low, 0x9e3779b1) >>> 8) & mask
    while (keys[2 * place] !== 0 && (keys[2 * place] !== high || keys[2 * place + 1] !== low))
      place = (place + 1) & mask
    return place
  }

  private grow(): void {
    const { keys, values } = this
    this.keys = new Int32Array(4 * keys.length)
    this.values = new Float64Array(4 * values.length)
    this.count = 1
    for (let place = 0; place < values.length; place++)
      if (keys[2 * place] !== 0) this.set(keys[2 * place] - 1, keys[2 * place + 1], values[place])
  }
}
