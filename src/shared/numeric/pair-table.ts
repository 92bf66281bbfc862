/** A tile holds the pairs of four neighbouring indices with four others. */
const TILE = 16

/**
 * A number for each unordered pair of indices, by open addressing: several times quicker than a `Map` in inner loops.
 * Neighbouring pairs are asked for together, so they are kept together, where the processor's cache finds them.
 */
export class PairTable {
  /** For each place: the tile's greater index plus 1 (0 where it is empty), its lesser, and where its values start. */
  private places = new Int32Array(3 * 64)
  private mask = 63
  private values = new Float64Array(32 * TILE).fill(NaN)
  private tiles = 0

  /** NaN for a pair that has none. */
  get(one: number, other: number): number {
    const high = one > other ? one : other
    const low = one > other ? other : one
    const place = this.placeOf((high >> 2) + 1, low >> 2)
    return this.places[place] === 0 ? NaN : this.values[this.places[place + 2] + cellOf(high, low)]
  }

  set(one: number, other: number, value: number): number {
    const [high, low] = [Math.max(one, other), Math.min(one, other)]
    if (this.tiles * TILE === this.values.length) this.grow()
    const place = this.placeOf((high >> 2) + 1, low >> 2)
    if (this.places[place] === 0) this.places.set([(high >> 2) + 1, low >> 2, TILE * this.tiles++], place)
    return (this.values[this.places[place + 2] + cellOf(high, low)] = value)
  }

  private placeOf(high: number, low: number): number {
    const { places, mask } = this
    let at = (Math.imul(Math.imul(high, 0x2c1b3c6d) + low, 0x9e3779b1) >>> 8) & mask
    while (places[3 * at] !== 0 && (places[3 * at] !== high || places[3 * at + 1] !== low))
      at = (at + 1) & mask
    return 3 * at
  }

  private grow(): void {
    const { places, values } = this
    this.places = new Int32Array(2 * places.length)
    this.mask = 2 * this.mask + 1
    this.values = new Float64Array(2 * values.length).fill(NaN)
    this.values.set(values)
    for (let place = 0; place < places.length; place += 3)
      if (places[place] !== 0)
        this.places.set(places.subarray(place, place + 3), this.placeOf(places[place], places[place + 1]))
  }
}

function cellOf(high: number, low: number): number {
  return 4 * (high & 3) + (low & 3)
}
