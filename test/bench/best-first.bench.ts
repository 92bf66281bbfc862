import { Evaluation, type Measurer } from '#shared/search/papers/best-first/evaluation.ts'
import { Frontier } from '#shared/search/papers/best-first/frontier.ts'
import { Incremental } from '#shared/search/papers/best-first/incremental.ts'
import { searchBestFirst } from '#shared/search/papers/best-first/index.ts'
import { bestFirstOptionsSchema, MOST_MODELS, weightsOf } from '#shared/search/papers/best-first/options.ts'
import { fromScratch } from '#shared/search/papers/best-first/scratch.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { soloWork } from '#shared/work.ts'
import { randomData, searchOptions } from '../support/beliefs.ts'
import { type Bench, figure, medianSeconds } from './bench.ts'
import { BenchProblem } from './problems.ts'

export const title = 'Best-first'

const problemOf = (variables: number) =>
  buildProblem({ summary: randomData(variables, 3, 500, 1001) }, [{ kind: 'outcome', variable: 'X0' }])

export async function run(bench: Bench): Promise<void> {
  const bestFirst = bestFirstOptionsSchema.parse({ patience: MOST_MODELS })
  const small = problemOf(5)
  const search = async () => (await searchBestFirst(small, searchOptions({ bestFirst }), soloWork())).explored
  const visited = await search()
  bench.target(
    `models visited a second at 5 variables (all ${figure(visited)}, each expanded and logged)`,
    visited / (await medianSeconds(search, 31)),
    { atLeast: 200_000 },
  )

  const problem = problemOf(15)
  const weights = weightsOf(bestFirst)
  const evaluation = new Evaluation(problem, weights)
  const evaluations = (measurer: Measurer): number[] => {
    const values: number[] = []
    const recording: Measurer = {
      reset: (graph) => measurer.reset(graph),
      aim: (target) => measurer.aim(target),
      modified(graph, sources, correlates) {
        const measures = measurer.modified(graph, sources, correlates)
        values.push(evaluation.ofModel(measures))
        // Rounded, so that both ways of measuring break ties alike and visit the same models.
        measures.correlationError = Math.fround(measures.correlationError)
        measures.rSquared = Math.fround(measures.rSquared)
        return measures
      },
    }
    const frontier = new Frontier(problem, problem.fixed, recording, evaluation)
    do {
      recording.reset(frontier.graph)
      frontier.expand(() => false)
    } while (values.length < 20_000 && frontier.advance())
    return values
  }
  const incremental = new Incremental(problem, weights)
  const scratch = fromScratch(problem, weights)
  const [quick, whole] = [incremental, scratch].map(evaluations)
  // A sterner rival than the plain definitions: the same tuned code, made to start afresh.
  const afresh = new Incremental(problem, weights)
  const recomputing: Measurer = {
    reset: (graph) => incremental.reset(graph),
    aim: (target) => incremental.aim(target),
    modified: (graph) => afresh.reset(graph),
  }
  const seconds = []
  for (const way of [incremental, scratch, recomputing])
    seconds.push(await medianSeconds(() => evaluations(way), way === scratch ? 3 : 15))
  bench.target('speed of incremental evaluation over from scratch, 15 variables', seconds[1] / seconds[0], {
    atLeast: 3,
    unit: '×',
  })
  bench.note(`over its own code made to recompute the whole model: ${figure(seconds[2] / seconds[0])}×`)
  bench.target(
    `evaluations that differ by over 1e-9, of ${figure(whole.length)}`,
    whole.filter((value, at) => !(Math.abs(value - quick[at]) <= 1e-9)).length,
    { atMost: 0 },
  )

  if (!bench.full) return bench.unmeasured('memory of a minute’s search', 'only with --full')
  for (const variables of [8, 15]) {
    const { file } = new BenchProblem(bench, { variables, degree: 3, rows: 500, seed: 1001 })
    const flags = `--outcome X0 --method best-first --time-limit 60 --patience ${MOST_MODELS} --max-models ${MOST_MODELS} --json`
    const { stdout, peakMegabytes } = bench.sewall(['search', file, ...flags.split(' ')])
    const { explored, seconds: spent } = JSON.parse(stdout).search
    bench.target(
      `peak memory of a minute’s search, ${variables} variables (${figure(explored)} models in ${figure(spent)} s)`,
      peakMegabytes,
      { atMost: 500, unit: 'MB' },
    )
  }
}
