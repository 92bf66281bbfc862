import { InputError } from '../errors.ts'
import { counted, listed, whole } from '../text.ts'
import { listFlag, valueFlag } from './flag.ts'
import type { Frame, FrameColumn } from './frame.ts'
import { numbersReplicates, runIdOf } from './identifiers.ts'
import { smallestOverlap } from './overlap.ts'
import type { Moments, Notice } from './prepared.ts'
import { groupByName } from './reduce.ts'
import { agreementWithin, type Observations, unitMoments } from './replicates.ts'
import { type Grouping, groupRows } from './rows.ts'
import { type DataSettings, withColumn } from './settings.ts'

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

/** The combinations of the set variables, if enough rows repeat one. A seed is no part of a configuration. */
export function configurationsOf(set: readonly FrameColumn[]): Grouping | undefined {
  const columns = set.filter((column) => !numbersReplicates(column)).map(({ values }) => values)
  const configurations = columns.length > 0 ? groupRows(columns) : undefined
  return configurations && configurations.count <= 0.9 * columns[0].length ? configurations : undefined
}

export function repeatsText(set: readonly FrameColumn[], { groups, count }: Grouping): string {
  const names = set.filter((column) => !numbersReplicates(column)).map(({ name }) => name)
  const of = names.length > 6 ? `the ${names.length} set variables` : listed(names)
  return `The ${counted(groups.length, 'row')} repeat ${counted(count, 'configuration')} of ${of}`
}

export function weighEvidence(
  frame: Frame,
  set: readonly FrameColumn[],
  data: Observations,
  settings: DataSettings,
): Evidence {
  const overlap = smallestOverlap(data.columns)
  const byRows: Evidence = { notices: [] }
  if (overlap.rows < data.moments.n) byRows.scoreMoments = { ...data.moments, n: overlap.rows }
  const say = (text: string, offers: Notice['offers'] = []): Notice => ({ topic: 'replicates', text, offers })
  const caution = ({ count }: Grouping): string =>
    count < FEW_UNITS ? ` With only ${count}, the standard errors are rough.` : ''
  const counts = 'is the unit of evidence: the score, standard errors, bootstrap and cross-validation count'

  const named = unitColumn(frame, settings)
  if (named && settings.unit !== 'auto') {
    const units = unitsOf(named)
    if (units.count < 2)
      throw new InputError(`${named.name} has one level, so it cannot be the unit of evidence. Name another.`)
    const agreement = agreementWithin(units, data)
    const scoreMoments = agreement?.significant
      ? unitMoments(units, data, agreement, overlap.rows)
      : byRows.scoreMoments
    const text = agreement?.significant
      ? `Each level of ${named.name} ${counts} ${whole(units.count)} of them, not ${counted(frame.rows, 'row')}.`
      : `Each of the ${whole(units.count)} levels of ${named.name} is the unit of evidence for standard errors, ` +
        'bootstrap and cross-validation. Residuals show no agreement within them, so the score counts rows.'
    return { units, scoreMoments, notices: [say(text + caution(units))] }
  }

  const notices: Notice[] = []
  const configurations = configurationsOf(set)
  let evidence = byRows
  if (configurations) {
    const repeats = repeatsText(set, configurations)
    const agreement = agreementWithin(configurations, data)
    if (settings.unit === 'row') {
      if (agreement?.significant)
        notices.push(say(`${repeats}, and residuals agree within them. Counting every row, as asked, overstates the evidence.`))
    } else if (agreement?.significant) {
      const scoreMoments = unitMoments(configurations, data, agreement, overlap.rows)
      evidence = { units: configurations, scoreMoments, notices }
      const text = `${repeats}, and residuals agree within them. So the configuration ${counts} configurations, not rows.`
      notices.push(say(text + caution(configurations)))
    } else if (agreement) notices.push(say(`${repeats}. The replicates behave as independent runs, so every row counts.`))
  }
  if (named) {
    const runs = unitsOf(named)
    const agreement = evidence.units ? undefined : agreementWithin(runs, data)
    if (agreement?.significant)
      evidence = { units: runs, scoreMoments: unitMoments(runs, data, agreement, overlap.rows), notices }
    notices.push(runsNotice(named, runs, agreement?.significant === true, settings))
  }
  return { ...evidence, notices }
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
export function missingNotices(all: Frame, frame: Frame, used: readonly FrameColumn[], settings: DataSettings): Notice[] {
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
