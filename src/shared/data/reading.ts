import { z } from 'zod'
import type { Source } from './source.ts'

/** Overrides for the reader's guesses. */
export const readOptionsSchema = z.object({
  sheet: z.string().optional(),
})
export type ReadOptions = z.infer<typeof readOptionsSchema>

export interface Reading {
  source: Source
  /** What the user should know, such as a last line that was cut short. */
  notes: string[]
}

/** How the start of a file was understood. */
export interface Preview {
  understood: ReadOptions
  names: string[]
  rows: string[][]
  notes: string[]
}

export interface ReadProgress {
  rows: number
  done: number
}
