/** The last step of preparing data: joins the observed columns with the choices made for their equations. */
import { abridged, counted, listed } from '../text.ts'
import { profileOf } from './columns/profile.ts'
import { type Grouping, groupRows, hasMissing, pick, rowsWhere } from './columns/rows.ts'
import { unevenPatterns } from './design/gaps.ts'
import { unitNotices } from './design/units.ts'
import { withFamily } from './families.ts'
import type { Observed } from './observe.ts'
import { summaryMoments } from './prepare-rows.ts'
import type { Menu, Notice, Prepared, Rows, Shaping } from './prepared.ts'
import { SEARCHED_ROWS } from './sample.ts'
import { isDiscrete, isPlainNumber, type Traits } from './traits.ts'
import { variablesOf } from '../knowledge/edit.ts'

/** What was chosen for the equations of some data. */
export interface Settled {
  traits: Traits[]
  menus: Menu[]
  /** Flags the wild runs. */
  wild: Uint8Array
  /** For each possible unit, the variables whose residuals agree within it, even if the user wants every row to count. A unit that a stop left untested is absent. */
  agreeing: Map<string, string[]>
}

/** The observed data under those choices. With `whole`, no variable may be dropped. */
export function assemble(observed: Observed, settled: Settled, whole: boolean = false): Prepared {
  const { settings, time, set, outcomes } = observed
  const chosen = new Map(settled.traits.map((traits) => [traits.variable, traits]))
  const names = observed.traits.map(({ variable }) => variable)
  const count = observed.sourceRows.length
  const tame = rowsWhere(count, (row) => !settled.wild[row])
  const tamed = observed.columns.map((values) => (tame.length < count ? pick(values, tame) : values))
  // A column may do nothing but mark the wild runs.
  const marks = names.filter((_, at) => !(profileOf(tamed[at]).min < profileOf(tamed[at]).max))
  if (tame.length < count && marks.some((name) => whole || outcomes.includes(name)))
    return assemble(observed, { ...settled, wild: new Uint8Array(count) }, whole)
  const drifts = settled.menus.some(({ causes }) => causes.includes(time?.name ?? ''))
  const dropped = new Set([...marks, ...(time?.optional && !drifts ? [time.name] : [])])
  const isKept = (name: string): boolean => !dropped.has(name)
  const places = [...names.keys()].filter((at) => isKept(names[at]))

  const traits = places.map((at) => inRows(chosen.get(names[at])!, tamed[at]))
  const units = observed.units.filter(
    ({ name, kind }) => kind === 'named' || traits.some(({ unit }) => unit === name),
  )
  const groups = units.map((unit) => groupRows([pick(unit.groups, tame)]))
  const [widest] = groups.toSorted((one, other) => one.count - other.count)
  const clusters = widest ?? (traits.some(({ serial }) => serial) ? blocksOfTime(tame.length) : undefined)
  const rows: Rows = {
    columns: places.map((at) => tamed[at]),
    sourceRows: pick(observed.sourceRows, tame),
    units: groups.map((grouping) => grouping.groups),
    ...(clusters && { clusters: clusters.groups }),
  }
  const shaping: Shaping = {
    curves: settings.curves && !settings.linear,
    wishes: settings.linear
      ? []
      : observed.wishes.filter(({ effect, causes }) => [effect, ...causes].every(isKept)),
    set: set.filter(isKept),
    outcomes,
    menus: settled.menus.flatMap(({ variable, shapes, irregular, causes }) =>
      isKept(variable)
        ? {
            variable,
            irregular,
            shapes: shapes.filter((shape) => shape.every(isKept)),
            causes: causes.filter(isKept),
          }
        : [],
    ),
  }
  const wild = rowsWhere(count, (row) => settled.wild[row] === 1)
  const wildRows = [...pick(observed.sourceRows, wild)].sort((a, b) => a - b)
  const described = {
    traits,
    units: units.map(({ name }, at) => ({ name, count: groups[at].count })),
    ...(time && { time: time.name }),
  }
  const incomplete = rows.columns.some(hasMissing)
  const straight =
    !incomplete && traits.every(isPlainNumber) && shaping.menus.every(({ shapes }) => shapes.length === 0)
  return {
    summary: {
      variables: places.map((at) => names[at]),
      ...described,
      linear: settings.linear,
      moments: summaryMoments(described, rows, shaping),
      hasRows: true,
      incomplete,
      ...(clusters && { clusters: clusters.count }),
      wildRows,
      implied: observed.implied.filter((constraint) => variablesOf(constraint).every(isKept)),
      notices: [
        ...observed.notices,
        ...wildNotices(observed, settled.wild, wildRows, marks),
        ...observed.units.flatMap((unit) => unitNotices(unit, settled.agreeing.get(unit.name), settings)),
        ...(whole ? [] : timeNotices(observed, traits, drifts)),
        ...(whole || straight || tame.length <= SEARCHED_ROWS ? [] : [sampleNotice(tame.length)]),
      ],
    },
    rows,
    ...(wild.length > 0 && {
      wild: {
        columns: places.map((at) => pick(observed.columns[at], wild)),
        sourceRows: pick(observed.sourceRows, wild),
      },
    }),
    shaping,
  }
}

