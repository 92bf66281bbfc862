/**
 * Work that threads can share. Each thread gets `setup` once and is then called with inputs.
 * An output depends on the setup and its input alone, so the number of threads changes nothing.
 */
export interface Job<Setup, Input, Output> {
  /** Its key in the threads' table of jobs. */
  name: string
  /** The whole job is often over before a thread could start, so others join in only once it has run for a while. */
  oftenBrief?: boolean
  /** Where each thread takes much memory. */
  mostThreads?: number
  start(setup: Setup, stopped: () => boolean): (input: Input) => Output | Promise<Output>
}

export interface Team<Input, Output> {
  /** Outputs are in the order of the inputs. `onDone` hears the index of each as it arrives. */
  map(inputs: readonly Input[], onDone?: (index: number) => void): Promise<Output[]>
  close(): void
}

/** What long work gets from its host: the engine, the command line or a test. */
export interface Work<Progress = never> {
  /** Cheap enough to ask every millisecond. */
  stopped(): boolean
  report(progress: Progress): void
  /** Without `threads`, one for each core. Its work also stops at the `deadline`, by `Date.now()`. */
  team<Setup, Input, Output>(
    job: Job<Setup, Input, Output>,
    setup: Setup,
    threads?: number,
    deadline?: number,
  ): Team<Input, Output>
}

export function isPast(deadline: number = Infinity): boolean {
  return deadline < Infinity && Date.now() > deadline
}

/** The same work, which also stops at a time by `Date.now()`. */
export function until<Progress>(work: Work<Progress>, deadline: number): Work<Progress> {
  return {
    stopped: () => work.stopped() || isPast(deadline),
    report: (progress) => work.report(progress),
    team: (job, setup, threads, own = Infinity) => work.team(job, setup, threads, Math.min(own, deadline)),
  }
}

/** Work on the calling thread, which reports to nobody. */
export function soloWork(stopped: () => boolean = () => false): Work<unknown> {
  return {
    stopped,
    report: () => {},
    team<Setup, Input, Output>(
      job: Job<Setup, Input, Output>,
      setup: Setup,
      _threads?: number,
      deadline?: number,
    ): Team<Input, Output> {
      const run = job.start(setup, () => stopped() || isPast(deadline))
      return {
        async map(inputs, onDone) {
          const outputs: Output[] = []
          for (const input of inputs) {
            outputs.push(await run(input))
            onDone?.(outputs.length - 1)
          }
          return outputs
        },
        close: () => {},
      }
    },
  }
}
