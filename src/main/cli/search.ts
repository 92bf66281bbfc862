import { type Command, Option } from 'commander'
import { STABILITY_SAMPLES } from '#shared/analysis/checks/stability.ts'
import { rankedSubject } from '#shared/analysis/subject.ts'
import { prepare } from '#shared/search/prepare.ts'
import { messageOf } from '#shared/errors.ts'
import { stageText } from '#shared/present/glossary.ts'
import { modelWarnings } from '#shared/present/summary.ts'
import { methodSchema, type SearchOptions, searchOptionsSchema, settingsFor } from '#shared/search/options.ts'
import type { SearchProgress } from '#shared/search/report.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { Schedule } from '#shared/analysis/schedule.ts'
import { isPast } from '#shared/work.ts'
import { counted, fixed } from '#shared/text.ts'
import { analyse } from './analyses.ts'
import { addAnalysisFlags, type AnalysisFlags, fitOptionsOf } from './analysis-flags.ts'
import { addBestFirstFlags, type BestFirstFlags, bestFirstOptionsOf } from './best-first-flags.ts'
import { integerFrom, numberFrom } from './flags.ts'
import { addLoadFlags, type LoadFlags, loadData, noticeText, printWarnings, terminalWork } from './load.ts'
import { analysesJson, analysesText } from './print-analyses.ts'
import { beliefsText, examineBeliefs } from './print-beliefs.ts'
import { runJson } from './model-json.ts'
import { runText } from './print-run.ts'
import {
  addRegressionFlags,
  fbdTraceOf,
  fbdTraceText,
  type RegressionFlags,
  regressionOptionsOf,
} from './regression-flags.ts'
import { print, printJson, warn } from './terminal.ts'

type SearchFlags = LoadFlags &
  AnalysisFlags &
  BestFirstFlags &
  RegressionFlags &
  Pick<SearchOptions, 'method' | 'top' | 'penalty' | 'restarts' | 'timeLimit' | 'threads' | 'seed'> & {
    show: number
    session?: string
    prices?: boolean
    report?: string
    force?: boolean
    json?: boolean
  }

const TENTATIVE =
  'No variable is marked as set and there are no tiers, so every direction is tentative. Say what you set with --set, or give --knowledge.'

const BRIEF = 'Time ran out, so the report has no advice on settings and no checks of the rows.'

export function define(command: Command): void {
  const defaults = searchOptionsSchema.parse({})
  command
    .description('find and rank path models')
    .addOption(
      new Option('--method <name>', 'how to search').choices(methodSchema.options).default(defaults.method),
    )
    .option('--top <k>', 'how many models to rank', integerFrom(1, 1000), defaults.top)
    .option('--show <k>', 'how many of them to print in full', integerFrom(0), 1)
    .option(
      '--penalty <x>',
      'charge x ln n for each coefficient; otherwise an arc costs ln n + 2 ln p, and each further coefficient ln n',
      numberFrom(0),
    )
    .option('--restarts <n>', 'restarts of the order search; it decides for itself otherwise', integerFrom(0))
    .option(
      '--time-limit <seconds>',
      'end the whole command by then, and keep what was found',
      numberFrom(0.001),
    )
    .option('--threads <n>', 'one for each core otherwise; the result is the same', integerFrom(1, 256))
    .option('--seed <n>', 'the seed of every random choice', integerFrom(), defaults.seed)
    .option('--session <file.sewall>', 'keep the data, the knowledge and the run in a session')
    .option('--prices', 'search once more for each belief, and show what it costs')
    .option('--report <file.html>', 'write a report on the best model')
    .option('--force', 'let the report replace a file that is not a report')
    .option('--json', 'print JSON')
  addAnalysisFlags(command).addOption(
    new Option('--stability <n>', 'rerun the search on this many resamples, and count each arc')
      .argParser(integerFrom(1, STABILITY_SAMPLES.most))
      .helpGroup('Analysis:'),
  )
  addBestFirstFlags(command)
  addRegressionFlags(command)
  addLoadFlags(command).action(search)
}

