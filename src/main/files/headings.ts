/** Headers of several lines: units, types and descriptions below the names, and groups above them. */

const UNIT =
  /^(?:[([].*[)\]]|.*[/%°$€£²³].*|[kMGmµμnc]?(?:[smglVAWJNKCF]|Hz|Pa|i?B|Wh|mol)|min|h|dB|rpm|ppm|USD|EUR|(?:milli|micro)?sec(?:onds)?|(?:minute|hour|day|year|byte|count|unit|degree)s?|percent|ratio|[Dd]eg ?[CF]?|[Vv]olts?|[Aa]mps?)$/

const TYPE =
  /^(?:u?int(?:eger)?\d*|float\d*|[iuf](?:8|16|32|64)|varchar|double|num(?:eric|ber)?|real|str(?:ing)?|text|char(?:acter)?|bool(?:ean)?|continuous|discrete|avg|smp|<\w+>|\{.*\})$/i
/** What SurveyMonkey writes below a question that has one answer. */
const FILLER = /^(?:Open-Ended )?Response$/

function mostly(cells: string[], test: (cell: string) => boolean): boolean {
  return cells.filter(test).length > cells.filter(Boolean).length / 2
}

export function isUnits(cells: string[]): boolean {
  return mostly(cells, (cell) => UNIT.test(cell))
}

/** A line of types, or of the JSON that Qualtrics writes, holds neither names nor data. */
export function isTypes(cells: string[]): boolean {
  return mostly(cells, (cell) => TYPE.test(cell))
}

/** Whether the cells say more of the columns that `names` has named, as a survey's questions do. */
export function isAnnotation(cells: string[], names: string[]): boolean {
  const [own, named] = [cells.join(''), names.join('')]
  const describes =
    own.length > named.length &&
    cells.some((cell, at) => /\s/.test(cell) && cell.length > 2 * names[at]?.length)
  return describes || isUnits(cells) || isTypes(cells)
}

/**
 * One name for each column from the lines of a header, top to bottom: "time" over "mean" gives "time mean". An
 * empty cell takes the heading to its left, if a line below tells the columns under that heading apart.
 */
function joinedNames(lines: string[][], width: number): string[] {
  const last: string[] = []
  return Array.from({ length: width }, (_, column) => {
    const cells = lines.map((line) => line[column] ?? '')
    const highest = cells.findIndex(Boolean)
    const parts = cells.map((cell, at) => (last[at] = cell || (at < highest ? (last[at] ?? '') : '')))
    return [...new Set(parts.filter(Boolean))].join(' ')
  })
}

/** Where the header's names repeat or have gaps, the lines above and below it may complete them. */
export function completedNames(above: string[][], header: string[], below: string[][]): string[] | undefined {
  const headings = below.filter((cells) => !isAnnotation(cells, header))
  if (above.length + headings.length === 0) return undefined
  const distinct = (names: string[]): number => new Set(names.filter(Boolean)).size
  const lines = [...above, header, ...headings].map((cells) =>
    cells.map((cell) => (FILLER.test(cell) ? '' : cell)),
  )
  const [own, ...lower] = lines.slice(above.length)
  const width = Math.max(...lines.map(({ length }) => length))
  const repeats = (cells: string[]): boolean => distinct(cells) < cells.filter(Boolean).length
  // As pandas writes columns with several levels of names.
  const isLevelled =
    above.some((cells) => repeats(cells) || (above.length > 1 && !cells[0])) &&
    own.some((name, at) => !name && above.at(-1)![at])
  const isGrouped =
    repeats(own) || isLevelled || lower.some((cells) => cells.some((cell, at) => cell && own[at]))
  const nearest = (at: number): string =>
    [...lower, ...above.slice(-1)].map((cells) => cells[at]).find(Boolean) ?? ''
  const names = isGrouped ? joinedNames(lines, width) : own.map((name, at) => name || nearest(at))
  // A header that lacks only the name of its index is whole.
  const isWhole = above.length === 0 && !header[0] && distinct(header) === header.length - 1
  return !isWhole && distinct(names) > distinct(header) ? names : undefined
}
