/** The one reader behind the window and the command line. */

import { basename } from 'node:path'
import { stackFiles } from '#shared/data/append.ts'
import type { Format, Preview, Reading, ReadOptions, ReadProgress } from '#shared/data/reading.ts'
import type { Source } from '#shared/data/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import type { Work } from '#shared/work.ts'
import { readDelimited } from './delimited.ts'
import type { ReadJob } from './job.ts'
import { jsonFormatOf, readJson, readJsonLines } from './json.ts'
import { checkLimit } from './limits.ts'
import { previewOf } from './preview.ts'
import { type Contents, openContents, peekText, textOf, wholeText } from './stream.ts'

const SYSTEM_ERRORS = new Map([
  ['ENOENT', 'There is no such file. Check the name and the folder.'],
  ['ENOTDIR', 'There is no such file. Check the name and the folder.'],
  ['EISDIR', 'It is a folder. Name the files in it.'],
  ['EACCES', 'You have no permission to read it.'],
  ['EPERM', 'You have no permission to read it.'],
  ['EBUSY', 'Another program has locked it. Close it there.'],
  ['Z_BUF_ERROR', 'Its gzip data end too early. Copy or pack it again.'],
  ['Z_DATA_ERROR', 'Its gzip data are damaged. Copy or pack it again.'],
])

/** Runs `read` on a file's contents, and puts the file's name before whatever the user must mend. */
async function withContents<Value>(
  path: string,
  read: (contents: Contents) => Promise<Value>,
): Promise<Value> {
  let contents: Contents | undefined
  try {
    return await read((contents = await openContents(path)))
  } catch (error) {
    const mendable =
      error instanceof InputError || (error instanceof RangeError && /encoding/i.test(error.message))
    const cause = mendable ? messageOf(error) : SYSTEM_ERRORS.get((error as NodeJS.ErrnoException).code ?? '')
    throw cause ? new InputError(`Cannot read ${basename(path)}. ${cause}`) : error
  } finally {
    contents?.close()
  }
}

function binaryFormatOf(start: Buffer): Format | undefined {
  const magic = start.toString('hex', 0, 4)
  if (magic === 'd0cf11e0')
    throw new InputError(
      'It is an old or password-protected Excel file. Save it as .xlsx without a password.',
    )
  return magic === '504b0304' ? 'workbook' : magic === '50415231' ? 'parquet' : undefined
}

async function readSource(contents: Contents, job: ReadJob): Promise<Source> {
  const { format, encoding } = job.options
  const binary = binaryFormatOf(contents.start)
  if (format === 'parquet' || (binary === 'parquet' && !format))
    return (await import('./parquet.ts')).readParquet(job)
  if (format === 'workbook' || binary === 'workbook')
    return (await import('./workbook.ts')).readSheet(contents, job)
  const { first, all } = await peekText(textOf(contents, encoding))
  if (!/\S/.test(first)) throw new InputError('It is empty.')
  if (first.slice(0, 1000).split('\0').length > 3)
    throw new InputError(
      'It is not text, an Excel workbook or Parquet. If it is UTF-16 without a byte-order mark, say so (--encoding utf-16le).',
    )
  if (job.preview)
    job.lines = first
      .trimEnd()
      .split(/\r\n?|\n/, 30)
      .map((line) => line.slice(0, 400))
  const kind = format ?? jsonFormatOf(first)
  if (kind === 'jsonl') return readJsonLines(all, contents, job)
  return kind === 'json' ? readJson(all, job) : readDelimited(all, contents, job)
}

function jobFor(path: string, options: ReadOptions, progress?: ReadJob['progress']): ReadJob {
  const found = { understood: {}, sheets: [], lines: [], notes: [], partial: false }
  return { path, options, preview: !progress, progress: progress ?? (() => {}), ...found }
}

async function readAll(jobs: ReadJob[]): Promise<Reading> {
  const sources: Source[] = []
  for (const job of jobs) sources.push(await withContents(job.path, (contents) => readSource(contents, job)))
  if (jobs.length === 1) return { source: sources[0], notes: jobs[0].notes }
  const rows = sources.reduce((sum, source) => sum + source.rows, 0)
  checkLimit('rows', rows)
  const names = fileNames(jobs.map(({ path }) => path))
  const { source, notes } = stackFiles(sources, names)
  checkLimit('cells', rows * source.columns.length)
  return {
    source,
    notes: [...notes, ...jobs.flatMap((job, at) => job.notes.map((note) => `${names[at]}: ${note}`))],
  }
}

/** The shortest ends of the paths that tell them apart: a/metrics.csv and b/metrics.csv. */
function fileNames(paths: string[]): string[] {
  const parts = paths.map((path) => path.split(/[\\/]/))
  for (let depth = 1; ; depth++) {
    const names = parts.map((path) => path.slice(-depth).join('/'))
    if (new Set(names).size === new Set(paths).size || parts.every(({ length }) => length <= depth))
      return names
  }
}

/** Reads one file, or several as one table with a column that names the file. */
export async function readFiles(
  paths: string[],
  options: ReadOptions,
  work: Work<ReadProgress>,
): Promise<Reading> {
  const rowsOf = paths.map(() => 0)
  const jobs = paths.map((path, at) =>
    jobFor(path, options, (rows, done) => {
      if (work.stopped()) throw new InputError('The import was cancelled.')
      rowsOf[at] = rows
      work.report({ rows: rowsOf.reduce((sum, count) => sum + count), done: (at + done) / paths.length })
    }),
  )
  const reading = await readAll(jobs)
  const { source } = reading
  const has = (column: string): boolean =>
    source.kind === 'table' && source.columns.some(({ name }) => name === column)
  const unknown = options.types?.find(({ column }) => !has(column))
  if (unknown) throw new InputError(`There is no column "${unknown.column}" to read as ${unknown.type}.`)
  return reading
}

/** Reads the start of the files. What the user must mend comes back as the preview's `problem`. */
export async function previewFiles(paths: string[], options: ReadOptions): Promise<Preview> {
  const jobs = paths.map((path) => jobFor(path, options))
  try {
    return previewOf(jobs, await readAll(jobs))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { ...previewOf(jobs), problem: error.message }
  }
}

/** A small text file, such as knowledge or a model. */
export function readText(path: string): Promise<string> {
  return withContents(path, (contents) => wholeText(textOf(contents), 'text'))
}
