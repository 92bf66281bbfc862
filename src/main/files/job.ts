import type { ReadOptions } from '#shared/data/columns/reading.ts'

/** The reading of one file: what it was asked, and what it has found out so far. */
export interface ReadJob {
  path: string
  options: ReadOptions
  /** A preview needs only the start of a long file. */
  preview: boolean
  /** The number of files that are read together. */
  files: number
  /**
   * A first reading may take only so much memory. Where that is not enough, the files are counted with nothing
   * stored, and read in full only if they are within the limits.
   */
  pass: 'first' | 'count' | 'full'
  /** Set where a preview stopped before the end. */
  partial: boolean
  understood: ReadOptions
  sheets: string[]
  lines: string[]
  notes: string[]
  /** Throws once the user has cancelled. */
  progress(rows: number, done: number): void
}
