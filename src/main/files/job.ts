import type { ReadOptions } from '#shared/data/reading.ts'

/** The reading of one file: what it was asked, and what it has found out so far. */
export interface ReadJob {
  path: string
  options: ReadOptions
  /** A preview needs only the start of a long file. */
  preview: boolean
  /** Set where a preview stopped before the end. */
  partial: boolean
  understood: ReadOptions
  sheets: string[]
  lines: string[]
  notes: string[]
  /** Throws once the user has cancelled. */
  progress(rows: number, done: number): void
}
