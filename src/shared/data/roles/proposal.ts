import type { Knowledge } from '../../knowledge/knowledge.ts'
import { configurationsOf } from '../design/configurations.ts'
import { guessRoles } from './describe.ts'
import { listFlag, valueFlag } from '../flag.ts'
import { frameOf } from '../columns/frame.ts'
import type { Guess } from './guess.ts'
import { ROLE_LABELS, type Roles, withRole, setVariables } from './roles.ts'
import { selectColumns } from './selection.ts'
import type { DataSettings } from '../columns/settings.ts'
import type { Table } from '../source/source.ts'

const MOST_SHOWN = 12

export interface Proposal {
  guesses: (Guess & { column: string; name: string })[]
  /** That the rows repeat configurations of the proposed set variables, if they do. */
  repeats?: string
}

/** Roles for the columns that have none. Choosing a column for use says nothing of its role. */
export function proposeRoles(table: Table, settings: DataSettings, knowledge: Knowledge): Proposal {
  const selection = selectColumns(frameOf(table, settings), settings, knowledge)
  const guessed = guessRoles(selection, knowledge)
  const guesses = selection.used.flatMap(({ column, name }) =>
    guessed.has(name) ? { column, name, ...guessed.get(name)! } : [],
  )
  const proposed = selection.used.filter(({ name }) => guessed.get(name)?.role === 'set')
  if (proposed.length === 0) return { guesses }
  const set = [...setVariables(selection.used, knowledge), ...proposed]
  const measured = selection.used.filter((column) => !set.includes(column))
  return { guesses, repeats: configurationsOf(set, measured)?.text }
}

export function acceptProposal(roles: Roles, { guesses }: Proposal): Roles {
  return guesses.reduce((accepted, guess) => withRole(accepted, guess, guess.role), roles)
}

/** For the command line. A guess at the outcome alone is not worth a warning. */
export function proposalText({ guesses, repeats }: Proposal, accepted: boolean): string | undefined {
  if (guesses.every(({ role }) => role === 'outcome') && !(accepted && guesses.length > 0)) return undefined
  const lines = guesses
    .slice(0, MOST_SHOWN)
    .map(({ name, role, why }) => `  ${name}: “${ROLE_LABELS[role]}”, since ${why}`)
  if (guesses.length > MOST_SHOWN) lines.push(`  and ${guesses.length - MOST_SHOWN} more`)
  if (accepted) return ['Accepted these roles:', ...lines].join('\n')
  const named = (wanted: Guess['role']): string[] =>
    guesses.flatMap(({ role, name }) => (role === wanted ? name : []))
  const flags = [
    ...(['set', 'derived'] as const).flatMap((role) =>
      named(role).length > 0 ? listFlag(role, named(role)) : [],
    ),
    ...named('outcome').map((name) => valueFlag('outcome', name)),
  ]
  return [
    'Proposed roles, not applied:',
    ...lines,
    ...(repeats ? [`${repeats}. Sewall allows for that once they are marked as set.`] : []),
    `To accept them, add --accept-roles, or edit these: ${flags.join(' ')}`,
  ].join('\n')
}
