import { existsSync } from 'node:fs'
import { resolve } from 'node:path'

/** A real data set from the `shared/data` folder beside the checkout, or from the folder that SEWALL_DATA names. */
export function realData(name: string): string {
  const path = resolve(process.env.SEWALL_DATA ?? resolve(import.meta.dirname, '../../../shared/data'), name)
  if (!existsSync(path))
    throw new Error(`${path} is missing. Set SEWALL_DATA to the folder of real data sets.`)
  return path
}
