/** Thrown out of the inner loops when the search is stopped or its budget is spent. */
export class Interrupted extends Error {}

/** About a millisecond of table work. */
const CHECK_EVERY = 500_000

/** Counts work in steps of about one table entry, so that budgets give the same result on any machine. */
export class Meter {
  spent = 0
  limit = Infinity
  private nextCheck = 0
  private readonly carryOn: () => boolean

  constructor(carryOn: () => boolean) {
    this.carryOn = carryOn
  }

  spend(steps: number): void {
    this.spent += steps
    if (this.spent > this.limit) throw new Interrupted()
    if (this.spent < this.nextCheck) return
    this.nextCheck = this.spent + CHECK_EVERY
    if (!this.carryOn()) throw new Interrupted()
  }
}

/** Runs `step` and tells whether it finished. */
export function finishes(step: () => void): boolean {
  try {
    step()
    return true
  } catch (error) {
    if (error instanceof Interrupted) return false
    throw error
  }
}
