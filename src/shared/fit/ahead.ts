/** Fits the equations of a long log on several threads, so that the fits of its models find them ready. */
import type { Prepared, WithRows } from '../data/prepared.ts'
import type { Equation } from '../equations/equation.ts'
import { familyOf } from '../equations/families/index.ts'
import type { Job, Work } from '../work.ts'
import { isClassic } from './estimation.ts'
import { equationKey, fitEquation, isKnown, learn, type Learnt } from './separate.ts'

/** Fewer rows times weights than this are fitted before another thread could start. */
const LEAST_WORK = 2e6

export const equationJob: Job<{ prepared: WithRows; robust?: boolean }, Equation, Learnt | undefined> = {
  name: 'equation',
  // Each thread holds the terms of one equation in every row, several times over.
  mostThreads: 4,
  start:
    ({ prepared, robust }, stopped) =>
    (equation) =>
      stopped() ? undefined : learn(prepared, equation, robust),
}

/** Each of the `models` is given by its equations. Reports the share that is done, and returns false if a stop left any equation out. */
export async function fitAhead(
  models: readonly Equation[][],
  { summary, rows, shaping }: Prepared,
  { robust, threads }: { robust?: boolean; threads?: number },
  work: Work<number>,
): Promise<boolean> {
  if (!rows || summary.linear) return true
  const prepared = { summary, rows, shaping }
  const separate = models.filter((own) => !own.every(isClassic))
  const distinct = new Map(
    separate.flat().map((equation) => [JSON.stringify(equationKey(equation)), equation]),
  )
  const weightsIn = (equation: Equation): number =>
    familyOf(equation).predictors * (equation.terms.length + 1)
  const equations = [...distinct.values()]
    .filter((equation) => !isKnown(prepared, equation, robust))
    .sort((one, other) => weightsIn(other) - weightsIn(one))
  const weights = equations.reduce((sum, equation) => sum + weightsIn(equation), 0)
  if (weights * rows.sourceRows.length < LEAST_WORK) return true

  const team = work.team(equationJob, { prepared, robust }, threads)
  try {
    let done = 0
    const learnt = await team.map(equations, (at) =>
      work.report((done += weightsIn(equations[at])) / weights),
    )
    learnt.forEach((own, at) => own && fitEquation(prepared, equations[at], robust, own))
    return !learnt.includes(undefined)
  } finally {
    team.close()
  }
}
