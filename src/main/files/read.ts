/** The one reader behind the window and the command line. */

import { basename } from 'node:path'
import { appendSource, matchColumns } from '#shared/data/source/append.ts'
import { stackFiles } from '#shared/data/source/stack.ts'
import type { Preview, Reading, ReadOptions, ReadProgress } from '#shared/data/columns/reading.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { tidy } from '#shared/data/columns/tidy.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import type { Work } from '#shared/work.ts'
import { type Contents, openContents } from './contents.ts'
import { decode } from './decode.ts'
import { readDelimited } from './delimited.ts'
import { refuseForeign } from './foreign.ts'
import type { ReadJob } from './job.ts'
import { jsonFormatOf, readJsonLines } from './json-lines.ts'
import { readJson } from './json.ts'
import { looksLikeKeyValues, readKeyValues } from './key-values.ts'
import { checkLimit, checkSize } from './limits.ts'
import { previewOf } from './preview.ts'
import { NeedsCount } from './table.ts'
import { peekText, type Text, wholeText } from './text.ts'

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

/** Puts the file's name before whatever the user must mend. */
async function naming<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read()
  } catch (error) {
    const mendable =
      error instanceof InputError || (error instanceof RangeError && /encoding/i.test(error.message))
    const cause = mendable ? messageOf(error) : SYSTEM_ERRORS.get((error as NodeJS.ErrnoException).code ?? '')
    throw cause ? new InputError(`Cannot read ${basename(path)}. ${cause}`) : error
  }
}

const isZip = ({ start }: Contents): boolean => /^504b0(?:304|506)/.test(start.toString('hex', 0, 4))

async function readSource(contents: Contents, job: ReadJob): Promise<Source> {
  const { format, encoding } = job.options
  refuseForeign(contents.start)
  if (format === 'parquet' || (contents.start.toString('latin1', 0, 4) === 'PAR1' && !format))
    return (await import('./parquet/index.ts')).readParquet(contents, job)
  if (format === 'workbook' || isZip(contents))
    return (await import('./workbook/index.ts')).readSheet(contents, job)
  const { first, all } = await peekText(decode(contents, encoding, job.notes))
  if (!/\S/.test(first)) throw new InputError('It is empty.')
  if (first.slice(0, 1000).split('\0').length > 3)
    throw new InputError(
      'It is not text, a workbook or Parquet. If it is UTF-16 without a byte-order mark, say so (--encoding utf-16le).',
    )
  if (job.preview)
    job.lines = first
      .trimEnd()
      .split(/\r\n?|\n/, 30)
      .map((line) => line.slice(0, 400))
  const kind =
    format ?? jsonFormatOf(first) ?? (!job.options.delimiter && looksLikeKeyValues(first) && 'pairs')
  const { size, done } = contents
  const text: Text = { pieces: all, again: () => decode(contents, encoding), size, done }
  if (kind === 'jsonl') return readJsonLines(text, job)
  if (kind === 'pairs') return readKeyValues(text, first, job)
  return kind === 'json' ? readJson(all, job) : readDelimited(text, job)
}

function nothingFound(): Pick<ReadJob, 'understood' | 'sheets' | 'lines' | 'notes' | 'partial'> {
  return { understood: {}, sheets: [], lines: [], notes: [], partial: false }
}

/** The files to read, each under its path. A zip archive stands for the logs in it. */
async function openAll(paths: string[], opened: Contents[], notes: string[]): Promise<[string, Contents][]> {
  const files: [string, Contents][] = []
  for (const path of paths)
    await naming(path, async () => {
      const contents = await openContents(path)
      opened.push(contents)
      const logs = isZip(contents) ? await (await import('./zip.ts')).logsIn(contents, notes) : undefined
      if (!logs) files.push([path, contents])
      for (const [name, log] of logs ?? []) files.push([`${path}/${name}`, log])
    })
  return files
}

/** The limits hold for the one table that the files become, with its column for their names. */
function checkTogether(sources: Source[]): void {
  const tables = sources.filter((source) => source.kind === 'table')
  const rows = tables.reduce((sum, table) => sum + table.rows, 0)
  const names = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)))
  checkSize(rows, names.size)
  checkLimit('cells', rows * (names.size + 1))
}

