import { type ReactElement, type ReactNode, useState } from 'react'
import type { PreviewColumn } from '#shared/data/columns/reading.ts'
import { whole } from '#shared/text.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import type { PreviewProps } from './ReadControls.tsx'

/** More columns at once would stall the window. */
const COLUMNS_AT_ONCE = 40

function gapsText({ missing, unreadable }: PreviewColumn): string {
  const gaps = [
    missing > unreadable && `${whole(missing - unreadable)} missing`,
    unreadable > 0 && `${whole(unreadable)} unreadable`,
  ]
  return gaps.filter(Boolean).join(', ')
}

function Lines({ lines }: { lines: string[] }): ReactElement {
  return (
    <ol className="import-preview import-lines" tabIndex={0} aria-label="The first lines of the file">
      {lines.map((line, at) => (
        <li key={at}>{line}</li>
      ))}
    </ol>
  )
}

/** The first rows as they were understood, or the file's own lines where they were not. */
export function PreviewTable({ preview, options, onChange }: PreviewProps): ReactNode {
  const [count, setCount] = useState(COLUMNS_AT_ONCE)
  if (preview.problem) return preview.lines.length > 0 && <Lines lines={preview.lines} />
  const columns = preview.columns.slice(0, count)
  const isMatrix = preview.understood.format === 'matrix'
  const retype = (column: string, type: PreviewColumn['type']): void =>
    onChange({
      types: [...(options.types ?? []).filter((other) => other.column !== column), { column, type }],
    })
  return (
    <div className="import-preview" tabIndex={0} role="region" aria-label="Preview">
      <table>
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column.name} scope="col" className={column.type}>
                <div className="clip" title={column.name}>
                  {column.name}
                </div>
                {!isMatrix && (
                  <Select
                    label={`Type of ${column.name}`}
                    hideLabel
                    value={column.type}
                    choices={[
                      { value: 'number', label: column.unit ? `Number, ${column.unit}` : 'Number' },
                      { value: 'text', label: 'Text' },
                    ]}
                    onChange={(type) => retype(column.name, type)}
                  />
                )}
                <div className="muted small">{gapsText(column)}</div>
              </th>
            ))}
            {preview.columns.length > count && (
              <td>
                <Button small onPress={() => setCount(count + COLUMNS_AT_ONCE)}>
                  {whole(preview.columns.length - count)} more columns
                </Button>
              </td>
            )}
          </tr>
        </thead>
        <tbody>
          {preview.rows.map((cells, row) => (
            <tr key={row}>
              <th scope="row" className="clip">
                {isMatrix ? preview.columns[row].name : row + 1}
              </th>
              {columns.map(({ name, type }, at) => (
                <td
                  key={name}
                  className={`clip ${type} ${type === 'number' && Number.isNaN(Number(cells[at])) ? 'unreadable' : ''}`}
                >
                  {cells[at].slice(0, 200)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
