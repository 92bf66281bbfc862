import type { RunResult } from '../../analysis/run.ts'
import type { SearchOptions } from '../../search/options.ts'
import type { View } from '../workspace.ts'
import type { Answers } from '../../analysis/answers/answers.ts'

/** Where the subject of a report came from. */
export interface Origin {
  dataName: string
  /** The search that met it, and its place from 0 if it is ranked. A drawn model has none. */
  search?: { result: RunResult; options: SearchOptions; rank?: number }
  /** How the session shows its diagrams. */
  view?: View
  /** What the session's window says over its diagram, such as that it is out of date. */
  cautions?: string[]
  /** For a log with settings, what the report opens with. */
  answers?: Answers
}
