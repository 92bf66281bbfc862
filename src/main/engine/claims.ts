import { isPast } from '#shared/work.ts'

/** What a thread is told when it starts. */
export interface Assignment {
  job: string
  setup: unknown
  stopFlag: Int32Array
  deadline?: number
}

export function isOver({ stopFlag, deadline }: Assignment): boolean {
  return isRaised(stopFlag) || isPast(deadline)
}

/** The inputs of one call of `map`. Every thread sees them all, and takes the next unclaimed one when it is free. */
export interface Batch<Input = unknown> {
  id: number
  inputs: readonly Input[]
  /** In shared memory: how many inputs have been claimed. */
  claimed: Int32Array
}

/** The outputs of the inputs from `first` on. */
export type Reply<Output = unknown> =
  { id: number; first: number; outputs: Output[] } | { id: number; error: unknown; isInputError: boolean }

/** A claim should last about so long, so that its message costs little beside it, and the threads still end together. */
const CLAIM_MILLISECONDS = 0.5

/** Answers inputs on one thread, several at a time where they are short. */
export class Claimant<Input, Output> {
  readonly run: (input: Input) => Output | Promise<Output>
  /** The milliseconds that an input has lately taken. */
  pace = Infinity

  constructor(run: (input: Input) => Output | Promise<Output>) {
    this.run = run
  }

  /** Takes inputs that no other thread has, and answers them. Undefined when none is left. */
  async next({ inputs, claimed }: Batch<Input>): Promise<{ first: number; outputs: Output[] } | undefined> {
    const count = Math.min(inputs.length, Math.max(1, Math.floor(CLAIM_MILLISECONDS / this.pace)))
    const first = Atomics.add(claimed, 0, count)
    if (first >= inputs.length) return undefined
    const started = performance.now()
    const outputs: Output[] = []
    for (const input of inputs.slice(first, first + count)) outputs.push(await this.run(input))
    const pace = (performance.now() - started) / outputs.length
    this.pace = this.pace === Infinity ? pace : (this.pace + pace) / 2
    return { first, outputs }
  }
}

export function isRaised(flag: Int32Array): boolean {
  return Atomics.load(flag, 0) !== 0
}