/** The traits with the range and the values of all the rows that count, of which they were chosen on a sample. */
function inRows(traits: Traits, values: Float64Array): Traits {
  const { min, max } = profileOf(values)
  const listsValues = isDiscrete(traits) || traits.kind === 'category'
  return { ...(listsValues ? withFamily(traits, traits.family, values) : traits), range: [min, max] }
}

/** Stretches of about √n rows, which a bootstrap takes whole (Carlstein 1986). */
function blocksOfTime(rows: number): Grouping {
  const count = Math.ceil(Math.sqrt(rows))
  return { groups: Int32Array.from({ length: rows }, (_, row) => Math.floor((row * count) / rows)), count }
}

const MOST_LISTED = 12

function wildNotices(
  { traits, columns, set, settings }: Observed,
  wild: Uint8Array,
  rows: readonly number[],
  marks: readonly string[],
): Notice[] {
  if (rows.length === 0) return []
  const by = traits.flatMap(({ variable, levels }, at) =>
    set.includes(variable) ? { name: variable, levels, values: columns[at] } : [],
  )
  const patterns = unevenPatterns(
    by,
    Float64Array.from(wild, (flag) => (flag ? NaN : 0)),
    1,
  )
  const [one, several] = [
    rows.length === 1,
    abridged(
      rows.map((row) => String(row + 1)),
      MOST_LISTED,
    ),
  ]
  const text = [
    `${counted(rows.length, 'run')} ${one ? 'is' : 'are'} wild, far beyond all the others, so no equation is fitted to ${one ? 'it: row' : 'them: rows'} ${several}.`,
    patterns.length > 0 && `They are not spread evenly: ${patterns.join('; ')}.`,
    marks.length > 0 &&
      `${listed([...marks])} ${marks.length > 1 ? 'vary' : 'varies'} only in those runs, and ${marks.length > 1 ? 'are' : 'is'} set aside.`,
  ]
  const offers = [
    {
      label: `Keep ${one ? 'it' : 'them'} in`,
      flags: '--keep-wild',
      settings: { ...settings, keepWild: true },
    },
  ]
  return [{ topic: 'wild', text: text.filter(Boolean).join(' '), offers }]
}

function timeNotices({ time, settings }: Observed, traits: readonly Traits[], drifts: boolean): Notice[] {
  if (!time) return []
  const serial = traits.flatMap(({ variable, serial: carries }) => (carries ? variable : []))
  const text = [
    `${time.name} says when each run was made.`,
    drifts
      ? 'Something drifts with it, so it is a variable that has no causes.'
      : `Nothing drifts with it${time.optional ? ', so it is set aside' : ''}.`,
    serial.length > 0 &&
      `In ${abridged(serial)}, each run carries on from the last, and the equations allow for that.`,
  ]
  const offers = [
    { label: 'It is not time', flags: '--no-time', settings: { ...settings, time: 'none' as const } },
  ]
  return [
    {
      topic: 'time',
      text: text.filter(Boolean).join(' '),
      offers: drifts || serial.length > 0 ? offers : [],
    },
  ]
}

/** The topic of the notice that the search sees only some of the rows. */
export const SAMPLED = 'limits'

function sampleNotice(rows: number): Notice {
  const text = `The search and its score see an even sample of about ${counted(SEARCHED_ROWS, 'row')}. Estimates use all ${counted(rows, 'row')}.`
  return { topic: SAMPLED, text, offers: [] }
}
