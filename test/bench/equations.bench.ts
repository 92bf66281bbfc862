import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { weighModels } from '#shared/search/probabilities/weigh.ts'
import {
  experimentLog,
  FURTHER_KINDS,
  judge,
  KINDS,
  knowledgeOf,
  logText,
  tableOf,
  wideLog,
} from '../support/logs.ts'
import { prepareTable } from '../support/tables.ts'
import { type Bench, CLI, mean, median } from './bench.ts'
import { BenchProblem } from './problems.ts'

export const title = 'Ordinary logs'

/** Every threshold was chosen on seeds below 1,000. */
const FIRST_SEED = 50_001
const SIZES = [200, 2000]
/** BOSS with the basis-function BIC at penalty 2, on `wideLog(p, 4, 1000, 1)`. */
const TETRAD_ERRORS = new Map([
  [100, 24],
  [200, 63],
])
const NO_RELEASE = 'set RELEASED_CLI to out/main/cli.js of a build of release 0.1.0'

export async function run(bench: Bench) {
  const seeds = Array.from({ length: bench.full ? 30 : 4 }, (_, at) => FIRST_SEED + at)
  bench.note(
    `Errors in a diagram of about 13 arcs: the mean of ${seeds.length} simulated logs, at the defaults.`,
  )
  const main = await trials(bench, Object.keys(KINDS), seeds)
  const [linear, ...others] = main
  const errors = others.flatMap((kind) => kind.errors)
  bench.target('errors a log, over the eight kinds that are not linear', mean(errors), { atMost: 0.7 })
  bench.target('errors a log, in the worst kind and size', Math.max(...errors), { atMost: 2 })
  bench.target('errors a log, on linear logs', mean(linear.errors), { atMost: 0.2 })
  bench.target('confident arcs that are false', falseShare(main), { atMost: 3, unit: '%' })
  releaseOnLinear(bench, seeds)
  const further = await trials(
    bench,
    Object.keys(FURTHER_KINDS),
    bench.full ? seeds.slice(0, 10) : seeds.slice(0, 1),
  )
  bench.target(
    'errors a log, over further kinds and mixtures',
    mean(further.flatMap((kind) => kind.errors)),
    { atMost: 0.7 },
  )
  bench.target('their confident arcs that are false', falseShare(further), { atMost: 3, unit: '%' })
  wide(bench)
  straight(bench)
}

async function trials(bench: Bench, kinds: string[], seeds: number[]) {
  const results = []
  for (const kind of kinds) {
    const sizes = []
    for (const rows of SIZES) {
      const tallies = []
      for (const seed of seeds) {
        const log = experimentLog(kind, rows, seed)
        const [table, knowledge] = [tableOf(log), knowledgeOf(log)]
        const start = performance.now()
        const ranking = await findModels(
          prepareTable(table, knowledge),
          knowledge,
          searchOptionsSchema.parse({}),
        )
        const { models } = await weighModels(ranking, searchOptionsSchema.parse({}))
        tallies.push({ ...judge(models[0], log.arcs), seconds: (performance.now() - start) / 1000 })
      }
      sizes.push(tallies)
    }
    const means = (key) => sizes.map((tallies) => mean(tallies.map((tally) => tally[key])))
    results.push({ kind, errors: means('errors'), seconds: means('seconds'), tallies: sizes.flat() })
  }
  bench.table(
    ['Kind', 'Errors at 200 rows', 'At 2,000', 'Seconds at 200', 'At 2,000'],
    results.map(({ kind, errors, seconds }) => [
      kind,
      ...[...errors, ...seconds].map((value) => value.toFixed(2)),
    ]),
  )
  return results
}

/** The release assumes just what these logs are, so its errors are those that their few rows force. */
function releaseOnLinear(bench: Bench, seeds: number[]) {
  const cli = process.env.RELEASED_CLI
  if (!cli) return
  const file = join(bench.folder, 'linear.csv')
  const errors = seeds.map((seed) => {
    const log = experimentLog('linear', SIZES[0], seed)
    writeFileSync(file, logText(log))
    const { stdout } = bench.process(process.execPath, [cli, 'search', file, ...rolesOf(log), '--json'])
    return judge(JSON.parse(stdout).models[0], log.arcs).errors
  })
  bench.note(`On the linear logs of ${SIZES[0]} rows, the release makes ${mean(errors).toFixed(2)} errors.`)
}

