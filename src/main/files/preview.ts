import { cellAt, missingIn } from '#shared/data/source/cells.ts'
import type { Preview, PreviewColumn, Reading, ReadOptions } from '#shared/data/columns/reading.ts'
import type { Source } from '#shared/data/source/source.ts'
import type { ReadJob } from './job.ts'

const SHOWN_ROWS = 30

function contentsOf(source: Source): Pick<Preview, 'columns' | 'rows'> {
  if (source.kind === 'matrix') {
    const { names, covariance } = source
    return {
      columns: names.map((name) => ({ name, type: 'number', missing: 0, unreadable: 0 })),
      rows: names
        .slice(0, SHOWN_ROWS)
        .map((_, row) =>
          names.map((_, at) => (at > row ? '' : String(+covariance[row * names.length + at].toPrecision(6)))),
        ),
    }
  }
  return {
    columns: source.columns.map((column): PreviewColumn => ({
      name: column.name,
      type: column.type,
      unit: column.type === 'number' ? column.unit : undefined,
      missing: missingIn(column),
      unreadable: column.type === 'number' ? column.unreadable.length : 0,
    })),
    rows: Array.from({ length: Math.min(source.rows, SHOWN_ROWS) }, (_, row) =>
      source.columns.map((column) => cellAt(column, row)),
    ),
  }
}

/** Without a reading, it shows how far the guesses had come. */
export function previewOf(options: ReadOptions, jobs: ReadJob[], reading?: Reading): Preview {
  const { understood = {}, sheets = [], lines = [] } = jobs.at(0) ?? {}
  const chosen = Object.entries(options).filter(([, value]) => value !== undefined)
  return {
    understood: { ...understood, ...Object.fromEntries(chosen) },
    sheets,
    lines,
    ...(reading ? contentsOf(reading.source) : { columns: [], rows: [] }),
    total: jobs.some(({ partial }) => partial) ? undefined : reading?.source.rows,
    notes: reading?.notes ?? [],
  }
}
