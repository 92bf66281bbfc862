import type { Table } from '#shared/data/source/source.ts'
import type { ReadJob } from './job.ts'
import { LONG_TEXT, parseJson, parseWithinLimits } from './json-parser.ts'
import { readRecordLines } from './record-lines.ts'
import { isRecord } from './records.ts'
import type { Text } from './text.ts'

/** Past this share of lines that are no records, the file is not JSON Lines. */
const TOLERATED_LINES = 0.2

function recordIn(
  line: string,
  parse: (text: string) => unknown = parseJson,
): Record<string, unknown> | undefined {
  try {
    // A logger that meant to write a list leaves a comma after each record.
    const value = parse(line.endsWith('},') ? line.slice(0, -1) : line)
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
  const records = lines.filter((line) => line.trimStart().startsWith('{') && recordIn(line))
  const isList = records[0]?.endsWith(',') && records[0] !== lines[0]
  if (lines.length > 1 && records.length >= lines.length / 2 && !isList) return 'jsonl'
  // Python's dictionaries are lines of named values.
  if (lines.length > 1 && /^\{'.*\}\s*$/.test(lines[0])) return undefined
  return /^\s*(?:\{\s*["'}]|\[\s*[{[\]]|[{[]\s*\/[/*])/.test(lines.slice(0, 2).join('')) ? 'json' : undefined
}

export function readJsonLines(text: Text, job: ReadJob): Promise<Table> {
  job.understood.format = 'jsonl'
  return readRecordLines(text, job, {
    what: 'a JSON record',
    recordIn: checkedRecordIn,
    rowEnd: /\}[ \t]*\n/g,
    tolerated: TOLERATED_LINES,
    isCut: (line) => !line.trimEnd().endsWith('}'),
  })
}
