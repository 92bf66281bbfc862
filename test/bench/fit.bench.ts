import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import { bootstrapModel } from '#shared/fit/bootstrap.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { withArc } from '#shared/graph/edit.ts'
import { areLinked } from '#shared/graph/link.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { soloWork } from '#shared/work.ts'
import { modelOf } from '../support/models.ts'
import { realData } from '../support/shared.ts'
import { type Bench, figure, hasR, medianSeconds } from './bench.ts'
import { assess } from '#shared/analysis/assessment.ts'

export const title = 'Fitting and the bootstrap'

const RESAMPLES = 1000

export async function run(bench: Bench): Promise<void> {
  await refit(bench)
  await large(bench)
  await bootstrap(bench)
}

/** All that the window does after an edit, but for drawing. */
async function refit(bench: Bench): Promise<void> {
  const { names, columns, truth } = randomProblem(30, 4, 1000, 1)
  const prepared = { summary: summaryOf(momentsOf(names, columns)) }
  const graph = toGraph(truth)
  const unlinked = names.filter((_, other) => other > 0 && !areLinked(graph, 0, other))
  let edits = 0
  const seconds = await medianSeconds(() => {
    const arc = { from: names[0], to: unlinked[edits++ % unlinked.length], kind: 'correlation' as const }
    const model = withArc(truth, arc)
    assess(model, prepared, [], {})
  }, 21)
  const what = `refitting an edited model of 30 variables and ${truth.arcs.length + 1} arcs, with its score, marks and effects`
  bench.target(what, 1000 * seconds, { atMost: 16, unit: 'ms' })
}

async function large(bench: Bench): Promise<void> {
  const { names, columns, truth } = randomProblem(1000, 4, 2000, 1)
  const prepared = { summary: summaryOf(momentsOf(names, columns)) }
  const fit = () => fitModel(truth, prepared, { outcomes: [truth.arcs.at(-1)!.to] })
  const what = `a model of 1,000 variables and ${figure(truth.arcs.length)} arcs`
  bench.target(`the first fit of ${what}`, await medianSeconds(fit, 1), { atMost: 1, unit: 's' })
  bench.target(`each further fit of ${what}`, await medianSeconds(fit, 9), { atMost: 0.25, unit: 's' })
}

async function bootstrap(bench: Bench): Promise<void> {
  const what = `${figure(RESAMPLES)} bootstrap fits on the airfoil data, against lavaan`
  const path = realData('airfoil-self-noise.continuous.txt')
  const [names, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.trim().split(/\s+/))
  const columns = names.map((_, at) => Float64Array.from(rows, (row) => Number(row[at])))
  const prepared = {
    summary: { ...summaryOf(momentsOf(names, columns)), hasRows: true },
    rows: { columns, sourceRows: Int32Array.from(rows.keys()), units: [] },
  }
  const model = modelOf(
    'Chord~Attack Attack>Displacement Chord>Displacement Attack>Frequency Chord>Frequency Velocity>Frequency ' +
      'Attack>Pressure Chord>Pressure Velocity>Pressure Frequency>Pressure Displacement>Pressure',
    names,
  )
  const request = { samples: RESAMPLES, seed: 1, effects: fitModel(model, prepared).effects, routes: [] }
  // One run, with the compiler cold, as a user meets it.
  const ours = await medianSeconds(
    () => bootstrapModel(estimateModel(model, prepared), request, soloWork()),
    1,
  )
  bench.note(`Sewall’s ${figure(RESAMPLES)} bootstrap fits, with every effect, took ${figure(ours)} s`)
  if (!hasR('lavaan')) return bench.unmeasured(what, 'R with lavaan is not on the PATH')

  const syntax = [
    ...model.arcs.map(({ from, to, kind }) => `${to} ${kind === 'cause' ? '~' : '~~'} ${from}`),
    ...names.map((name) => `${name} ~~ ${name}`),
  ].join('; ')
  const script = join(bench.folder, 'bootstrap.R')
  // lavaan gets standardised columns, so that the very different units do not hinder its optimiser.
  writeFileSync(
    script,
    `suppressMessages(library(lavaan))
     data <- as.data.frame(scale(read.table(commandArgs(TRUE), header = TRUE)))
     cat(system.time(lavaan("${syntax}", data = data, fixed.x = FALSE, se = "bootstrap", bootstrap = ${RESAMPLES}))[["elapsed"]])`,
  )
  const theirs = Number(bench.process('Rscript', [script, path]).stdout)
  bench.note(`lavaan’s took ${figure(theirs)} s`)
  bench.target(what, theirs / ours, { atLeast: 100, unit: '×' })
}
