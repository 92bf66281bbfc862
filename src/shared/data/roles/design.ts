/** The design that a table shows: which columns an experimenter chose, and which only label the runs. */
import { chiSquareTail } from '../../numeric/distributions.ts'
import { abridged, listed } from '../../text.ts'
import { type Frame, type FrameColumn, ownValues } from '../columns/frame.ts'
import { profileOf } from '../columns/profile.ts'
import { constantWithin, groupRows, hasMissing } from '../columns/rows.ts'
import { isBlock } from './blocks.ts'
import { cellsOf, crossing, type Levels, levelsOf, unevenness } from './crossing.ts'
import { labelReason } from './identifiers.ts'
import { namesArms, namesResult, settingSign, signedWay } from './names.ts'
import { countsRows, subjectsAmong } from './numbered.ts'
import { redundantAmong } from './redundant.ts'
import { areComposite, areUnrelated, isGeometric, isGrid, isMirrored, isStratified } from './spacing.ts'

/** Each with why, as a clause, by variable name. */
export interface Design {
  settings: Map<string, string>
  /** Numbers that name the subjects to which settings were given. */
  subjects: Map<string, string>
  /** Numbers that count the rows. */
  counters: Set<string>
  /** Settings that say nothing that others do not. */
  redundant: Map<string, string>
}

/** Crossing is judged among no more columns than this, and on no more rows times pairs. */
const MOST_CROSSED = 40
const MOST_COUNTED = 50_000_000
/** The signs that group the rows by several columns, or by many values, are looked for up to this many cells. */
const MOST_GROUPED = 1_000_000
const MOST_ARMS = 12

const designs = new WeakMap<Frame, Design>()

export function designOf(frame: Frame): Design {
  if (!designs.has(frame)) designs.set(frame, findDesign(frame))
  return designs.get(frame)!
}

/** Why the design makes a mere label of a column, if it does. A large table's is worked out only where it might. */
export function designLabel(column: FrameColumn, frame: Frame): string | undefined {
  if (!isSmall(frame) && !countsRows(column)) return undefined
  const { subjects, counters } = designOf(frame)
  return counters.has(column.name) ? 'it numbers the rows' : subjects.get(column.name)
}

function isSmall({ rows, columns }: Frame): boolean {
  return rows * columns.length <= MOST_GROUPED
}

/** The columns found so far, and a way to add one. The first reason for each stands. */
class Found extends Map<FrameColumn, string> {
  add(columns: readonly FrameColumn[], why: string): void {
    for (const column of columns) if (!this.has(column)) this.set(column, why)
  }
}

function findDesign(frame: Frame): Design {
  const indicators = new Set(frame.columns.flatMap((column) => column.indicators ?? []))
  const open = frame.columns.filter((column) => {
    const { min, max } = profileOf(column.values)
    const spoken = (column.part ?? 'setting') !== 'setting' || signedWay(column.column)
    return (
      min < max && !column.sources && !spoken && !indicators.has(column.column) && !labelReason(column, frame)
    )
  })
  const found = new Found()
  for (const column of open) {
    const why = column.part ? `${frame.tool!.name} lists it as a setting` : settingSign(column.column)
    if (why) found.set(column, why)
  }
  const unspoken = open.filter((column) => column.levels || found.has(column) || !namesResult(column.column))
  const few = open.filter(({ values }) => {
    const { distinct, missing } = profileOf(values)
    return distinct && distinct.length <= (frame.rows - missing) / 2
  })
  for (const column of unspoken.filter((each) => !each.levels && profileOf(ownValues(each)).distinct)) {
    const values = ownValues(column)
    if (few.includes(column) && isGrid(values))
      found.add([column], `it takes only ${profileOf(values).distinct!.length} separate values`)
    else if (isGeometric(values)) found.add([column], 'its values go up by a fixed factor')
  }
  const stepped = few.slice(0, MOST_CROSSED)
  const small = isSmall(frame)
  const anchors = stepped.filter((column) => found.has(column))
  const planned = addCrossed(found, stepped)
  addComposite(found, unspoken)
  if (small) addHypercube(found, unspoken)
  const unnamed = stepped.filter((column) => unspoken.includes(column))
  if (small) {
    addNearFactorial(found, unnamed)
    addConditions(found, unnamed)
  }
  addReplicated(found, small ? unspoken : unnamed)
  if (!planned) addRandom(found, unnamed, anchors)
  addArms(found, few)

  const subjects = small
    ? subjectsAmong(open, [...found.keys()].slice(0, MOST_CROSSED))
    : new Map<string, string>()
  const settings = [...found.keys()].filter(({ name }) => !subjects.has(name))
  const redundant = small ? redundantAmong(settings.slice(0, MOST_CROSSED), frame) : new Map<string, string>()
  // A setting that is swept as 1, 2, 3 has no room beside two more.
  const counters =
    settings.length < 2 ? [] : open.filter((column) => !found.has(column) && countsRows(column))
  return {
    settings: new Map(
      settings.flatMap((column) => (redundant.has(column.name) ? [] : [[column.name, found.get(column)!]])),
    ),
    subjects,
    counters: new Set(counters.map(({ name }) => name)),
    redundant,
  }
}

const levels = (column: FrameColumn): Levels => levelsOf(column.values)

const isEven = (column: FrameColumn): boolean => unevenness(levels(column)) <= 2

/** The pairs of a factorial design, a fraction of one or an orthogonal array. Says whether there are any. */
function addCrossed(found: Found, stepped: readonly FrameColumn[]): boolean {
  const even = stepped.filter(isEven)
  const pairs = even.length * (stepped.length - 1)
  let any = false
  for (const column of even) {
    if (any && found.has(column)) continue
    const partner = stepped.find((other) => {
      if (other === column) return false
      const { p, complete } = crossing(levels(column), levels(other), MOST_COUNTED / pairs)
      return complete && p > 1 - 0.01 / pairs
    })
    if (partner) found.add([column], `its levels are fully crossed with those of ${partner.name}`)
    any ||= partner !== undefined
  }
  return any
}

