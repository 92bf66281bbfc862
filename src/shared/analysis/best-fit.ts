/** Fits a run's best model: to all the rows, or to as many as a time limit or a stop allows. */
import { shortened } from '../data/prepare-rows.ts'
import { isPlain, type Prepared, type WithRows } from '../data/prepared.ts'
import { equationsOf } from '../equations/choose.ts'
import type { StatedModel } from '../equations/equation.ts'
import { fitAhead } from '../fit/ahead.ts'
import type { Estimation } from '../fit/estimated.ts'
import { estimateWith } from '../fit/estimation.ts'
import { fitModel, fitOf, type FitRequest } from '../fit/fit.ts'
import type { Fit } from '../fit/result.ts'
import type { Work } from '../work.ts'

/** Any model is fitted to so many rows within a time limit's margin. */
const LEAST_ROWS = 2500

export interface BestFit {
  fit: Fit
  /** What it was fitted to: the data, or a sample of them. */
  fitted: Prepared
}

/** `deadline` is by `Date.now()`. Estimates cannot be cut short, so more rows are tried only if fewer show that there is time. */
export async function fitBest(
  model: StatedModel,
  prepared: Prepared,
  request: FitRequest & { threads?: number },
  work: Work<number>,
  deadline: number,
): Promise<BestFit> {
  const count = prepared.rows?.sourceRows.length ?? 0
  if (count <= 2 * LEAST_ROWS || isPlain(prepared.summary))
    return { fit: fitModel(model, prepared, request), fitted: prepared }
  const equations = equationsOf(model, prepared)
  const sample = (rows: number): Prepared => (rows < count ? shortened(prepared as WithRows, rows) : prepared)
  let estimation: Estimation | undefined
  for (let rows = deadline < Infinity ? LEAST_ROWS : count; ;) {
    const data = sample(rows)
    const started = Date.now()
    if (!(await fitAhead([equations], data, request, work))) break
    estimation = estimateWith(model, equations, data, request)
    const affordable = (rows * (deadline - Date.now())) / (Date.now() - started + 1)
    if (rows === count || work.stopped() || affordable < Math.min(count, 2 * rows)) break
    // Few rows overstate the time for each, so where they rule out the whole log, a few more are timed.
    rows = affordable < count ? Math.floor(Math.min(affordable, 4 * rows)) : count
  }
  estimation ??= estimateWith(model, equations, sample(LEAST_ROWS), request)
  return { fit: fitOf(estimation, request), fitted: estimation.prepared }
}
