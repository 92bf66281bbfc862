import { InputError } from '../errors.ts'
import { variablesOf } from '../knowledge/edit.ts'
import { type Constraint, type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { byName, counted, listed } from '../text.ts'
import { assemble, responsesOf, setVariables } from './assemble.ts'
import { categoryQuestion, categoryRefusals, refuse } from './roles/categories.ts'
import { findCombinations } from './columns/combinations.ts'
import { definitionsOf } from './roles/definitions.ts'
import { missingNotices, unitColumn, unitsOf } from './evidence.ts'
import { listFlag } from './flag.ts'
import { type Frame, type FrameColumn, frameOf } from './columns/frame.ts'
import { failureNotices } from './design/gaps.ts'
import { designedColumns } from './roles/guess.ts'
import { numbersReplicates } from './roles/identifiers.ts'
import { memo } from '../memo.ts'
import type { Notice, Prepared } from './prepared.ts'
import { publishedSummary } from './published.ts'
import { hasMissing } from './columns/rows.ts'
import { MOST_FOR_CURVES, MOST_FOR_PRODUCTS, screenTerms } from './screening.ts'
import { LEAST_ROWS, type Selection, selectColumns } from './roles/selection.ts'
import { type DataSettings, withColumn } from './columns/settings.ts'
import type { Source } from './source/source.ts'
import { baseTerms, type TermColumn, withValues } from '../equations/term-columns.ts'

export { prepareFor } from './prepare-model.ts'

/** More columns than this that are set aside for one kind of reason share a notice. */
const MOST_SEPARATE = 3

/** A source under its settings and knowledge, ready to search. Results share their arrays: never change them. */
export function prepare(source: Source, settings: DataSettings, knowledge: Knowledge): Prepared {
  if (source.kind === 'matrix') return { summary: publishedSummary(source, settings) }
  const all = frameOf(source, settings)
  const selection = selectColumns(all, settings, knowledge)
  const { frame, used } = selection
  refuseUnusable(selection, source.rows, knowledge)
  refuse(categoryRefusals(used, settings, knowledge))

  const set = setVariables(used, knowledge)
  const outcomes = new Set(outcomesOf(knowledge))
  const responses = responsesOf(used, set).sort(
    (one, other) =>
      Number(outcomes.has(other.name)) - Number(outcomes.has(one.name)) || byName(one.name, other.name),
  )
  const base = used.flatMap(baseTerms)
  refuseClashes(base)
  const higher = settings.curves ? higherTerms(frame, base, set, responses, outcomes, settings) : []
  const { summary, rows } = assemble(frame, used, [...base, ...higher], set, settings)

  const categories = used.filter((column) => column.kind === 'category' && !set.includes(column))
  const categorical = categories.map(({ name }): Constraint => ({
    kind: 'exogenous',
    variable: name,
    note: 'A category can only be a cause.',
  }))
  const uncaused = new Set([...set, ...categories].map(({ name }) => name))
  const definitions = definitionsOf(used, frame.columns, uncaused, [...knowledge, ...categorical])
  const gapped = responses.filter(({ values }) => hasMissing(values))
  const notices = [
    ...asideNotices(selection, settings, knowledge),
    ...categories.map((category) => categoryQuestion(category, settings)),
    ...definitions.notices,
    ...missingNotices(all, frame, used, settings),
    ...runFailures(all, frame === all ? gapped : responses, set, settings),
    ...summary.notices,
    ...limitNotices(settings.curves ? set.length : 0),
  ]
  return { summary: { ...summary, implied: [...categorical, ...definitions.implied], notices }, rows }
}

function refuseUnusable({ frame, used, aside }: Selection, rowsRead: number, knowledge: Knowledge): void {
  if (frame.rows < LEAST_ROWS) {
    const cure =
      frame.rows < rowsRead ? 'Loosen the filters, or keep rows with missing values.' : 'Add more runs.'
    throw new InputError(
      `There ${frame.rows === 1 ? 'is' : 'are'} ${counted(frame.rows, 'row')} to analyse, and at least ${LEAST_ROWS} are needed. ${cure}`,
    )
  }
  for (const { by, reason } of aside.values()) if (by === 'problem') throw new InputError(reason)
  for (const outcome of outcomesOf(knowledge)) {
    const exclusion = aside.get(outcome)
    if (exclusion?.by === 'fact')
      throw new InputError(`${outcome} cannot be the outcome: ${exclusion.reason}. Pick another.`)
  }
  if (used.length > 0) return
  const reasons = [...aside].slice(0, 5).map(([name, { reason }]) => `${name}: ${reason}`)
  throw new InputError(`No column is left to analyse (${reasons.join('; ')}).`)
}

function refuseClashes(terms: readonly TermColumn[]): void {
  const seen = new Set<string>()
  for (const { name } of terms.map(({ term }) => term)) {
    if (seen.has(name))
      throw new InputError(`"${name}" names both a column and a category's level. Rename the column.`)
    seen.add(name)
  }
}

const screened = memo<Frame, TermColumn[]>(4)

function higherTerms(
  frame: Frame,
  base: readonly TermColumn[],
  set: readonly FrameColumn[],
  responses: readonly FrameColumn[],
  outcomes: ReadonlySet<string>,
  settings: DataSettings,
): TermColumn[] {
  const names = (columns: readonly FrameColumn[]): string[] => columns.map(({ name }) => name)
  const key = [names(set), names(responses), [...outcomes], base.map(({ term }) => term.name), settings.unit]
  return screened(frame, key, () => {
    const unit = unitColumn(frame, settings)
    const factors = set.filter((column) => !numbersReplicates(column))
    const found = screenTerms(factors, responses, unit && unitsOf(unit)).map((term) => withValues(term, set))
    if (found.length === 0) return []
    // A column may already be the very term, as steps = epochs × batches is; it then stands in for it.
    const dropped = new Set(
      frame.columns.map(({ name }) => name).filter((name) => found.some(({ term }) => term.name === name)),
    )
    const distinct = found.filter(({ term }) => !dropped.has(term.name))
    // An outcome causes nothing, so it stands in for nothing: a simulator's exact formula keeps its terms.
    const causes = base.filter(({ term }) => !outcomes.has(term.name))
    for (const { term } of findCombinations(frame, [...causes, ...distinct])) dropped.add(term.term.name)
    return distinct.filter(({ term }) => ![term.name, ...term.needs].some((name) => dropped.has(name)))
  })
}

const failures = memo<Frame, Notice[]>(4)

/** Looks at every row, since deletion would hide just the runs that failed. */
function runFailures(
  all: Frame,
  results: readonly FrameColumn[],
  set: readonly FrameColumn[],
  settings: DataSettings,
): Notice[] {
  if (results.length === 0) return []
  const [resultNames, setNames] = [results, set].map((columns) => columns.map(({ name }) => name))
  const inAll = (names: string[]): FrameColumn[] =>
    names.map((name) => all.columns.find((column) => column.name === name)!)
  return failures(all, [resultNames, setNames, settings], () => {
    const explaining = set.length > 0 ? inAll(setNames) : [...designedColumns(all).keys()]
    const taken = all.columns.flatMap(({ column, name }) => [column, name])
    const gapped = inAll(resultNames).filter((column) => !explaining.includes(column))
    return failureNotices(gapped, explaining, settings, taken)
  })
}

function asideNotices({ frame, aside }: Selection, settings: DataSettings, knowledge: Knowledge): Notice[] {
  const named = new Set(knowledge.filter(({ off }) => !off).flatMap(variablesOf))
  const notices = frame.columns.flatMap(({ name, column }): (Notice & { name: string })[] => {
    const exclusion = aside.get(name)
    if (!exclusion || (exclusion.by === 'user' && !named.has(name))) return []
    const { reason, by, notice } = exclusion
    const offer = {
      label: `Use ${name}`,
      flags: listFlag('use', [column]),
      settings: withColumn(settings, { column, use: 'used' }),
    }
    const { topic, text, offers } = notice ?? {
      topic: 'set-aside',
      text: `${name} is set aside: ${reason}.`,
      offers: by === 'guess' ? [offer] : [],
    }
    return [
      {
        name,
        topic,
        offers,
        text: named.has(name) ? `${text} What the knowledge says of it is not used.` : text,
      },
    ]
  })
  const dependents = notices.filter(({ topic, name }) => topic === 'dependent' && !named.has(name))
  const separate = notices.filter(
    (notice) => dependents.length <= MOST_SEPARATE || !dependents.includes(notice),
  )
  const merged = {
    topic: 'dependent',
    text: `${dependents.length} columns are set aside as exact combinations of others: ${listed(dependents.map(({ name }) => name))}.`,
    offers: [],
  }
  return [
    ...separate.map(({ topic, text, offers }) => ({ topic, text, offers })),
    ...(dependents.length > MOST_SEPARATE ? [merged] : []),
  ]
}

function limitNotices(set: number): Notice[] {
  if (set <= MOST_FOR_PRODUCTS) return []
  const text =
    set > MOST_FOR_CURVES
      ? `With more than ${MOST_FOR_CURVES} set variables, curves and interactions are not screened.`
      : `With more than ${MOST_FOR_PRODUCTS} set variables, interactions are not screened.`
  return [{ topic: 'limits', text, offers: [] }]
}