async function search(paths: string[], flags: SearchFlags): Promise<void> {
  const { method, top, penalty, restarts, timeLimit, threads, seed } = flags
  const options = searchOptionsSchema.parse({
    method,
    top,
    penalty,
    restarts,
    timeLimit,
    threads,
    seed,
    fit: fitOptionsOf(flags),
    bestFirst: bestFirstOptionsOf(flags),
    ...regressionOptionsOf(flags),
  })
  const session =
    flags.session === undefined
      ? undefined
      : { path: flags.session, ...(await import('../session/record.ts')) }
  session?.checkRecordable(session.path)
  const others = [...paths, flags.knowledge, flags.session]
  const report =
    flags.report === undefined
      ? undefined
      : await (await import('./report.ts')).reportFile(flags.report, { others, force: flags.force })

  const loaded = await loadData(paths, flags)
  const { source, knowledge } = loaded
  const settings = settingsFor(loaded.settings, options)
  const work = terminalWork(progressText)
  const following = [
    flags.absent || flags.diagnose,
    flags.bootstrap,
    flags.stability,
    flags.prices,
    flags.report,
  ].filter(Boolean).length
  const schedule = new Schedule(options, performance.timeOrigin, following)
  const prepared = prepare(source, settings, knowledge, schedule.choosing(work))
  const output = await runSearch(prepared, knowledge, options, work, schedule, flags.json ? top : flags.show)
  const { result } = output
  const request = { data: { settings, knowledge }, options }
  const best = rankedSubject(result, request)
  const examined = await analyse(
    { subject: best, source, prepared, asked: loaded.settings, search: options, schedule },
    flags,
  )
  const fbd = fbdTraceOf(result, prepared, knowledge, options)
  const deadline = flags.prices ? schedule.nextShare() : undefined
  const beliefs = flags.prices
    ? await examineBeliefs(knowledge, prepared, { source, settings, options, deadline })
    : undefined
  const brief = report !== undefined && !schedule.allowsAnswers
  // The files come before the printing, which may fail or wait for ever, and neither depends on the other.
  const written = await Promise.allSettled([
    session?.recordRun(session.path, { ...loaded, options, output }),
    report?.write(
      best,
      source,
      schedule.sample ?? prepared,
      { dataName: loaded.name, search: { result, options, rank: 0 }, cautions: brief ? [BRIEF] : [] },
      { brief },
    ),
  ])

  const warnings = [
    ...loaded.notes,
    ...loaded.proposal,
    ...result.data.notices.map(noticeText),
    ...modelWarnings(best, result.warnings),
    ...(result.tentative ? [TENTATIVE] : []),
    ...examined.warnings,
    ...(brief ? [BRIEF] : []),
    ...(beliefs?.some(({ inForce, price }) => inForce && price === undefined) && isPast(deadline)
      ? ['Time ran out before every belief was priced.']
      : []),
  ]
  const waited = { ...result, search: { ...result.search, waited: schedule.seconds } }
  if (flags.json)
    printJson({ ...runJson({ ...waited, warnings }, analysesJson(examined.analyses)), fbd, beliefs })
  else
    print(
      [
        runText(waited, request, flags.show),
        ...fbdTraceText(fbd),
        ...analysesText(examined.analyses, best),
        ...(beliefs ? [beliefsText(beliefs)] : []),
      ].join('\n\n'),
    )
  printWarnings(warnings)
  const failures = written.flatMap((file) => (file.status === 'rejected' ? [file.reason as unknown] : []))
  for (const failure of failures.slice(1)) warn(`error: ${messageOf(failure)}`)
  if (failures.length > 0) throw failures[0]
}

function progressText({ stage, explored, best }: SearchProgress): string {
  if (explored === 0) return stageText(stage)
  return `${stageText(stage)}: ${counted(explored, 'model')}${best ? `, best score ${fixed(best.score, 1)}` : ''}`
}
