/** Settles a column's decimal mark, which is a matter of its file, and then its meaning. */

import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { type DecimalMark, isAmbiguous, markOf } from '#shared/data/source/numerals.ts'
import type { Entry } from '#shared/data/source/entries.ts'
import { asText } from '#shared/data/source/raw.ts'
import { settleColumn } from '#shared/data/source/settle.ts'
import type { Column } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import type { RawColumn } from './column.ts'

/** What the rest of the file says about its cells. */
export interface Conventions {
  options: ReadOptions
  /** The mark of most columns that show one. */
  mark?: DecimalMark
  delimiter?: string
  notes: string[]
  /** Takes the remarks that more rows could overturn. */
  cellNotes: string[]
}

/** The mark under which to read cells such as "1,234", which fit both. */
function settleMark(raw: RawColumn, numerals: Entry[], hasWhole: boolean, file: Conventions): DecimalMark {
  const { options, delimiter } = file
  const [doubtful, ...others] = numerals.filter(({ numeral }) => isAmbiguous(numeral!))
  if (options.decimal || !doubtful) return options.decimal ?? raw.mark ?? 'point'
  const mixed = numerals.some(({ numeral }) => (markOf(numeral!) ?? raw.mark) !== raw.mark)
  // Whole numbers beside several with exactly three decimals look like thousands, whatever other columns do.
  const ownMark = doubtful.text.includes(',') ? 'comma' : 'point'
  const suspect = delimiter === ';' && hasWhole && others.length > 1 && ownMark === file.mark
  const shown = raw.mark ?? (suspect ? undefined : file.mark)
  if (shown && !mixed) return shown
  // Whoever writes "1.250" with a decimal point writes 12 as "12.000", and seldom separates with semicolons.
  const usual = delimiter === ',' || (ownMark === 'point' && delimiter !== ';' && !hasWhole)
  if (usual && !mixed) return 'point'
  const { point, comma } = doubtful.numeral!
  throw new InputError(
    `"${doubtful.text}" in the column "${raw.name}" is ambiguous: it is ${point} if the decimal mark is a point ` +
      `and ${comma} if it is a comma. Choose the decimal mark (--decimal point or --decimal comma).`,
  )
}

export function interpret(raw: RawColumn, rows: number, file: Conventions): Column {
  const { missingCodes, types, keepCodes, decimal } = file.options
  const cells = raw.cells(rows)
  // Beside decimal points, and between commas, "64,32" is a list.
  const isList = file.delimiter === ',' && file.mark === 'point' && raw.mark === 'comma'
  if (isList && !types?.some(({ column }) => column === raw.name)) return asText(cells, missingCodes)
  const markFor = (numerals: Entry[], hasWhole: boolean): DecimalMark => {
    if (raw.mark === 'comma' && file.mark !== 'comma')
      file.notes.push(`"${raw.name}" was read with decimal commas, unlike another column.`)
    return settleMark(raw, numerals, hasWhole, file)
  }
  return settleColumn(cells, { missingCodes, types, keepCodes, decimal, markFor, notes: file.cellNotes })
}