async function readSources(files: Contents[], jobs: ReadJob[]): Promise<Source[]> {
  const readEach = async (pass: ReadJob['pass']): Promise<Source[]> => {
    const sources: Source[] = []
    for (const [at, job] of jobs.entries()) {
      Object.assign(job, nothingFound(), { pass })
      sources.push(await naming(job.path, () => readSource(files[at], job)))
    }
    if (jobs.length > 1) checkTogether(sources)
    return sources
  }
  try {
    return await readEach('first')
  } catch (error) {
    if (!(error instanceof NeedsCount)) throw error
    await readEach('count')
    return readEach('full')
  }
}

/** Without `work` it is a preview. `jobs` is filled as the files are opened, and so outlives a refusal. */
async function readAll(
  paths: string[],
  options: ReadOptions,
  jobs: ReadJob[],
  work?: Work<ReadProgress>,
): Promise<Reading> {
  const opened: Contents[] = []
  const notes: string[] = []
  try {
    const files = await openAll(paths, opened, notes)
    const rowsOf = files.map(() => 0)
    let rows = 0
    for (const [at, [path]] of files.entries()) {
      const progress = (own: number, done: number): void => {
        if (work?.stopped()) throw new InputError('The import was cancelled.')
        rows += own - rowsOf[at]
        rowsOf[at] = own
        work?.report({ rows, done: (at + done) / files.length })
      }
      jobs.push({
        path,
        options,
        preview: !work,
        files: files.length,
        pass: 'first',
        progress,
        ...nothingFound(),
      })
    }
    const sources = await readSources(
      files.map(([, contents]) => contents),
      jobs,
    )
    if (jobs.length === 1) return { source: sources[0], notes: [...notes, ...jobs[0].notes] }
    const names = fileNames(jobs.map(({ path }) => path))
    const stacked = stackFiles(sources, names)
    const own = jobs.flatMap((job, at) => job.notes.map((note) => `${names[at]}: ${note}`))
    return { source: stacked.source, notes: [...notes, ...stacked.notes, ...own] }
  } finally {
    for (const contents of opened) contents.close()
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

/** The data set that files are to be appended to. */
export interface Earlier {
  source: Source
  settings: DataSettings
  name: string
}

/** What the user declared of the data set's cells holds for those of the new files too. */
function optionsAfter(earlier: Earlier | undefined, options: ReadOptions): ReadOptions {
  const declared = earlier?.source.kind === 'table' && earlier.source.declared
  if (!declared) return options
  return {
    ...options,
    missingCodes: [...(declared.missingCodes ?? []), ...(options.missingCodes ?? [])],
    types: [...(declared.types ?? []), ...(options.types ?? [])],
    keepCodes: options.keepCodes ?? declared.keepCodes,
  }
}

/** Reads one file, or several as one table with a column that names the file; after any `earlier` rows. */
export async function readFiles(
  paths: string[],
  options: ReadOptions,
  work: Work<ReadProgress>,
  earlier?: Earlier,
): Promise<Reading> {
  const reading = await readAll(paths, optionsAfter(earlier, options), [], work)
  const { source } = reading
  const has = (column: string): boolean =>
    source.kind === 'table' && tidy(source).columns.some(({ name }) => name === column)
  const unknown = options.types?.find(({ column }) => !has(column))
  if (unknown) throw new InputError(`There is no column "${unknown.column}" to read as ${unknown.type}.`)
  if (!earlier) return reading
  checkTogether([earlier.source, source])
  const notes: string[] = []
  const labels: [string, string] = [earlier.name, basename(paths[0])]
  const whole = appendSource(earlier.source, source, { settings: earlier.settings, labels }, notes)
  return { source: whole, notes: [...notes, ...reading.notes] }
}

/** Reads the start of the files. What the user must mend comes back as the preview's `problem`. */
export async function previewFiles(paths: string[], given: ReadOptions, earlier?: Earlier): Promise<Preview> {
  const options = optionsAfter(earlier, given)
  const jobs: ReadJob[] = []
  try {
    const { source, notes } = await readAll(paths, options, jobs)
    const matched = earlier ? matchColumns(earlier.source, source, earlier.settings).notes : []
    return previewOf(options, jobs, { source, notes: [...matched, ...notes] })
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { ...previewOf(options, jobs), problem: error.message }
  }
}

/** A small text file, such as knowledge or a model. */
export function readText(path: string): Promise<string> {
  return naming(path, async () => {
    const contents = await openContents(path)
    return wholeText(decode(contents)).finally(contents.close)
  })
}
