import { variableNames } from '#shared/data/columns/frame.ts'
import {
  type ColumnSettings,
  type DataSettings,
  defaultSettings,
  withColumn,
} from '#shared/data/columns/settings.ts'
import { tidy } from '#shared/data/columns/tidy.ts'
import { withFailed } from '#shared/data/design/gaps.ts'
import type { Column, Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { resolveName } from '#shared/knowledge/names.ts'

/** Settings in the making, and the columns that they know of. */
export class SettingsDraft {
  settings: DataSettings
  readonly columns: string[]
  readonly #read: Column[]

  constructor(source: Source, tidied: boolean) {
    this.settings = { ...defaultSettings(), tidy: tidied }
    this.#read = source.kind === 'matrix' ? [] : tidy(source, tidied).columns
    this.columns = source.kind === 'matrix' ? [...source.names] : this.#read.map(({ name }) => name)
  }

  /** A column as it was read or gathered. */
  read(column: string): Column | undefined {
    return this.#read.find(({ name }) => name === column)
  }

  unit(column: string): string | undefined {
    const read = this.read(column)
    return read?.type === 'number' ? read.unit : undefined
  }

  names(): string[] {
    return variableNames(this.columns, this.settings)
  }

  /** A flag may call a renamed column by either name. */
  column(name: string, flag: string): string {
    const names = this.names()
    if (this.columns.includes(name) && !names.includes(name)) return name
    return this.columns[names.indexOf(resolveName(name, names, `${flag} names`))]
  }

  /** Splits "column=value" after the longest name that it starts with, since a name may hold the sign too. */
  split(text: string, flag: string, sign: RegExp): [column: string, sign: string, value: string] {
    const known = new Set([...this.columns, ...this.names()])
    const signs = [...text.matchAll(sign)]
    const found = signs.findLast(({ index }) => known.has(text.slice(0, index).trim())) ?? signs.at(0)
    if (!found) throw new InputError(`${flag} takes a column, "=" and a value, not "${text}".`)
    const value = text.slice(found.index + found[0].length).trim()
    return [this.column(text.slice(0, found.index).trim(), flag), found[0], value]
  }

  pair(text: string, flag: string): [column: string, value: string] {
    const [column, , value] = this.split(text, flag, /=/g)
    return [column, value]
  }

  change(change: ColumnSettings): void {
    this.settings = withColumn(this.settings, change)
  }

  compute(text: string): void {
    const [, name, formula] = /^\s*([^=]*[^=\s])\s*=(?!=)(.+)$/s.exec(text) ?? []
    if (!name) throw new InputError(`--compute takes a name, "=" and a formula, not "${text}".`)
    this.settings = {
      ...this.settings,
      computed: [...this.settings.computed, { name, formula: formula.trim() }],
    }
    this.columns.push(name)
  }

  fail(column: string): string {
    const { settings, name } = withFailed(this.settings, this.column(column, '--failed'), this.names())
    this.settings = settings
    this.columns.push(name)
    return name
  }
}
