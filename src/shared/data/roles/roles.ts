import { active, type Knowledge } from '../../knowledge/knowledge.ts'
import { type DataSettings, withColumn } from '../columns/settings.ts'
import { outcomesOf } from '../../knowledge/knowledge.ts'
import { compileRules } from '../../knowledge/rules.ts'
import type { FrameColumn } from '../columns/frame.ts'

export type Role = 'set' | 'measured' | 'outcome' | 'derived' | 'ignored'

export const ROLE_LABELS: Record<Role, string> = {
  set: 'I set it',
  measured: 'Measured along the way',
  outcome: 'Outcome',
  derived: 'Computed from or after the outcome',
  ignored: 'Ignored',
}

/** Roles live in two places: set variables and outcomes are knowledge, and columns left out are settings. */
export interface Roles {
  settings: DataSettings
  knowledge: Knowledge
}

/** The role that knowledge gives a variable in use. */
export function statedRole(knowledge: Knowledge, name: string): Role {
  if (active(knowledge, 'outcome').some(({ variable }) => variable === name)) return 'outcome'
  return active(knowledge, 'exogenous').some(({ variable }) => variable === name) ? 'set' : 'measured'
}

/** Gives a column a role. Any but `derived` and `ignored` also brings back a column that was set aside. */
export function withRole(
  { settings, knowledge }: Roles,
  { column, name }: { column: string; name: string },
  role: Role,
): Roles {
  const kind = role === 'set' ? 'exogenous' : role === 'outcome' ? 'outcome' : undefined
  const isRole = (constraint: Knowledge[number]): boolean =>
    (constraint.kind === 'exogenous' || constraint.kind === 'outcome') && constraint.variable === name
  const stays = knowledge.filter(
    (constraint) => !isRole(constraint) || (constraint.kind === kind && !constraint.off),
  )
  return {
    settings: withColumn(settings, { column, use: role === 'derived' || role === 'ignored' ? role : 'used' }),
    knowledge: kind && !stays.some(isRole) ? [...stays, { kind, variable: name }] : stays,
  }
}

/** Those that the knowledge says were set, or leaves no possible cause. */
export function setVariables(columns: readonly FrameColumn[], knowledge: Knowledge): FrameColumn[] {
  const outcomes = new Set(outcomesOf(knowledge))
  if (knowledge.every(({ kind }) => kind === 'outcome')) return []
  const { exogenous } = compileRules(
    columns.map(({ name }) => name),
    knowledge,
  )
  return columns.filter(({ name }, index) => exogenous[index] && !outcomes.has(name))
}
