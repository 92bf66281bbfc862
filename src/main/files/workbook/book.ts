/** What a workbook's sheets share: their list, the strings and the number formats (ECMA-376, part 1, section 18). */

import { posix } from 'node:path'
import { decodeXML } from 'entities/decode'
import type { Archive, XmlHandlers } from './archive.ts'
import { type TimeKind, timeKindOf, UNIX_DAY } from './times.ts'

export interface Book {
  sheets: { name: string; hidden: boolean; path: string }[]
  strings: string[]
  /** For each style, the kind of time that it shows numbers as. */
  timeStyles: (TimeKind | undefined)[]
  unixDay: number
}

/** Collects the text of a value or a string, across its runs and without its phonetic guide. */
export class CellText implements XmlHandlers {
  #text = ''
  #inside = false
  #phonetic = false

  open(name: string): void {
    this.#phonetic ||= name === 'rPh'
    this.#inside = !this.#phonetic && (name === 'v' || name === 't')
  }

  close(name: string): void {
    this.#inside = false
    this.#phonetic &&= name !== 'rPh'
  }

  text(text: string): void {
    if (this.#inside) this.#text += text
  }

  /** Returns the text so far, and starts again. */
  take(): string {
    const text = this.#text.includes('_x')
      ? this.#text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) =>
          String.fromCharCode(parseInt(code, 16)),
        )
      : this.#text
    this.#text = ''
    return text.trim()
  }
}

interface Link {
  /** The last word of its type, such as "worksheet". */
  kind: string
  path: string
}

/** The parts that the part at `path` refers to, by their ids. */
async function linksOf(archive: Archive, path: string): Promise<Map<string, Link>> {
  const { dir, base } = posix.parse(path)
  const links = new Map<string, Link>()
  const list = posix.join(dir, '_rels', `${base}.rels`)
  if (archive.has(list))
    await archive.read(list, {
      open(name, attributes) {
        if (name !== 'Relationship') return
        const { Id = '', Type = '', Target = '' } = attributes()
        links.set(Id, {
          kind: posix.basename(Type),
          path: posix.resolve('/', dir, decodeXML(Target)).slice(1),
        })
      },
    })
  return links
}

async function stringsOf(archive: Archive, path: string): Promise<string[]> {
  const strings: string[] = []
  const string = new CellText()
  await archive.read(path, {
    open: (name) => string.open(name),
    text: (text) => string.text(text),
    close: (name) => (name === 'si' ? strings.push(string.take()) : string.close(name)),
  })
  return strings
}

async function timeStylesOf(archive: Archive, path: string): Promise<Book['timeStyles']> {
  const patterns = new Map<number, string>()
  const formats: number[] = []
  let section = ''
  await archive.read(path, {
    open(name, attributes) {
      if (name === 'numFmts' || name === 'cellXfs') section = name
      else if (name === 'xf' && section === 'cellXfs') formats.push(Number(attributes().numFmtId))
      else if (name === 'numFmt' && section === 'numFmts')
        patterns.set(Number(attributes().numFmtId), attributes().formatCode ?? '')
    },
    close(name) {
      if (name === section) section = ''
    },
  })
  const kindOf = (format: number): TimeKind | undefined =>
    timeKindOf(patterns.has(format) ? decodeXML(patterns.get(format)!) : format)
  const kinds = new Map([...new Set(formats)].map((format) => [format, kindOf(format)]))
  return formats.map((format) => kinds.get(format))
}

export async function readBook(archive: Archive): Promise<Book> {
  const find = (links: Map<string, Link>, wanted: string): string | undefined =>
    [...links.values()].find(({ kind, path }) => kind === wanted && archive.has(path))?.path
  const main = find(await linksOf(archive, ''), 'officeDocument') ?? 'xl/workbook.xml'
  const links = await linksOf(archive, main)
  const book: Book = { sheets: [], strings: [], timeStyles: [], unixDay: UNIX_DAY.from1900 }
  await archive.read(main, {
    open(name, attributes) {
      if (name === 'workbookPr' && /^(?:1|true)$/.test(attributes().date1904 ?? ''))
        book.unixDay = UNIX_DAY.from1904
      if (name !== 'sheet') return
      const id = Object.entries(attributes()).find(([key]) => key.endsWith(':id'))?.[1]
      const link = links.get(id ?? '')
      const { name: title = '', state = 'visible' } = attributes()
      if (link?.kind === 'worksheet')
        book.sheets.push({ name: decodeXML(title), hidden: state !== 'visible', path: link.path })
    },
  })
  const [strings, styles] = [find(links, 'sharedStrings'), find(links, 'styles')]
  if (strings) book.strings = await stringsOf(archive, strings)
  if (styles) book.timeStyles = await timeStylesOf(archive, styles)
  return book
}
