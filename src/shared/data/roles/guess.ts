/** Roles for the columns that have none. */
import { active, type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import type { FrameColumn } from '../columns/frame.ts'
import { designOf } from './design.ts'
import { guessOutcomes, isLogarithmOf, nearCopy } from './results.ts'
import { type Role, setVariables, statedRole } from './roles.ts'
import type { Selection } from './selection.ts'

export interface Guess {
  role: Role
  /** A clause: "its name starts with config". */
  why: string
}

/** Among more columns, none is compared with every other. */
const MOST_COMPARED = 60

/** By variable name. Columns that are `decided` get none, and nor do those set aside, but for an exact combination or a conditional setting. */
export function guessRoles(
  { all, used, aside }: Selection,
  knowledge: Knowledge,
  decided: ReadonlySet<string> = new Set(),
): Map<string, Guess> {
  const tieredFrom = (first: number): Set<string> =>
    new Set(
      active(knowledge, 'tiers').flatMap(({ tiers }) =>
        tiers.slice(first).flatMap(({ variables }) => variables),
      ),
    )
  // A later tier says that a variable may have causes. The first says nothing against its being set.
  const [tiered, later] = [tieredFrom(0), tieredFrom(1)]
  const stated = setVariables(used, knowledge)
  const isOpen = ({ column, name }: FrameColumn): boolean =>
    !decided.has(column) &&
    statedRole(knowledge, name) === 'measured' &&
    !stated.some((set) => set.name === name)
  // Which of several dependent columns goes depends on the roles.
  const asideAs = (topic: string): FrameColumn[] =>
    all.columns.filter(({ name }) => aside.get(name)?.notice?.topic === topic)
  const dependent = asideAs('dependent')
  // A setting that exists only under another is in no diagram, but is part of a configuration.
  const open = [...used, ...dependent, ...asideAs('conditional')].filter(isOpen)

  const guesses = new Map<string, Guess>()
  const { settings, redundant } = designOf(all)
  for (const { name } of open.filter((column) => !later.has(column.name))) {
    if (settings.has(name)) guesses.set(name, { role: 'set', why: settings.get(name)! })
    if (redundant.has(name) && !tiered.has(name))
      guesses.set(name, { role: 'ignored', why: redundant.get(name)! })
  }

  const measured = used.filter(
    (column) => isOpen(column) && !settings.has(column.name) && !redundant.has(column.name),
  )
  let outcomes = used.filter(({ name }) => outcomesOf(knowledge).includes(name))
  if (outcomes.length === 0) {
    const set = used.filter((column) => stated.includes(column) || settings.has(column.name))
    const results = dependent.filter((column) => isOpen(column) && column.part === 'result')
    const { columns = [], why = '' } = guessOutcomes([...measured, ...results], set, all) ?? {}
    outcomes = columns
    for (const { name } of outcomes) guesses.set(name, { role: 'outcome', why })
  }

  // An outcome that is computed from one column has that column's copies.
  const originals = outcomes.flatMap(({ sources = [] }) =>
    sources.length === 1 ? used.filter(({ column }) => column === sources[0]) : [],
  )
  const others = used.length > MOST_COMPARED ? [] : used.filter((column) => !outcomes.includes(column))
  for (const column of measured.filter(({ name }) => !guesses.has(name) && !tiered.has(name))) {
    const why = [...outcomes, ...originals.filter((original) => original !== column)]
      .map((outcome) => nearCopy(column, outcome))
      .find(Boolean)
    const original = why || column.sources ? undefined : others.find((other) => isLogarithmOf(column, other))
    if (why) guesses.set(column.name, { role: 'derived', why })
    else if (original)
      guesses.set(column.name, {
        role: 'ignored',
        why: `it is the logarithm of ${original.name}, up to scale`,
      })
  }
  return guesses
}
