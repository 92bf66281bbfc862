import { escaped } from '../diagram/markup.ts'
import { cellText, numericColumns } from '../formats/table.ts'
import { type ModelTable, withoutEmptyColumns } from '../tables/table.ts'
import { whole } from '../../text.ts'

/** A table in the report stops after this many rows. */
const MOST_ROWS = 120

export type Text = string | false | undefined

function present(texts: readonly Text[]): string[] {
  return texts.filter((text): text is string => Boolean(text))
}

/** An HTML article with numbered sections, tables and figures. Every method escapes the text that it is given. */
export class Article {
  private readonly parts: string[] = []
  private readonly counts = { section: 0, table: 0, figure: 0 }

  get html(): string {
    return this.parts.join('\n')
  }

  opening(title: string, byline: string, summary: readonly Text[]): void {
    this.parts.push(
      `<header><h1>${escaped(title)}</h1><p class="byline">${escaped(byline)}</p></header>`,
      `<section class="summary"><h2>Summary</h2><p>${escaped(present(summary).join(' '))}</p></section>`,
    )
  }

  section(title: string): void {
    this.parts.push(`<h2><span>${++this.counts.section}</span> ${escaped(title)}</h2>`)
  }

  subsection(title: string): void {
    this.parts.push(`<h3>${escaped(title)}</h3>`)
  }

  paragraph(...sentences: Text[]): void {
    if (present(sentences).length > 0) this.parts.push(`<p>${escaped(present(sentences).join(' '))}</p>`)
  }

  list(items: readonly string[], className: string = 'items'): void {
    const rest = items.length - MOST_ROWS
    const shown = rest > 0 ? [...items.slice(0, MOST_ROWS), `And ${whole(rest)} more.`] : items
    if (items.length > 0)
      this.parts.push(
        `<ul class="${className}">${shown.map((item) => `<li>${escaped(item)}</li>`).join('')}</ul>`,
      )
  }

  code(text: string): void {
    this.parts.push(`<pre>${escaped(text)}</pre>`)
  }

  /** Columns that hold nothing are left out, and so is a table without rows. */
  table(given: ModelTable, ...note: Text[]): void {
    const table = withoutEmptyColumns(given)
    const { title, header, rows, notes } = table
    if (rows.length === 0) return
    const numeric = numericColumns(table)
    const line = (tag: 'th' | 'td', cells: ModelTable['rows'][number]): string =>
      `<tr>${cells
        .map(
          (cell, column) =>
            `<${tag}${numeric[column] ? ' class="number"' : ''}>${escaped(cellText(cell))}</${tag}>`,
        )
        .join('')}</tr>`
    const cut =
      rows.length > MOST_ROWS &&
      `These are the first ${MOST_ROWS} of ${whole(rows.length)} rows; export the table for all.`
    const body = rows.slice(0, MOST_ROWS).map((row) => line('td', row))
    this.parts.push(
      `<div class="table"><table><caption>${caption('Table', ++this.counts.table, title, [...note, ...notes, cut])}</caption>`,
      `<thead>${line('th', header)}</thead><tbody>${body.join('\n')}</tbody></table></div>`,
    )
  }

  /** `svg` is markup that Sewall drew. */
  figure(svg: string, title: string, ...note: Text[]): void {
    const text = caption('Figure', ++this.counts.figure, title, note)
    this.parts.push(`<figure>${svg}<figcaption>${text}</figcaption></figure>`)
  }

  /** The figures that `fill` adds stand two abreast. */
  panels(fill: () => void): void {
    this.parts.push('<div class="panels">')
    fill()
    this.parts.push('</div>')
  }
}

function caption(kind: string, number: number, title: string, note: readonly Text[]): string {
  return `<b>${kind} ${number}. ${escaped(title)}.</b> ${escaped(present(note).join(' '))}`
}
