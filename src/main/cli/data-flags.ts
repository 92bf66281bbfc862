import { type Command, Option } from 'commander'
import { acceptProposal, proposalTexts, proposeRoles } from '#shared/data/roles/proposal.ts'
import { type Role, type Roles, withRole } from '#shared/data/roles/roles.ts'
import {
  type ColumnSettings,
  type DataSettings,
  reductionSchema,
  type RowFilter,
  withColumn,
} from '#shared/data/columns/settings.ts'
import { parseNumeral } from '#shared/data/source/numerals.ts'
import type { Column, Source } from '#shared/data/source/source.ts'
import { numberIn, typedNumber } from '#shared/data/source/typed.ts'
import { InputError } from '#shared/errors.ts'
import { type Knowledge, outcomesOf } from '#shared/knowledge/knowledge.ts'
import { resolveKnowledge } from '#shared/knowledge/names.ts'
import { listed } from '#shared/text.ts'
import { addEquationFlags, applyEquationFlags, type EquationFlags } from './equation-flags.ts'
import { commaList, numberWithin, repeated } from './flags.ts'
import { SettingsDraft } from './settings-draft.ts'

/** Flags that take a list of columns. */
const LISTS = {
  columns: 'use only these columns, with the outcomes',
  set: 'columns that you set: they have no causes',
  derived: 'columns computed from or after the outcome, which are left out',
  ignore: 'columns to leave out',
  use: 'columns to bring back that were set aside',
  category: 'treat these columns of numbers as categories',
}

/** Flags that may be given several times, each with its value's form. */
const PAIRS = {
  rename: ['column=name', 'give a column another name'],
  ordered: ['column=low,high', 'give the order of a category’s levels'],
  level: ['column=level', 'read a category as 1 at this level and 0 elsewhere'],
  missingCode: ['column=code', 'read a code such as -99 as missing'],
  compute: ['name=formula', 'add a computed column, such as speed=tokens/seconds'],
  where: ['test', 'keep the rows where column=a,b or column>=3 (also <=, >, <)'],
  reduce: ['column=how', 'with --per-run: last (the default), mean, least or greatest'],
  failed: ['column', 'add the outcome "failed", which is 1 where this column has no value'],
}

export type DataFlags = {
  [Flag in keyof typeof LISTS | keyof typeof PAIRS | 'dropRows']?: string[]
} & EquationFlags & {
    acceptRoles?: boolean
    /** The reader's flag, which also keeps numbers from being taken for codes. */
    number?: string[]
    tidy?: boolean
    perRun?: string
    cluster?: string | false
    missing?: DataSettings['missing']
  }

export function addDataFlags(command: Command): Command {
  const options = [
    ...Object.entries(LISTS).map(([flag, help]) => new Option(`--${flag} <a,b>`, help).argParser(commaList)),
    new Option('--accept-roles', 'accept the roles that Sewall proposes'),
    ...Object.entries(PAIRS).map(([flag, [form, help]]) =>
      new Option(
        `--${flag.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} <${form}>`,
        help,
      ).argParser(repeated),
    ),
    new Option('--drop-rows <3,17>', 'leave out these rows, counted from 1').argParser(commaList),
    new Option('--no-tidy', 'take rows and columns as laid out: gather no indicators, and know no tool'),
    new Option('--per-run <column>', 'reduce the rows that share this run id to one'),
    new Option('--cluster <column>', 'the unit of evidence, such as machine, subject or school'),
    new Option('--no-cluster', 'count every row, even where replicates agree'),
    new Option('--missing <method>', 'use every value, or complete rows only').choices(['fiml', 'listwise']),
  ]
  for (const option of options) command.addOption(option.helpGroup('Data:'))
  return addEquationFlags(command)
}

/** The settings that the flags give, with the knowledge matched to the columns, and the proposed roles as a warning. */
export function applyDataFlags(
  flags: DataFlags,
  source: Source,
  stated: Knowledge,
): Roles & { proposal: string[] } {
  const draft = new SettingsDraft(source, flags.tidy ?? true)
  for (const text of flags.compute ?? []) draft.compute(text)
  for (const text of flags.rename ?? []) {
    const [column, rename] = draft.pair(text, '--rename')
    draft.change({ column, rename })
  }
  const failed = (flags.failed ?? []).map((name) => draft.fail(name))
  applyColumnFlags(flags, draft)
  const equations = applyEquationFlags(flags, draft)
  const { cluster, perRun, missing = 'fiml' } = flags
  let roles: Roles = {
    settings: {
      ...draft.settings,
      filters: filtersOf(flags, draft, source.rows),
      ...(perRun !== undefined && { runId: draft.column(perRun, '--per-run') }),
      unit:
        cluster === undefined
          ? 'auto'
          : cluster === false
            ? 'row'
            : { column: draft.column(cluster, '--cluster') },
      ...equations,
      missing,
    },
    knowledge: resolveKnowledge(
      [...stated, ...failed.map((variable) => ({ kind: 'outcome' as const, variable }))],
      draft.names(),
    ),
  }
  roles = applyRoleFlags(flags, draft, roles)
  if (source.kind === 'matrix') return { ...roles, proposal: [] }
  const proposal = proposeRoles(source, roles.settings, roles.knowledge)
  const idle =
    flags.linear && flags.family
      ? ['--linear gives every variable normal errors, so --family changes nothing.']
      : []
  const texts = proposalTexts(proposal, flags.acceptRoles === true)
  return { ...(flags.acceptRoles ? acceptProposal(roles, proposal) : roles), proposal: [...texts, ...idle] }
}

