/** Files with a record on each line, among which a program may have printed other lines. */

import type { Table } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { excerpt } from '#shared/text.ts'
import type { ReadJob } from './job.ts'
import { checkIdleLines, checkLimit, limits } from './limits.ts'
import { Records } from './records.ts'
import { countAhead, lineBlocks, type Text } from './text.ts'

/** After this many records the rest are counted by their ends, which finds too many far sooner than parsing. */
const COUNTED_FROM = 1_000_000

export interface LineFormat {
  /** As in "a JSON record". */
  what: string
  recordIn(line: string): Record<string, unknown> | undefined
  rowEnd: RegExp
  /** Past this many other lines for each record, the file has another format. */
  tolerated?: number
  /** Whether the file's last line, which is no record, is the start of one. */
  isCut?(line: string): boolean
}

export async function readRecordLines(text: Text, job: ReadJob, format: LineFormat): Promise<Table> {
  const { what, recordIn, rowEnd, tolerated = Infinity, isCut } = format
  const records = new Records(job)
  const { table } = records
  const remark = `Left out for not being ${what}`
  let number = 0
  let broken: { line: number; text: string; rows: number } | undefined
  let brokenLines = 0
  for await (const block of lineBlocks(text.pieces)) {
    job.partial = job.preview && table.rows > 0
    if (job.partial) break
    const before = table.rows
    for (const line of block.replace(/\n$/, '').split('\n')) {
      checkIdleLines(++number, table.rows)
      if (/^\s*(?:$|```|#|\/\/)/.test(line)) continue
      const record = recordIn(line)
      if (record) records.add(record)
      else {
        if (broken) table.remark(remark, broken.line)
        broken = { line: number, text: line, rows: table.rows }
        if (++brokenLines > 10 && brokenLines > tolerated * table.rows)
          throw new InputError(`Line ${number}, like many before it, is not ${what}: ${excerpt(line)}.`)
      }
    }
    if (before === 0 && !job.preview) table.expect((1.03 * table.rows * text.size) / block.length)
    if (before <= COUNTED_FROM && table.rows > COUNTED_FROM)
      checkLimit('rows', await countAhead(text, rowEnd, limits.rows.most))
    job.progress(table.rows, text.done())
  }
  if (broken?.rows === table.rows && isCut?.(broken.text))
    job.notes.push(`Line ${broken.line}, the last, is cut short and was left out: ${excerpt(broken.text)}.`)
  else if (broken) table.remark(remark, broken.line)
  return records.finish()
}
