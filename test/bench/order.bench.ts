import { type Bench, figure, hasR, mean } from './bench.ts'
import peers from './peers.json' with { type: 'json' }
import { type Answer, BenchProblem, bnlearnAnswer, flopAnswer, sewallAnswer, type Shape } from './problems.ts'

export const title = 'The order search beside FLOP and bnlearn'

const ORDER = '--linear --method order --penalty 2 --top 1'
const PROGRAMS = ['order, 2 threads', 'order, 1 thread', 'Sewall, defaults', 'FLOP', 'bnlearn tabu'] as const
type Program = (typeof PROGRAMS)[number]

interface Trial {
  shape: Shape
  answers: Partial<Record<Program, Answer>>
  /** Each side's seconds to reach the worse of the two final scores. */
  race?: { order: number; flop: number }
}

export function run(bench: Bench): void {
  const flop = process.env.FLOP_BIN
  const bnlearn = hasR('bnlearn')
  const sizes = groupBy(peers, sizeOf)
  // No constant of the search was tuned on seeds from 1,001 up. BENCH_SEED picks others.
  const fresh = Number(process.env.BENCH_SEED ?? 1001)
  const trials = sizes.flatMap(([, listed]) => {
    const unseen = [fresh, fresh + 1].map((seed) => ({ ...listed[0], seed }))
    const shapes = bench.full
      ? [...listed, ...unseen]
      : [listed[0], ...unseen.slice(0, Number(listed[0].degree * listed[0].variables <= 400))]
    return shapes.map((shape): Trial => {
      const problem = new BenchProblem(bench, shape)
      const known = listed.find(({ seed }) => seed === shape.seed)
      if (known && Math.abs(problem.trueScore - known.trueScore) > 0.01)
        throw new Error('The problems are not those of peers.json.')
      // The first start fills the system's and Node's caches, for every program alike.
      if (shape === shapes[0] && listed === sizes[0][1]) sewallAnswer(bench, problem, '')
      const answers: Trial['answers'] = {
        'order, 2 threads': sewallAnswer(bench, problem, `${ORDER} --threads 2`),
        'order, 1 thread': sewallAnswer(bench, problem, `${ORDER} --threads 1`),
        'Sewall, defaults': sewallAnswer(bench, problem, ''),
        FLOP: flop ? flopAnswer(bench, problem, flop, shape.flop.restarts) : undefined,
        'bnlearn tabu':
          bnlearn && shape.variables <= (bench.full ? 100 : 50) ? bnlearnAnswer(bench, problem) : undefined,
      }
      const brief = Object.entries(answers).flatMap(([program, answer]) =>
        answer ? `${program}: ${figure(answer.seconds)} s, ${answer.errors} errors` : [],
      )
      console.error(`${sizeOf(shape)}, seed ${shape.seed}: ${brief.join('; ')}`)
      return {
        shape,
        answers,
        race: flop ? race(bench, problem, answers, flop, shape.flop.restarts) : undefined,
      }
    })
  })
  const bySize = groupBy(trials, ({ shape }) => sizeOf(shape))
  printAnswers(bench, bySize)
  if (!bnlearn) bench.note('bnlearn did not run: Rscript or the package is missing.')
  if (flop) compare(bench, bySize)
  else bench.unmeasured('speed, score and errors against FLOP', 'set FLOP_BIN to its program')
}

function sizeOf({ variables, degree }: Shape): string {
  return `${variables}, ${degree}`
}

function meanOf(trials: Trial[], program: Program, field: keyof Answer): number {
  return mean(trials.map(({ answers }) => answers[program]![field]))
}

/** Each program gets more restarts, from none up to its usual number, until it reaches the score. */
function race(
  bench: Bench,
  problem: BenchProblem,
  answers: Trial['answers'],
  flop: string,
  restarts: number,
): Trial['race'] {
  const [ours, theirs] = [answers['order, 2 threads']!, answers.FLOP!]
  const goal = Math.max(ours.score, theirs.score) + 0.01
  const secondsOf = (usual: Answer, steps: number[], attempt: (restarts: number) => Answer): number => {
    for (const step of steps) {
      const { score, seconds } = attempt(step)
      if (score <= goal || seconds >= usual.seconds) return Math.min(seconds, usual.seconds)
    }
    return usual.seconds
  }
  return {
    order: secondsOf(ours, [0, 4, 16, 64], (count) =>
      sewallAnswer(bench, problem, `${ORDER} --threads 2 --restarts ${count}`),
    ),
    flop: secondsOf(
      theirs,
      [0, 3, 12].filter((step) => step < restarts),
      (count) => flopAnswer(bench, problem, flop, count),
    ),
  }
}

