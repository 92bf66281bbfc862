/** Variables that wait for a visit: first in, first out, and each at most once. */
export class Worklist {
  length = 0
  private head = 0
  private readonly ring: Int32Array
  private readonly listed: Uint8Array

  constructor(size: number) {
    this.ring = new Int32Array(size)
    this.listed = new Uint8Array(size)
  }

  add(variable: number): void {
    if (this.listed[variable] === 1) return
    this.listed[variable] = 1
    this.ring[(this.head + this.length++) % this.ring.length] = variable
  }

  take(): number {
    const variable = this.ring[this.head]
    this.head = (this.head + 1) % this.ring.length
    this.length--
    this.listed[variable] = 0
    return variable
  }

  /** Puts a variable last, wherever it stood. */
  delay(variable: number): void {
    for (let left = this.length; left > 0; left--) {
      const next = this.take()
      if (next !== variable) this.add(next)
    }
    this.add(variable)
  }

  clear(): void {
    while (this.length > 0) this.take()
  }
}
