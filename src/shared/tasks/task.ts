import type { z } from 'zod'
import type { DataRef, Prepared } from '../data/prepared.ts'
import type { Source } from '../data/source/source.ts'
import type { Work } from '../work.ts'

export interface TaskContext<Progress = never> extends Work<Progress> {
  source(id: string): Promise<Source>
  /** Recent results are cached. */
  prepared(data: DataRef): Promise<Prepared>
  /** Stores new data in the session and returns their id. */
  addSource(source: Source): Promise<string>
}

/** Something that the window asks of the engine. The engine checks the input against `input` first. */
export interface Task<Input, Output, Progress = never> {
  input: z.ZodType<Input>
  /** It may take seconds, so it runs beside quick tasks, and can be stopped. */
  long?: boolean
  run(input: Input, context: TaskContext<Progress>): Output | Promise<Output>
}

/** Infers a task's types. To report progress, annotate the context: `TaskContext<MyProgress>`. */
export function task<Input, Output, Progress = never>(
  definition: Task<Input, Output, Progress>,
): Task<Input, Output, Progress> {
  return definition
}