function applyColumnFlags(flags: DataFlags, draft: SettingsDraft): void {
  for (const name of flags.number ?? [])
    draft.change({ column: draft.column(name, '--number'), kind: 'number' })
  for (const name of flags.category ?? [])
    draft.change({ column: draft.column(name, '--category'), kind: 'category' })
  for (const [column, order] of (flags.ordered ?? []).map((text) => draft.pair(text, '--ordered')))
    draft.change({ column, kind: 'ordered', levels: commaList(order) })
  for (const [column, level] of (flags.level ?? []).map((text) => draft.pair(text, '--level')))
    draft.change({ column, level })
  const codes = (flags.missingCode ?? []).map((text) => draft.pair(text, '--missing-code'))
  // A code that is written as a number must be one that can be read.
  for (const [column, code] of codes)
    if (draft.read(column)?.type === 'number' && parseNumeral(code))
      numberWithin('--missing-code', column, code, draft.unit(column))
  for (const [column] of codes)
    draft.change({ column, missingCodes: codes.flatMap(([other, code]) => (other === column ? code : [])) })
  for (const [column, how] of (flags.reduce ?? []).map((text) => draft.pair(text, '--reduce'))) {
    const reduction = reductionSchema.safeParse(how).data
    if (!reduction)
      throw new InputError(`--reduce takes ${listed(reductionSchema.options, 'or')}, not "${how}".`)
    if (flags.perRun === undefined) throw new InputError('--reduce needs --per-run to name the run id.')
    draft.change({ column, reduction })
  }
}

/** Commas part the levels, unless the whole is one of the column's numbers and the parts are not, as 0,5 may be. */
function levelsIn(text: string, column: Column | undefined): string[] {
  if (column?.type !== 'number') return commaList(text)
  const { name, unit, values } = column
  const occurs = (item: string): boolean => values.indexOf(numberIn(item, unit)) >= 0
  const parts = text.includes(';') ? text.split(';') : commaList(text)
  if (parts.length > 1 && occurs(text) && parts.every(occurs))
    throw new InputError(
      `--where may mean one value of ${name} by "${text}", or two. Write ${text.replace(',', '.')} or '${text.replace(',', ', ')}'.`,
    )
  return (occurs(text) ? [text] : parts).map((item) => String(numberWithin('--where', name, item, unit)))
}

function filtersOf(flags: DataFlags, draft: SettingsDraft, rows: number): RowFilter[] {
  const filters = (flags.where ?? []).map((text): RowFilter => {
    const [column, sign, value] = draft.split(text, '--where', /[<>=]=?/g)
    if (sign.startsWith('=')) return { kind: 'levels', column, keep: levelsIn(value, draft.read(column)) }
    const bound = numberWithin('--where', column, value, draft.unit(column))
    // A strict bound is the next number along.
    const step = sign.endsWith('=') ? 0 : Math.max(Number.MIN_VALUE, Math.abs(bound) * Number.EPSILON)
    return {
      kind: 'range',
      column,
      ...(sign.startsWith('>') ? { min: bound + step } : { max: bound - step }),
    }
  })
  const drop = (flags.dropRows ?? []).map((text) => {
    const { value } = typedNumber(text, { whole: true, min: 1, max: rows })
    if (value !== undefined) return value - 1
    throw new InputError(`--drop-rows takes row numbers from 1 to ${rows}, not "${text}".`)
  })
  return drop.length > 0 ? [...filters, { kind: 'rows', drop }] : filters
}

function applyRoleFlags(flags: DataFlags, draft: SettingsDraft, given: Roles): Roles {
  const names = draft.names()
  const outcomes = outcomesOf(given.knowledge)
  let roles = given
  if (flags.columns) {
    const chosen = new Set(flags.columns.map((name) => draft.column(name, '--columns')))
    const computed = new Set(given.settings.computed.map(({ name }) => name))
    const own = new Map(given.settings.columns.map((settings) => [settings.column, settings]))
    const columns = draft.columns.map((column, index): ColumnSettings => {
      const implicit = computed.has(column) || outcomes.includes(names[index])
      return {
        column,
        ...own.get(column),
        use: chosen.has(column) ? 'used' : implicit ? undefined : 'ignored',
      }
    })
    roles = { ...roles, settings: { ...roles.settings, columns } }
  }
  for (const name of flags.use ?? [])
    roles = {
      ...roles,
      settings: withColumn(roles.settings, { column: draft.column(name, '--use'), use: 'used' }),
    }
  const lists: [keyof typeof LISTS, Role][] = [
    ['set', 'set'],
    ['derived', 'derived'],
    ['ignore', 'ignored'],
  ]
  for (const [flag, role] of lists)
    for (const column of (flags[flag] ?? []).map((name) => draft.column(name, `--${flag}`))) {
      const name = names[draft.columns.indexOf(column)]
      if (outcomes.includes(name))
        throw new InputError(`--${flag} names ${name}, which is an outcome. Give it one role.`)
      roles = withRole(roles, { column, name }, role)
    }
  return roles
}