function addComposite(found: Found, columns: readonly FrameColumn[]): void {
  const mirrored = columns
    .filter((column) => !column.levels && isMirrored(ownValues(column)))
    .slice(0, MOST_CROSSED)
  for (const column of mirrored.filter((each) => !found.has(each))) {
    const partner = mirrored.find(
      (other) => other !== column && areComposite(ownValues(column), ownValues(other)),
    )
    if (partner)
      found.set(column, `with ${partner.name}, its levels lie about a centre as a designed experiment’s do`)
  }
}

/** A row number or a clock is as evenly spaced as a Latin hypercube's column, but goes with the others of its kind. */
function addHypercube(found: Found, columns: readonly FrameColumn[]): void {
  const spread = columns.filter((column) => isStratified(ownValues(column))).slice(0, MOST_CROSSED)
  found.add(
    spread.filter((column) => spread.some((other) => areUnrelated(ownValues(column), ownValues(other)))),
    'its values fill their range one stratum each, as in a Latin hypercube',
  )
}

/** A factorial that lost a few runs: each column in turn splits the others' combinations more evenly than chance would. */
function addNearFactorial(found: Found, stepped: readonly FrameColumn[]): void {
  const even = stepped
    .filter(isEven)
    .sort((one, other) => unevenness(levels(one)) - unevenness(levels(other)))
  const factors = even.slice(0, 1)
  let [chiSquare, df] = [0, 0]
  for (const column of even.slice(1)) {
    const step = crossing(cellsOf(factors.map(({ values }) => values)), levels(column))
    if (step.p < 0.7) continue
    factors.push(column)
    chiSquare += step.chiSquare
    df += step.df
  }
  if (df > 0 && chiSquareTail(chiSquare, df) > 0.999)
    found.add(
      factors,
      `${abridged(factors.map(({ name }) => name))} meet in nearly every combination, equally often`,
    )
}

const LEAST_PER_CONDITION = 10

/** Switches that spell out the conditions of an experiment: few combinations, each with a like number of rows. */
function addConditions(found: Found, stepped: readonly FrameColumn[]): void {
  const all = stepped.filter((column) => levels(column).counts.length === 2 && !hasMissing(column.values))
  if (all.every((column) => found.has(column))) return
  // One of them may be a result, which at most doubles the combinations.
  if (cellsOf(all.map(({ values }) => values)).counts.length > 4 * all.length) return
  for (const switches of [all, ...all.map((column) => all.filter((other) => other !== column))]) {
    if (switches.length < 3) return
    const cells = cellsOf(switches.map(({ values }) => values))
    const { length } = cells.counts
    const few = length > 3 && length <= Math.min(2 * switches.length, 2 ** (switches.length - 1))
    if (few && unevenness(cells) <= 2 && cells.counts.every((count) => count >= LEAST_PER_CONDITION))
      return found.add(
        switches,
        `it is one of ${switches.length} switches that make ${length} conditions of like size`,
      )
  }
}

/** A column of decimals that the other settings fix is passed over: a result without noise repeats just as they do. */
function addReplicated(found: Found, columns: readonly FrameColumn[]): void {
  const even = columns.filter((column) => {
    if (found.has(column)) return false
    const cells = profileOf(column.values).distinct ? levels(column) : cellsOf([column.values])
    return cells.counts[0] > 1 && unevenness(cells) === 1
  })
  const others = even.length > 0 && found.size > 0 && groupRows([...found.keys()].map(({ values }) => values))
  const isFixed = ({ values }: FrameColumn): boolean =>
    others && !profileOf(values).whole && others.count < values.length && constantWithin(values, others)
  found.add(
    even.filter((column) => !isFixed(column)),
    'each of its levels has the same number of rows',
  )
}

/** A random search is crossed only up to chance, as two unrelated measurements are; so other settings must be known. */
function addRandom(found: Found, stepped: readonly FrameColumn[], anchors: readonly FrameColumn[]): void {
  const even = anchors.length > 0 ? stepped.filter((column) => !found.has(column) && isEven(column)) : []
  const rows = MOST_COUNTED / (even.length * anchors.length)
  found.add(
    even.filter((column) =>
      anchors.every((anchor) => crossing(levels(column), levels(anchor), rows).p > 0.01),
    ),
    `its few levels are crossed with ${listed(anchors.slice(0, 3).map(({ name }) => name))}`,
  )
}

/** The arms of a trial and its blocks are known by name, since chance leaves them uneven. So is what an arm fixes. */
function addArms(found: Found, few: readonly FrameColumn[]): void {
  const arms = few.filter(
    (column) =>
      levels(column).counts.length <= MOST_ARMS && namesArms(column.column, column.levels, isEven(column)),
  )
  found.add(arms, 'it names the arms of an experiment')
  for (const arm of arms) {
    const groups = groupRows([arm.values])
    found.add(
      few.filter((column) => !namesResult(column.column) && constantWithin(column.values, groups)),
      `${arm.name} fixes it`,
    )
  }
  const settings = few.filter((column) => found.has(column))
  const isBalanced = (column: FrameColumn): boolean =>
    isEven(column) &&
    settings.some((other) => other !== column && crossing(levels(column), levels(other)).p > 0.9)
  found.add(
    few.filter((column) => isBlock(column) && (/^(blocks?|blk)$/i.test(column.column) || isBalanced(column))),
    'it names the blocks of the design',
  )
}
