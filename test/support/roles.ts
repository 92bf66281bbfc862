import { frameOf } from '#shared/data/columns/frame.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { betterOf } from '#shared/data/roles/better.ts'
import { isBlock } from '#shared/data/roles/blocks.ts'
import { describeColumns } from '#shared/data/roles/describe.ts'
import type { Role } from '#shared/data/roles/roles.ts'
import type { Source, Table } from '#shared/data/source/source.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { settingsOf } from './tables.ts'

/** The columns by their proposed roles, with the categories in use, the blocks, and each outcome's better way. */
export function proposed(source: Source, knowledge: Knowledge = [], chosen?: Partial<DataSettings>) {
  const settings = settingsOf(chosen)
  const frame = frameOf(source as Table, settings)
  const columns = describeColumns(source, settings, knowledge)
  const having = (role: Role) => frame.columns.filter((_, at) => columns[at].guessedRole === role)
  const names = (some: readonly { name: string }[]) => some.map(({ name }) => name)
  return {
    tool: frame.tool?.name,
    rows: frame.rows,
    set: names(having('set')),
    outcomes: names(having('outcome')),
    measured: names(having('measured')),
    derived: names(having('derived')),
    ignored: names(having('ignored')),
    better: having('outcome').map((outcome) => betterOf(frame, outcome)),
    blocks: names(having('set').filter(isBlock)),
    categories: names(columns.filter(({ kind, used }) => used && kind === 'category')),
  }
}
