import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { covarianceOf } from '#shared/numeric/covariance.ts'
import { regress } from '#shared/numeric/flat.ts'
import { toGraph } from '#shared/graph/graph.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { classDistance } from '#shared/analysis/simulate/recovery.ts'
import type { Bench, Timed } from './bench.ts'

export interface Shape {
  variables: number
  degree: number
  rows: number
  seed: number
}

/** A program's answer to a problem, judged here so that every program is scored by the same code. */
export interface Answer extends Omit<Timed, 'stdout'> {
  /** The sum of n ln(residual variance) + 2 ln n for each arc, less the true model's. Lower is better. */
  score: number
  /** The distance from the true class. */
  errors: number
}

/** A simulated problem in a CSV file. */
export class BenchProblem {
  readonly shape: Shape
  readonly file: string
  readonly names: string[]
  private readonly truth: Model
  private readonly correlation: Float64Array

  constructor(bench: Bench, shape: Shape) {
    const { names, columns, truth } = randomProblem(shape.variables, shape.degree, shape.rows, shape.seed)
    this.shape = shape
    this.names = names
    this.truth = truth
    this.correlation = covarianceOf(columns).covariance
    this.file = join(bench.folder, 'problem.csv')
    const lines = Array.from(columns[0], (_, row) =>
      columns.map((column) => column[row].toPrecision(9)).join(','),
    )
    writeFileSync(this.file, `${names.join(',')}\n${lines.join('\n')}\n`)
  }

  get trueScore(): number {
    return this.scoreOf(this.truth)
  }

  judge({ seconds, cpuSeconds, peakMegabytes }: Timed, arcs: Arc[]): Answer {
    const model = { variables: this.names, arcs }
    const errors = classDistance(model, this.truth)
    return { seconds, cpuSeconds, peakMegabytes, score: this.scoreOf(model) - this.trueScore, errors }
  }

  private scoreOf(model: Model): number {
    const { variables, rows } = this.shape
    return toGraph(model).parents.reduce(
      (sum, causes, effect) =>
        sum +
        rows * Math.log(regress(this.correlation, variables, effect, causes)!) +
        2 * Math.log(rows) * causes.length,
      0,
    )
  }
}

export function sewallAnswer(bench: Bench, problem: BenchProblem, flags: string): Answer {
  return judgeSearch(
    problem,
    bench.sewall(['search', problem.file, '--json', ...(flags.match(/\S+/g) ?? [])]),
  )
}

/** Judges the best model that `sewall search --json` printed. */
export function judgeSearch(problem: BenchProblem, timed: Timed): Answer {
  // The term of a curve or an interaction stands for the arcs of its variables.
  const arcs = JSON.parse(timed.stdout).models[0].arcs.flatMap(({ from, to, kind, of = [from] }) =>
    of.map((variable) => ({ from: variable, to, kind })),
  )
  return problem.judge(timed, [
    ...new Map<string, Arc>(arcs.map((arc) => [JSON.stringify(arc), arc])).values(),
  ])
}

export function flopAnswer(bench: Bench, problem: BenchProblem, binary: string, restarts: number): Answer {
  const timed = bench.process(binary, [problem.file, '2', '--restarts', String(restarts)])
  const links = [...timed.stdout.matchAll(/^(\d+) (\d+) (directed|undirected)$/gm)].map(
    ([, from, to, kind]) => ({
      from: problem.names[Number(from)],
      to: problem.names[Number(to)],
      directed: kind === 'directed',
    }),
  )
  return problem.judge(timed, memberOf(links, problem.names))
}

/** bnlearn's score is half of ours, so k = ln n charges 2 ln n for an arc. */
const TABU = `
  data <- read.csv(commandArgs(TRUE)[1])
  found <- bnlearn::tabu(data, score = "bic-g", k = log(nrow(data)))
  write.table(bnlearn::arcs(found), quote = FALSE, row.names = FALSE, col.names = FALSE)`

export function bnlearnAnswer(bench: Bench, problem: BenchProblem): Answer {
  const timed = bench.process('Rscript', ['-e', TABU.trim().replace(/\n */g, '; '), problem.file])
  const arcs = [...timed.stdout.matchAll(/^(\S+) (\S+)$/gm)].map(([, from, to]): Arc => ({
    from,
    to,
    kind: 'cause',
  }))
  return problem.judge(timed, arcs)
}

/** One model of a class: takes away, again and again, a variable whose undecided links can all point at it. */
function memberOf(links: { from: string; to: string; directed: boolean }[], names: string[]): Arc[] {
  const touching = new Map(
    names.map((name) => [name, links.filter(({ from, to }) => from === name || to === name)]),
  )
  const neighbours = (name: string, among = touching.get(name)!) =>
    among.map(({ from, to }) => (from === name ? to : from))
  const isSink = (name: string): boolean => {
    const own = touching.get(name)!
    if (own.some(({ from, directed }) => directed && from === name)) return false
    const undecided = neighbours(
      name,
      own.filter(({ directed }) => !directed),
    )
    return undecided.every((one) =>
      neighbours(name).every((other) => other === one || neighbours(one).includes(other)),
    )
  }
  const arcs: Arc[] = []
  while (touching.size > 0) {
    const sink = [...touching.keys()].find(isSink)
    if (sink === undefined) throw new Error('The answer is not a class of acyclic models.')
    for (const from of neighbours(sink)) {
      arcs.push({ from, to: sink, kind: 'cause' })
      touching.set(
        from,
        touching.get(from)!.filter((link) => link.from !== sink && link.to !== sink),
      )
    }
    touching.delete(sink)
  }
  return arcs
}
