/** The XML parts of a workbook's zip archive, each streamed and never held whole. */

import { decodeXML } from 'entities/decode'
import { Parser } from 'saxen'
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl'
import { checkFiller, checkLimit } from '../limits.ts'

/** Names come without their prefix. Attributes are parsed on demand, and keep their entities. */
export interface XmlHandlers {
  open(name: string, attributes: () => Record<string, string | undefined>): void
  close?(name: string): void
  text?(text: string): void
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1)

export class Archive {
  readonly #zip: ZipFile
  readonly #entries: Map<string, Entry>
  #elements = 0

  private constructor(zip: ZipFile, entries: Map<string, Entry>) {
    this.#zip = zip
    this.#entries = entries
  }

  static async open(bytes: Buffer): Promise<Archive> {
    const zip = await fromBufferPromise(bytes)
    const entries = new Map<string, Entry>()
    let size = 0
    for await (const entry of zip.eachEntry()) {
      if (!/\.(?:xml|rels)$/i.test(entry.fileName)) continue
      // yauzl stops a part that is larger than it declares.
      checkLimit('document', (size += entry.uncompressedSize))
      entries.set(entry.fileName.toLowerCase(), entry)
    }
    return new Archive(zip, entries)
  }

  has(path: string): boolean {
    return this.#entries.has(path.toLowerCase())
  }

  /** A part can be read once, so that sheets cannot multiply one by sharing it. */
  async read(path: string, { open, close, text }: XmlHandlers): Promise<void> {
    const entry = this.#entries.get(path.toLowerCase())
    if (!entry) throw new Error(`${path} is missing`)
    this.#entries.delete(path.toLowerCase())
    let depth = 0
    let held = 0
    const parser = new Parser()
      .on('openTag', (name, attributes) => {
        this.#elements++
        held = 0
        checkLimit('nesting', ++depth)
        open(localName(name), attributes)
      })
      .on('closeTag', (name) => {
        depth--
        close?.(localName(name))
      })
      .on('text', (raw) => text?.(raw.includes('&') ? decodeXML(raw) : raw))
      .on('cdata', (raw) => text?.(raw))
    const stream = await this.#zip.openReadStreamPromise(entry)
    let rest = ''
    for await (const piece of stream.setEncoding('utf8') as AsyncIterable<string>) {
      checkLimit('lineSize', (held += piece.length))
      // saxen takes a ">" in a quoted value for the tag's end if the closing quote is yet to come.
      const end = piece.lastIndexOf('<')
      if (end >= 0) parser.write(rest + piece.slice(0, end))
      rest = end >= 0 ? piece.slice(end) : rest + piece
      checkFiller(this.#elements, this.#zip.fileSize)
    }
    parser.write(rest).end()
  }
}
