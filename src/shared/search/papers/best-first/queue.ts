/** At 16 bytes each, the queue never takes more than 8 MB. */
const CAPACITY = 2 ** 19

/** The modifications of all models, best first, as a binary heap. When it is full, the worse half is dropped. */
export class ModificationQueue {
  length = 0
  /** The model and the arc of the modification last taken. */
  origin = -1
  arc = 0
  private readonly capacity: number
  private priorities = new Float64Array(64)
  private origins = new Int32Array(64)
  private arcs = new Int32Array(64)

  /** The capacity is 64 times a power of two. */
  constructor(capacity: number = CAPACITY) {
    this.capacity = capacity
  }

  add(priority: number, origin: number, arc: number): void {
    if (this.length === this.capacity) this.halve()
    else if (this.length === this.priorities.length) this.grow()
    let at = this.length++
    for (; at > 0 && this.priorities[(at - 1) >> 1] < priority; at = (at - 1) >> 1)
      this.move((at - 1) >> 1, at)
    this.priorities[at] = priority
    this.origins[at] = origin
    this.arcs[at] = arc
  }

  /** Moves the best modification to `origin` and `arc`. False if there is none. */
  take(): boolean {
    if (this.length === 0) return false
    const { priorities } = this
    this.origin = this.origins[0]
    this.arc = this.arcs[0]
    const last = --this.length
    let at = 0
    for (let child = 1; child < last; at = child, child = 2 * at + 1) {
      if (child + 1 < last && priorities[child + 1] > priorities[child]) child++
      if (priorities[child] <= priorities[last]) break
      this.move(child, at)
    }
    this.move(last, at)
    return true
  }

  private move(from: number, to: number): void {
    this.priorities[to] = this.priorities[from]
    this.origins[to] = this.origins[from]
    this.arcs[to] = this.arcs[from]
  }

  private grow(): void {
    this.priorities = doubled(this.priorities)
    this.origins = doubled(this.origins)
    this.arcs = doubled(this.arcs)
  }

  private halve(): void {
    const count = this.length
    const sorted = this.priorities.toSorted()
    const median = sorted[count >> 1]
    let ties = sorted.lastIndexOf(median) + 1 - (count >> 1)
    this.length = 0
    // The new heap grows from the front, and never overtakes the entry being read.
    for (let at = 0; at < count; at++)
      if (this.priorities[at] > median || (this.priorities[at] === median && ties-- > 0))
        this.add(this.priorities[at], this.origins[at], this.arcs[at])
  }
}

/** A copy with twice the room. */
export function doubled<Values extends Float64Array | Int32Array>(values: Values): Values {
  const copy =
    values instanceof Int32Array ? new Int32Array(2 * values.length) : new Float64Array(2 * values.length)
  copy.set(values)
  return copy as Values
}
