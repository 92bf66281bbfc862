import { InputError } from '../errors.ts'
import { counted, listed, whole } from '../text.ts'
import { type Configurations, configurationsOf } from './design/configurations.ts'
import { listFlag, valueFlag } from './flag.ts'
import type { Frame, FrameColumn } from './columns/frame.ts'
import { runIdOf } from './roles/identifiers.ts'
import { smallestOverlap } from './columns/overlap.ts'
import type { Moments, Notice } from './prepared.ts'
import { groupByName } from './columns/reduce.ts'
import { agreementWithin, type Observations, unitMoments } from './replicates.ts'
import type { Grouping } from './columns/rows.ts'
import { type DataSettings, withColumn } from './columns/settings.ts'

/** Clustered standard errors are too small with fewer units than this. */
const FEW_UNITS = 15

/** How much the rows count for. */
export interface Evidence {
  units?: Grouping
  scoreMoments?: Moments
  notices: Notice[]
}

/** The column that the user named as the unit, or else a run id that repeats. */
export function unitColumn(frame: Frame, { unit, runId }: DataSettings): FrameColumn | undefined {
  if (typeof unit !== 'object') return unit === 'auto' && runId === undefined ? runIdOf(frame) : undefined
  const column = frame.columns.find((other) => other.column === unit.column)
  if (!column) throw new InputError(`The unit of evidence, "${unit.column}", is not a column.`)
  return column
}

export function unitsOf(column: FrameColumn): Grouping {
  return groupByName(column.values, Number.isNaN)
}

const COUNTS = 'is the unit of evidence: the score, standard errors, bootstrap and cross-validation count'

/** Finds the unit of evidence: the one named, or else configurations or runs whose rows agree. */
export function weighEvidence(
  frame: Frame,
  variables: { set: readonly FrameColumn[]; measured: readonly FrameColumn[] },
  data: Observations,
  settings: DataSettings,
): Evidence {
  const named = unitColumn(frame, settings)
  if (named && settings.unit !== 'auto') return byNamedUnit(named, data)
  const configurations = configurationsOf(variables.set, variables.measured)
  const evidence = configurations ? byConfigurations(configurations, data, settings) : byRows(data)
  if (!named) return evidence
  const runs = unitsOf(named)
  const agreement = evidence.units ? undefined : agreementWithin(runs, data)
  const notice = runsNotice(named, runs, agreement?.significant === true, settings)
  if (!agreement?.significant) return { ...evidence, notices: [...evidence.notices, notice] }
  return { units: runs, scoreMoments: unitMoments(runs, data, agreement), notices: [notice] }
}

function byRows({ columns, moments }: Observations, text?: string): Evidence {
  const { rows } = smallestOverlap(columns)
  return {
    scoreMoments: rows < moments.n ? { ...moments, n: rows } : undefined,
    notices: text ? [{ topic: 'replicates', text, offers: [] }] : [],
  }
}

function caution({ count }: Grouping): string {
  return count < FEW_UNITS ? ` With only ${count}, the standard errors are rough.` : ''
}

function byNamedUnit(column: FrameColumn, data: Observations): Evidence {
  const units = unitsOf(column)
  if (units.count < 2)
    throw new InputError(`${column.name} has one level, so it cannot be the unit of evidence. Name another.`)
  const agreement = agreementWithin(units, data)
  const each = `Each of the ${whole(units.count)} levels of ${column.name}`
  if (agreement?.significant) {
    const { notices } = byRows(data, `${each} ${COUNTS} them, not rows.${caution(units)}`)
    return { units, scoreMoments: unitMoments(units, data, agreement), notices }
  }
  const text =
    `${each} is the unit of evidence for standard errors, bootstrap and cross-validation. ` +
    `Residuals show no agreement within them, so the score counts rows.${caution(units)}`
  return { ...byRows(data, text), units }
}

function byConfigurations(
  configurations: Configurations,
  all: Observations,
  { unit }: DataSettings,
): Evidence {
  const { text, measuredOnce } = configurations
  // What was measured once agrees with itself entirely, and would leave the swept setting no evidence.
  const once = new Set(measuredOnce.map(({ name }) => name))
  const data = { ...all, measured: all.measured.filter((term) => !once.has(all.moments.names[term])) }
  const agreement = agreementWithin(configurations, data)
  if (!agreement) return byRows(data)
  if (!agreement.significant)
    return byRows(data, `${text}. They behave as independent runs, so every row counts.`)
  const agree = `${text}, and residuals agree within them.`
  if (unit === 'row') return byRows(data, `${agree} Counting every row, as asked, overstates the evidence.`)
  const { notices } = byRows(
    data,
    `${agree} So the configuration ${COUNTS} configurations, not rows.${caution(configurations)}`,
  )
  return { units: configurations, scoreMoments: unitMoments(configurations, data, agreement), notices }
}

function runsNotice(id: FrameColumn, runs: Grouping, isUnit: boolean, settings: DataSettings): Notice {
  return {
    topic: 'runs',
    text:
      `${id.name} repeats: the ${counted(runs.groups.length, 'row')} come from ${counted(runs.count, 'run')}` +
      `${isUnit ? ', so the run is the unit of evidence' : ''}. To study how runs end, reduce each to one row.`,
    offers: [
      {
        label: 'Reduce to one row per run',
        flags: valueFlag('per-run', id.column),
        settings: { ...settings, runId: id.column },
      },
    ],
  }
}

/** Says how many rows have gaps, and warns where the gaps leave the score little to count. */
export function missingNotices(
  all: Frame,
  frame: Frame,
  used: readonly FrameColumn[],
  settings: DataSettings,
): Notice[] {
  const notices: Notice[] = []
  if (frame.rows < all.rows) {
    const why = settings.missing === 'listwise' ? 'lack a value (listwise deletion)' : 'hold no value'
    const text = `${whole(frame.rows)} of ${counted(all.rows, 'row')} are used; the others ${why}.`
    notices.push({ topic: 'missing', text, offers: [] })
  }
  const { rows, pair } = smallestOverlap(used.map(({ values }) => values))
  if (rows === frame.rows) return notices
  const sparse = [...new Set(pair)].map((index) => used[index])
  const names = listed(sparse.map(({ name }) => name))
  const offers = sparse.map(({ column, name }) => ({
    label: `Leave out ${name}`,
    flags: listFlag('ignore', [column]),
    settings: withColumn(settings, { column, use: 'ignored' }),
  }))
  const text =
    `Some values are missing. Fits use all ${counted(frame.rows, 'row')}; the search's score rests on the ` +
    `${whole(rows)} in which ${names} ${sparse.length === 1 ? 'has a value' : 'both have values'}.`
  return [...notices, { topic: 'missing', text, offers: rows < frame.rows / 2 ? offers : [] }]
}
