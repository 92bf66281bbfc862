import { strToU8, zipSync } from 'fflate'

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'

export interface Parts {
  /** The `si` elements of the shared strings. */
  strings?: string
  /** What the style sheet holds. */
  styles?: string
  /** The attributes of `workbookPr`. */
  properties?: string
}

export function cellXml(address: string, value: string | number): string {
  return typeof value === 'number'
    ? `<c r="${address}"><v>${value}</v></c>`
    : `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`
}

/** Rows from A1 on, of up to 26 columns. `more` gives further cells for a line. */
export function rowsXml(rows: (string | number)[][], more = (_line: number) => ''): string {
  const rowXml = (cells: (string | number)[], line: number) =>
    cells.map((value, at) => cellXml(String.fromCharCode(65 + at) + line, value)).join('') + more(line)
  return rows.map((cells, at) => `<row r="${at + 1}">${rowXml(cells, at + 1)}</row>`).join('')
}

/** An .xlsx file from each sheet's name and rows. Every sheet claims to fill all of Excel's grid. */
export function workbook(sheets: Record<string, string>, parts: Parts = {}): Uint8Array {
  const { strings = '', styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="2"/></cellXfs>' } = parts
  const names = Object.keys(sheets)
  const relations = (links: string[][]) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${links
      .map(
        ([type, target], at) =>
          `<Relationship Id="rId${at}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
      )
      .join('')}</Relationships>`
  const files = {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, at) => ['worksheet', `worksheets/sheet${at}.xml`]),
      ['sharedStrings', 'sharedStrings.xml'],
      ['styles', '/xl/styles.xml'],
    ]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr ${parts.properties ?? ''}/><sheets>${names
      .map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at}"/>`)
      .join('')}</sheets></workbook>`,
    'xl/sharedStrings.xml': `<sst ${MAIN}>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet ${MAIN}>${styles}</styleSheet>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet ${MAIN}><dimension ref="A1:XFD1048576"/><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])))
}