function rolesOf({ knowledge }) {
  return ['--set', knowledge.exogenous.join(), '--outcome', knowledge.outcomes[0]]
}

function falseShare(results) {
  const tallies = results.flatMap((kind) => kind.tallies)
  return (
    (100 * mean(tallies.map(({ falseClaims }) => falseClaims))) / mean(tallies.map(({ claims }) => claims))
  )
}

/** The whole of `sewall search`, by this build and by the release in turn. */
function beside(bench: Bench, args: string[]) {
  const programs = [CLI, ...(process.env.RELEASED_CLI ? [process.env.RELEASED_CLI] : [])]
  const runs = Array.from({ length: 3 }, () =>
    programs.map((cli) => bench.process(process.execPath, [cli, 'search', ...args, '--json'])),
  )
  const [own, released] = programs.map((_, at) => ({
    seconds: median(runs.map((pair) => pair[at].seconds)),
    model: JSON.parse(runs[0][at].stdout).models[0],
  }))
  return { own, released }
}

function wide(bench: Bench) {
  const file = join(bench.folder, 'wide.csv')
  const rows = []
  for (const [variables, tetrad] of TETRAD_ERRORS) {
    // Tetrad's figures are for the first seed.
    const results = [1, FIRST_SEED, ...(bench.full ? [FIRST_SEED + 1, FIRST_SEED + 2] : [])].map((seed) => {
      const log = wideLog(variables, 4, 1000, seed)
      writeFileSync(file, logText(log))
      const { own, released } = beside(bench, [file])
      const [errors, before] = [own, released].map(
        (each) => each && judge(each.model, log.arcs, log.names).errors,
      )
      rows.push([variables, seed, errors, own.seconds, before, released?.seconds])
      return { errors, ratio: own.seconds / released?.seconds }
    })
    bench.target(
      `errors at ${variables} variables, at worst`,
      Math.max(...results.map(({ errors }) => errors)),
      { atMost: tetrad / 4 },
    )
    slowdown(
      bench,
      `time at ${variables} variables, at worst`,
      results.map(({ ratio }) => ratio),
      4,
    )
  }
  bench.table(['Variables', 'Seed', 'Errors', 'Seconds', 'Release: errors', 'Seconds'], rows)
}

function straight(bench: Bench) {
  const file = join(bench.folder, 'linear.csv')
  const ofLog = (rows: number) => () => {
    const log = experimentLog('linear', rows, FIRST_SEED)
    writeFileSync(file, logText(log))
    return [file, ...rolesOf(log)]
  }
  const ofProblem = (variables: number) => () => [
    new BenchProblem(bench, { variables, degree: 8, rows: 1000, seed: FIRST_SEED }).file,
  ]
  const inputs = {
    '10 × 200': ofLog(200),
    '10 × 2,000': ofLog(2000),
    '10 × 200,000': ofLog(200_000),
    '20 × 1,000': ofProblem(20),
    '50 × 1,000': ofProblem(50),
    '200 × 1,000': ofProblem(200),
    '500 × 1,000': ofProblem(500),
  }
  const rows = Object.entries(inputs).map(([name, write]) => {
    const { own, released } = beside(bench, write())
    return [name, own.seconds, released?.seconds] as const
  })
  bench.table(
    ['Linear data: variables × rows', 'Seconds', 'Release'],
    rows.map((row) => [...row]),
  )
  slowdown(
    bench,
    'time on linear data, at worst',
    rows.map(([, own, released]) => own / released),
    2,
  )
}

function slowdown(bench: Bench, what: string, ratios: number[], atMost: number) {
  if (process.env.RELEASED_CLI)
    bench.target(`${what}, over the release's`, Math.max(...ratios), { atMost, unit: '×' })
  else bench.unmeasured(`${what}, over the release's`, NO_RELEASE)
}