function printAnswers(bench: Bench, bySize: [string, Trial[]][]): void {
  bench.note(
    'Means over the problems of each size, with 1,000 rows; whole processes. Scores are at a penalty of 2, less the true model’s.',
  )
  bench.table(
    ['Variables, degree', 'Problems', 'Program', 'Seconds', 'CPU seconds', 'Peak MB', 'Score', 'Errors'],
    bySize.flatMap(([size, trials]) =>
      PROGRAMS.filter((program) => trials[0].answers[program]).map((program) => [
        size,
        trials.length,
        program,
        ...(['seconds', 'cpuSeconds', 'peakMegabytes'] as const).map((field) =>
          meanOf(trials, program, field),
        ),
        // The defaults charge more for an arc, and aim at another score.
        program === 'Sewall, defaults' ? '' : meanOf(trials, program, 'score').toFixed(1),
        meanOf(trials, program, 'errors'),
      ]),
    ),
  )
}

function compare(bench: Bench, bySize: [string, Trial[]][]): void {
  const rows = bySize
    .filter(([, trials]) => trials[0].shape.variables >= 50)
    .map(([size, trials]) => ({
      size,
      two: meanOf(trials, 'FLOP', 'seconds') / meanOf(trials, 'order, 2 threads', 'seconds'),
      one: meanOf(trials, 'FLOP', 'seconds') / meanOf(trials, 'order, 1 thread', 'seconds'),
      behind: meanOf(trials, 'order, 2 threads', 'score') - meanOf(trials, 'FLOP', 'score'),
      race: (['order', 'flop'] as const).map((side) => mean(trials.map((trial) => trial.race![side]))),
    }))
  bench.table(
    [
      'Variables, degree',
      'Each to its own stop: FLOP over 2 threads',
      '1 thread',
      'Score less FLOP’s',
      'Seconds to the same score: order',
      'FLOP',
    ],
    rows.map(({ size, two, one, behind, race: seconds }) => [
      size,
      `${figure(two)}×`,
      `${figure(one)}×`,
      behind.toFixed(1),
      ...seconds,
    ]),
  )
  const geometric = (values: number[]) => Math.exp(mean(values.map(Math.log)))
  const speed = geometric(rows.map(({ two }) => two))
  bench.target('speed over FLOP, each to its own stop, geometric mean', speed, { atLeast: 5, unit: '×' })
  bench.target('the same at the worst size', Math.min(...rows.map(({ two }) => two)), {
    atLeast: 2,
    unit: '×',
  })
  bench.note(`on 1 thread, geometric mean: ${figure(geometric(rows.map(({ one }) => one)))}×`)
  const toSameScore = geometric(rows.map(({ race: [ours, theirs] }) => theirs / ours))
  bench.target('speed over FLOP to the same score, geometric mean', toSameScore, { atLeast: 10, unit: '×' })
  bench.target('mean score less FLOP’s at the worst size', Math.max(...rows.map(({ behind }) => behind)), {
    atMost: 2 * Math.log(1000),
  })
  const errors = (program: Program, large: boolean) =>
    bySize
      .flatMap(([, trials]) => trials.filter(({ shape }) => shape.variables > 200 === large))
      .reduce((sum, { answers }) => sum + answers[program]!.errors, 0)
  bench.target(
    'errors at the defaults up to 200 variables, fewer than FLOP’s',
    errors('Sewall, defaults', false),
    { atMost: errors('FLOP', false) - 1 },
  )
  bench.target(
    'errors at the defaults with 500 variables, half of FLOP’s',
    errors('Sewall, defaults', true),
    { atMost: errors('FLOP', true) / 2 },
  )
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)])
}
