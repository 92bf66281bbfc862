import type { Notice, Prepared } from '../../data/prepared.ts'
import { pick, rowsWhere } from '../../data/columns/rows.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import { fTail } from '../../numeric/distributions.ts'
import { termColumns } from '../../fit/classic/sample.ts'
import { listed, percent } from '../../text.ts'
import {
  centredSquare,
  type Equation,
  leveragesOf,
  type Regression,
  regressionIn,
  regressionOf,
  unexplainedWith,
} from './equation.ts'
import { isTransformable, possibleTransforms, type Transformed, transformOffer } from './transforms.ts'

/** A curve is clear once it explains this share of what the straight lines leave, and chance is ruled out. */
const CLEAR_SHARE = 0.1
const LEVEL = 0.001
const MOST_ROWS = 20_000
const MOST_NOTICES = 3

interface Bend {
  /** Of the unexplained variance. */
  share: number
  /** The cause whose square shows it, or −1 for the square of the prediction (Ramsey's RESET). */
  cause: number
  unexplained: number
}

/** The clearest curves that the equations lack, each with the transform that straightens it, if one does. */
export function curvatureNotices(
  equations: readonly Equation[],
  prepared: Required<Prepared>,
  settings: DataSettings,
): Notice[] {
  const { summary } = prepared
  const evidenceShare = summary.clusters === undefined ? 1 : summary.clusters / summary.moments.n
  return equations
    .flatMap((whole) => {
      const equation = thinned(whole)
      const bend = bendOf(equation.columns, regressionIn(equation))
      const df = equation.rows.length * evidenceShare - equation.columns.length - 1
      if (!bend || bend.share < CLEAR_SHARE || df < 1) return []
      const p = fTail((df * bend.share) / (1 - bend.share), 1, df)
      return p * equation.columns.length < LEVEL && survivesTrimming(equation) ? [{ equation, bend }] : []
    })
    .sort((one, other) => other.bend.share - one.bend.share)
    .slice(0, MOST_NOTICES)
    .map(({ equation, bend }) => {
      const [effect, ...causes] = equation.names
      const cure = straightening(equation, bend, prepared, settings)
      const along = summary.terms.find(({ name }) => name === causes[bend.cause])?.of ?? ['its causes']
      const hint = cure ? '' : ' No logarithm or square root straightens it.'
      return {
        topic: 'curvature',
        text: `${effect} follows ${listed(along)} along a curve that the model lacks, which would explain ${percent(bend.share)} of what is left over.${hint}`,
        offers: [
          ...(cure ? [transformOffer(cure, settings)] : []),
          ...(settings.curves
            ? []
            : [{ label: 'Fit curves for set variables', settings: { ...settings, curves: true } }]),
        ],
      }
    })
}

/** The added square that explains most. */
function bendOf(
  [response, ...causes]: readonly Float64Array[],
  straight: Regression | undefined = regressionOf(response, causes),
): Bend | undefined {
  if (!straight) return undefined
  const { unexplained } = straight
  let best: Bend = { share: 0, cause: -1, unexplained }
  const squares = [...causes, ...(causes.length > 1 ? [straight.fitted] : [])].map(centredSquare)
  unexplainedWith(response, causes, squares).forEach((left = unexplained, at) => {
    const [share, cause] = [1 - left / unexplained, at < causes.length ? at : -1]
    // The square of the prediction names no cause, so it must do clearly better.
    if (share > best.share * (cause < 0 ? 1.25 : 1)) best = { share, cause, unexplained }
  })
  return best
}

/** A curve that rests on the few rows farthest out, in a cause or from the line, is a matter of influential rows. */
function survivesTrimming({ columns }: Equation): boolean {
  const [response, ...causes] = columns
  const count = response.length
  const trim = Math.ceil(count / 100)
  const [misfits, leverages] = [regressionOf(response, causes)!.residuals.map(Math.abs), leveragesOf(causes)]
  const [misfit, leverage] = [misfits, leverages].map((values) => values.toSorted()[count - 1 - trim])
  const kept = rowsWhere(count, (row) => misfits[row] <= misfit && leverages[row] <= leverage)
  return (bendOf(columns.map((values) => pick(values, kept)))?.share ?? 0) >= CLEAR_SHARE / 2
}

/** The fewest transforms, of the effect or the cause, that halve the curve; of those, the ones that fit best. */
function straightening(
  { names, columns }: Equation,
  bend: Bend,
  prepared: Required<Prepared>,
  settings: DataSettings,
): Transformed[] | undefined {
  const choicesAt = (at: number): ('log' | 'sqrt' | undefined)[] => {
    const [values] = termColumns(prepared, [names[at]])
    return [
      undefined,
      ...(isTransformable(names[at], values, prepared.summary, settings) ? possibleTransforms(values) : []),
    ]
  }
  const trials = choicesAt(0).flatMap((ofEffect) =>
    (bend.cause < 0 ? [undefined] : choicesAt(bend.cause + 1)).flatMap((ofCause) => {
      const transforms = names.map((_, at) =>
        at === 0 ? ofEffect : at === bend.cause + 1 ? ofCause : undefined,
      )
      const left = bendOf(
        columns.map((values, at) => (transforms[at] ? values.map(Math[transforms[at]]) : values)),
      )
      const changes = transforms.flatMap((transform, at) =>
        transform ? [{ variable: names[at], transform }] : [],
      )
      return left && left.share < bend.share / 2
        ? [{ changes, cost: left.unexplained * (1 + left.share) }]
        : []
    }),
  )
  return trials.sort((one, other) => one.changes.length - other.changes.length || one.cost - other.cost)[0]
    ?.changes
}

function thinned(equation: Equation): Equation {
  const count = equation.rows.length
  if (count <= MOST_ROWS) return equation
  const kept = Int32Array.from({ length: MOST_ROWS }, (_, at) => Math.floor((at * count) / MOST_ROWS))
  return {
    ...equation,
    rows: pick(equation.rows, kept),
    columns: equation.columns.map((values) => pick(values, kept)),
  }
}
