/** The report on the command line. Import this lazily: it loads the layout library. */
import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import type { Prepared } from '#shared/data/prepared.ts'
import type { Source } from '#shared/data/source.ts'
import { typeface } from '#shared/diagram/typeface.ts'
import { InputError } from '#shared/errors.ts'
import { reportHtml } from '#shared/report/report.ts'
import { detailsOf, rankedSubject, type Subject } from '#shared/report/subject.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import type { RunResult } from '#shared/search/run.ts'
import { replaceFile } from '../session/replace-file.ts'
import type { Loaded } from './load.ts'

export async function reportOf(subject: Subject, source: Source, prepared: Prepared): Promise<string> {
  const imprint = { version: manifest.version, date: new Date(), font: await typeface() }
  return reportHtml(subject, detailsOf(subject, source, prepared), imprint)
}

/** Refuses, before any work is done, a folder, a path in no folder, or one that would destroy an input or a session. */
export function checkOutput(path: string, inputs: readonly (string | undefined)[]): void {
  const identity = (file: string): string => {
    const found = statSync(file, { throwIfNoEntry: false, bigint: true })
    return found ? `${found.dev} ${found.ino}` : resolve(file)
  }
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`The folder of ${path} does not exist. Create it, or name another.`)
  if (statSync(resolve(path), { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`"${path}" is a folder. Name a file.`)
  if (
    /\.sewall$/i.test(path) ||
    inputs.some((input) => input !== undefined && identity(input) === identity(path))
  )
    throw new InputError(`Writing to ${path} would replace an input or a session. Name another file.`)
}

/** The report on a search's best model. */
export async function writeReport(
  path: string,
  loaded: Loaded,
  prepared: Prepared,
  options: SearchOptions,
  result: RunResult,
): Promise<void> {
  const subject = rankedSubject(loaded.name, result, { ...loaded, options })
  await replaceFile(path, await reportOf(subject, loaded.source, prepared))
}
