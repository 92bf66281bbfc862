import {
  type ColumnSettings,
  type DataSettings,
  type RowFilter,
  transformSchema,
} from './columns/settings.ts'

/** A word as a POSIX shell must be given it. */
export function shellWord(text: string): string {
  return /^[\w.,:=@%+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}

/** Names as one value of a flag, which commas separate. */
export function commaJoined(names: readonly string[]): string {
  return names.map((name) => name.replaceAll(',', '\\,')).join(',')
}

/** A flag that takes a list of columns, ready to paste. */
export function listFlag(flag: string, names: readonly string[]): string {
  return `--${flag} ${shellWord(commaJoined(names))}`
}

export function valueFlag(flag: string, value: string): string {
  return `--${flag} ${shellWord(value)}`
}

/** The flags that give these settings on the command line. */
export function settingsFlags(settings: DataSettings): string[] {
  const { columns, computed, filters, runId, unit, missing, curves } = settings
  const list = (flag: string, has: (column: ColumnSettings) => boolean): string[] => {
    const names = columns.filter(has).map(({ column }) => column)
    return names.length > 0 ? [listFlag(flag, names)] : []
  }
  const pairs = (
    flag: string,
    valuesOf: (column: ColumnSettings) => string[] | string | false | undefined,
  ): string[] =>
    columns.flatMap((own) =>
      [valuesOf(own) || []].flat().map((value) => valueFlag(flag, `${own.column}=${value}`)),
    )
  return [
    ...computed.map(({ name, formula }) => valueFlag('compute', `${name}=${formula}`)),
    ...pairs('rename', ({ rename }) => rename),
    ...list('use', ({ use }) => use === 'used'),
    ...list('ignore', ({ use }) => use === 'ignored'),
    ...list('derived', ({ use }) => use === 'derived'),
    ...list('category', ({ kind }) => kind === 'category'),
    ...transformSchema.options.flatMap((name) => list(name, ({ transform }) => transform === name)),
    ...pairs('ordered', ({ kind, levels = [] }) => kind === 'ordered' && [commaJoined(levels)]),
    ...pairs('level', ({ level }) => level),
    ...pairs('missing-code', ({ missingCodes }) => missingCodes),
    ...filters.flatMap(filterFlags),
    ...(runId === undefined
      ? []
      : [valueFlag('per-run', runId), ...pairs('reduce', ({ reduction }) => reduction)]),
    ...(unit === 'auto' ? [] : [unit === 'row' ? '--no-cluster' : valueFlag('cluster', unit.column)]),
    ...(missing === 'fiml' ? [] : [valueFlag('missing', missing)]),
    ...(curves ? [] : ['--no-curves']),
  ]
}

function filterFlags(filter: RowFilter): string[] {
  if (filter.kind === 'levels') return [valueFlag('where', `${filter.column}=${commaJoined(filter.keep)}`)]
  if (filter.kind === 'rows')
    return filter.drop.length > 0
      ? [
          listFlag(
            'drop-rows',
            filter.drop.map((row) => String(row + 1)),
          ),
        ]
      : []
  const { column, min, max } = filter
  const tests = [min !== undefined && `${column}>=${min}`, max !== undefined && `${column}<=${max}`]
  return tests.flatMap((test) => (test ? valueFlag('where', test) : []))
}
