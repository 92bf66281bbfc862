import type { Table } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { excerpt } from '#shared/text.ts'
import type { ReadJob } from './job.ts'
import { LONG_TEXT, parseJson, parseWithinLimits } from './json-parser.ts'
import { checkIdleLines, checkLimit, limits } from './limits.ts'
import { isRecord, Records } from './records.ts'
import { countAhead, lineBlocks, type Text } from './text.ts'

/** Past this share of lines that are no records, the file is not JSON Lines. */
const TOLERATED_LINES = 0.2
/** After this many records the rest are counted by their braces, which finds too many far sooner than parsing. */
const COUNTED_FROM = 1_000_000

function recordIn(
  line: string,
  parse: (text: string) => unknown = parseJson,
): Record<string, unknown> | undefined {
  try {
    const value = parse(line)
    return isRecord(value) ? value : undefined
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** Records are checked as they are flattened. The slower parser is for long lines, and for other JSON. */
function checkedRecordIn(line: string): Record<string, unknown> | undefined {
  const record = line.length < LONG_TEXT ? recordIn(line) : undefined
  return record ?? (/^\s*(?:\{|\[\s*[[{])/.test(line) ? recordIn(line, parseWithinLimits) : undefined)
}

/** JSON Lines has a whole record on a line of its own, where a document's first line holds all of it or an opening. */
export function jsonFormatOf(start: string): 'json' | 'jsonl' | undefined {
  const lines = start
    .slice(0, 1 << 18)
    .split(/[\r\n]+/, 12)
    .filter((line) => line.trim() && !/^\s*(?:```|#|\/\/)/.test(line))
  const records = lines.filter((line) => line.trimStart().startsWith('{') && recordIn(line)).length
  if (lines.length > 1 && records >= lines.length / 2) return 'jsonl'
  return /^\s*(?:\{\s*["'}]|\[\s*[{[\]]|[{[]\s*\/[/*])/.test(lines.slice(0, 2).join('')) ? 'json' : undefined
}

export async function readJsonLines(text: Text, job: ReadJob): Promise<Table> {
  job.understood.format = 'jsonl'
  const records = new Records(job)
  const { table } = records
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
      const record = checkedRecordIn(line)
      if (record) records.add(record)
      else {
        if (broken) table.remark('Left out for not being a JSON record', broken.line)
        broken = { line: number, text: line, rows: table.rows }
        if (++brokenLines > 10 && brokenLines > TOLERATED_LINES * table.rows)
          throw new InputError(`Line ${number} and many before it are not JSON records: ${excerpt(line)}.`)
      }
    }
    if (before === 0 && !job.preview) table.expect((1.03 * table.rows * text.size) / block.length)
    if (before <= COUNTED_FROM && table.rows > COUNTED_FROM)
      checkLimit('rows', await countAhead(text, /\}[ \t]*\n/g, limits.rows.most))
    job.progress(table.rows, text.done())
  }
  if (broken?.rows === table.rows && !broken.text.trimEnd().endsWith('}'))
    job.notes.push(`Line ${broken.line}, the last, is cut short and was left out: ${excerpt(broken.text)}.`)
  else if (broken) table.remark('Left out for not being a JSON record', broken.line)
  return records.finish()
}
