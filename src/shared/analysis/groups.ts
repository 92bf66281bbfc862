import { invert } from '../numeric/flat.ts'
import { frameOf, valueText } from '../data/columns/frame.ts'
import { prepareRows } from '../data/prepare-rows.ts'
import type { DataSummary, Prepared } from '../data/prepared.ts'
import { distinctValues, profileOf } from '../data/columns/profile.ts'
import { rowsWhere } from '../data/columns/rows.ts'
import type { DataSettings } from '../data/columns/settings.ts'
import type { Source } from '../data/source/source.ts'
import { InputError } from '../errors.ts'
import { type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { resolveName } from '../knowledge/names.ts'
import { withoutVariable } from '../graph/edit.ts'
import type { Arc, Model } from '../graph/model.ts'
import { counted, fixed, listed, pValue } from '../text.ts'
import { chiSquareTail, holmAdjusted } from '../numeric/distributions.ts'
import { type Estimation, estimateModel } from '../fit/classic/estimation.ts'
import { type ArcParameter, arcParameters, fitOf } from '../fit/fit.ts'
import type { Fit, FitOptions } from '../fit/result.ts'
import { needsRows, termColumns } from '../fit/classic/sample.ts'
import { covarianceAt, MAX_JOINT_PARAMETERS } from '../fit/classic/sampling.ts'

export const MOST_GROUPS = 12
/** With robust or clustered errors, a test needs this many units in each group for each arc that it covers. */
const UNITS_PER_ARC = 4

export interface WaldTest {
  chisq: number
  df: number
  p: number
}

export interface GroupedFit {
  column: string
  /** Each group's model lacks the grouping column, and whatever does not vary within the group. */
  groups: { level: string; model: Model; data: DataSummary; fit: Fit }[]
  /** That every cause has the same coefficient, in the data's units, in all the groups. */
  overall: WaldTest | null
  /** `estimates` follows `groups`, with null where a group's model lacks the arc. */
  arcs: (Arc & {
    estimates: (Fit['arcs'][number] | null)[]
    test: (WaldTest & { adjustedP: number }) | null
  })[]
  notes: string[]
}

export interface GroupedData {
  source: Source
  settings: DataSettings
  knowledge: Knowledge
  prepared: Prepared
}

/** The columns that have from 2 to `MOST_GROUPS` values, used in the analysis or not. */
export function groupingColumns(source: Source, settings: DataSettings): string[] {
  if (source.kind === 'matrix') return []
  return frameOf(source, settings).columns.flatMap(({ name, values }) =>
    (distinctValues(values, MOST_GROUPS)?.length ?? 0) > 1 ? [name] : [],
  )
}

/** Fits one model freely in each level of a column, and tests whether its coefficients differ. */
export function fitGroups(
  whole: Model,
  data: GroupedData,
  name: string,
  options: Partial<FitOptions> = {},
): GroupedFit {
  const { source, settings, knowledge } = data
  const { summary, rows } = data.prepared
  if (source.kind === 'matrix' || !rows) throw new InputError(needsRows('Fitting by group'))
  const frame = frameOf(source, settings)
  const column = resolveName(
    name,
    frame.columns.map((other) => other.name),
    'The grouping names',
  )
  const grouping = frame.columns.find((other) => other.name === column)!
  const levels = distinctValues(grouping.values, MOST_GROUPS)
  if (!levels)
    throw new InputError(
      `${column} has more than ${MOST_GROUPS} values. Group by a column with fewer, or filter the rows first.`,
    )
  const levelAt = new Float64Array(source.rows)
  frame.sourceRows.forEach((sourceRow, row) => (levelAt[sourceRow] = grouping.values[row]))
  const shared = withoutVariable(whole, column, summary.terms)
  const notes: string[] = []

  const fitted = levels.flatMap((value) => {
    const level = valueText(grouping, value)
    const picked = rowsWhere(rows.sourceRows.length, (row) => levelAt[rows.sourceRows[row]] === value)
    const leaveOut = (why: string): [] => {
      notes.push(`${column} = ${level} is left out: ${why}.`)
      return []
    }
    if (picked.length <= shared.variables.length)
      return leaveOut(`it has ${counted(picked.length, 'row')}, too few for this model`)
    const prepared = prepareRows({ summary, rows }, picked, knowledge)
    const columns = termColumns(prepared, shared.variables)
    const constant = shared.variables.filter(
      (_, at) => !(profileOf(columns[at]).min < profileOf(columns[at]).max),
    )
    if (constant.length === shared.variables.length) return leaveOut('nothing varies in it')
    if (constant.length > 0)
      notes.push(`Where ${column} = ${level}, the model lacks ${listed(constant)}, which cannot vary there.`)
    const model = {
      variables: shared.variables.filter((term) => !constant.includes(term)),
      arcs: shared.arcs.filter(({ from, to }) => !constant.includes(from) && !constant.includes(to)),
    }
    const estimation = estimateModel(model, prepared, options)
    const fit = fitOf(estimation, prepared, { ...options, outcomes: outcomesOf(knowledge) })
    return [
      {
        level,
        model,
        data: prepared.summary,
        fit,
        estimation,
        units: new Set(rows.clusters && picked.map((row) => rows.clusters![row])),
      },
    ]
  })
  if (fitted.length < 2)
    throw new InputError(
      [`${column} leaves fewer than two groups to compare.`, ...notes, 'Group by another column.'].join(' '),
    )
  if (fitted.reduce((sum, { units }) => sum + units.size, 0) > new Set(rows.clusters).size)
    notes.push(
      'Some units of evidence have rows in several groups, and the tests treat the groups as independent.',
    )
  if (options.estimator === 'cohen1993')
    notes.push('The 1993 estimator has no standard errors, so differences cannot be tested.')

  const coefficients = fitted.map(({ estimation }) => coefficientsOf(estimation))
  const tests = shared.arcs.map((arc) => waldTest(coefficients, [arc]))
  const adjusted = holmAdjusted(tests.flatMap((test) => test?.p ?? []))
  return {
    column,
    groups: fitted.map(({ level, model, data: within, fit }) => ({ level, model, data: within, fit })),
    overall: waldTest(
      coefficients,
      shared.arcs.filter(({ kind }) => kind === 'cause'),
    ),
    arcs: shared.arcs.map((arc, at) => ({
      from: arc.from,
      to: arc.to,
      kind: arc.kind,
      estimates: fitted.map(({ model, fit }) => fit.arcs[model.arcs.indexOf(arc)] ?? null),
      test: tests[at] && { ...tests[at], adjustedP: adjusted.shift()! },
    })),
    notes,
  }
}

export function groupVerdict({ overall, arcs }: GroupedFit): string {
  if (!overall) {
    const least = Math.min(
      ...arcs.map(({ kind, test }) => (kind === 'cause' && test ? test.adjustedP : Infinity)),
    )
    if (least === Infinity) return 'The differences between the groups cannot be tested.'
    const finding = least < 0.05 ? 'some effect differs' : 'no effect clearly differs'
    return `The groups are too small to test all the arcs at once. Arc by arc, ${finding} (least adjusted p ${pValue(least)}).`
  }
  const { chisq, df, p } = overall
  const verdict = p < 0.05 ? 'differ' : 'do not clearly differ'
  return `The effects ${verdict} between the groups (Wald χ² ${fixed(chisq)} on ${counted(df, 'degree')} of freedom, p ${pValue(p)}).`
}

/** One group's estimate of one arc. */
type Coefficient = ArcParameter & Pick<Estimation, 'sampling'>

function coefficientsOf(estimation: Estimation): Map<Arc, Coefficient> {
  const { model, sampling, solution } = estimation
  const parameters = solution.converged ? arcParameters(estimation) : []
  return new Map(parameters.map((parameter, at) => [model.arcs[at], { ...parameter, sampling }]))
}

/** Each arc in the first group that has it, against each later one. Null where the errors do not exist. */
function waldTest(groups: Map<Arc, Coefficient>[], arcs: readonly Arc[]): WaldTest | null {
  const contrasts = arcs.flatMap((arc) => {
    const [first, ...rest] = groups.flatMap((coefficients) => coefficients.get(arc) ?? [])
    return rest.map((other) => [first, other])
  })
  const df = contrasts.length
  // A sandwich from few units is nearly singular in many dimensions, and the test would reject far too often.
  const tooFewUnits = contrasts
    .flat()
    .some(({ sampling: { units = Infinity } }) => units < UNITS_PER_ARC * arcs.length)
  if (df === 0 || df > MAX_JOINT_PARAMETERS || tooFewUnits) return null
  const covariance = (one: Coefficient, other: Coefficient): number =>
    one.sampling === other.sampling
      ? covarianceAt(one.sampling, one.place, other.place) * one.unit * other.unit
      : 0
  const matrix = contrasts.flatMap(([a, b]) =>
    contrasts.map(([c, d]) => covariance(a, c) - covariance(a, d) - covariance(b, c) + covariance(b, d)),
  )
  const precision = invert(Float64Array.from(matrix), df)
  if (!precision) return null
  const gaps = contrasts.map(([one, other]) => one.value * one.unit - other.value * other.unit)
  const chisq = precision.reduce(
    (sum, value, at) => sum + value * gaps[Math.floor(at / df)] * gaps[at % df],
    0,
  )
  return { chisq, df, p: chiSquareTail(chisq, df) }
}
