import type { ReactElement } from 'react'
import type { Format, Preview, ReadOptions } from '#shared/data/columns/reading.ts'
import { typedCodes, typedNumber, typedNumbers } from '#shared/data/source/typed.ts'
import { NumberField, Select, TypedField } from '../ui/fields.tsx'
import { Checkbox } from '../ui/toggles.tsx'

export interface PreviewProps {
  preview: Preview
  options: ReadOptions
  onChange(change: ReadOptions): void
}

const FORMATS: Record<Format, string> = {
  delimited: 'Delimited text',
  json: 'JSON',
  jsonl: 'JSON Lines',
  pairs: 'key=value lines',
  workbook: 'Spreadsheet',
  parquet: 'Parquet',
  matrix: 'Published matrix',
}

const DELIMITERS = [
  { value: ',', label: 'Comma' },
  { value: ';', label: 'Semicolon' },
  { value: '\t', label: 'Tab' },
  { value: '|', label: 'Bar' },
  { value: ' ', label: 'Spaces' },
  { value: ':', label: 'Colon' },
]

const ENCODINGS = [
  { value: 'auto', label: 'Automatic' },
  ...[
    'UTF-8',
    'UTF-16LE',
    'Windows-1252',
    'Windows-1250',
    'Windows-1251',
    'Shift_JIS',
    'GBK',
    'EUC-KR',
    'Macintosh',
  ],
]

function formatsFor({ understood, sheets }: Preview): Format[] {
  if (sheets.length > 0 || understood.format === 'workbook') return ['workbook', 'matrix']
  return understood.format === 'parquet' ? ['parquet'] : ['delimited', 'json', 'jsonl', 'pairs', 'matrix']
}

/** Each guess, as a control that overrides it. */
export function ReadControls({ preview, options, onChange }: PreviewProps): ReactElement {
  const understood = {
    ...preview.understood,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
  }
  const { format, sheet, delimiter, decimal, headerLine, dataLine, quotes, keepTotals } = understood
  const isText = preview.sheets.length === 0 && format !== 'workbook' && format !== 'parquet'
  const isGrid = format === 'delimited' || format === 'workbook'
  const line = isText ? 'line' : 'row'
  const anew = { headerLine: undefined, dataLine: undefined, types: undefined }
  return (
    <div className="import-controls">
      <Select
        label="Format"
        value={format}
        choices={formatsFor(preview).map((value) => ({ value, label: FORMATS[value] }))}
        onChange={(value) => onChange({ format: value, ...anew })}
      />
      {preview.sheets.length > 0 && (
        <Select
          label="Sheet"
          value={sheet}
          choices={preview.sheets}
          onChange={(value) => onChange({ sheet: value, format: undefined, ...anew })}
        />
      )}
      {format === 'delimited' && (
        <Select
          label="Separator"
          value={delimiter}
          choices={
            !delimiter || DELIMITERS.some(({ value }) => value === delimiter)
              ? DELIMITERS
              : [...DELIMITERS, delimiter]
          }
          onChange={(value) => onChange({ delimiter: value, types: undefined })}
        />
      )}
      {format !== 'matrix' && (
        <Select
          label="Decimal mark"
          value={decimal}
          choices={[
            { value: 'point', label: 'Point: 0.5' },
            { value: 'comma', label: 'Comma: 0,5' },
          ]}
          onChange={(value) => onChange({ decimal: value })}
        />
      )}
      {isGrid && (
        <>
          <NumberField
            label={`Header ${line} (0: none)`}
            integer
            min={0}
            value={headerLine}
            onChange={(value) => onChange({ ...anew, headerLine: value })}
          />
          <NumberField
            label={`First ${line} of data`}
            integer
            min={1}
            value={dataLine}
            onChange={(value) => onChange({ dataLine: value })}
          />
        </>
      )}
      {format === 'matrix' ? (
        <>
          <TypedField<number | undefined>
            label="Sample size"
            live
            text=""
            placeholder={String(preview.understood.n ?? 'Required')}
            read={(text) =>
              text.trim() ? typedNumber(text, { whole: true, min: 1, max: 1e10 }) : { value: undefined }
            }
            onChange={(n) => onChange({ n })}
          />
          <div className="import-long">
            <TypedField
              label="Standard deviations (optional)"
              live
              text=""
              placeholder="1.2, 0.8, 15"
              read={typedNumbers}
              onChange={(sd) => onChange({ sd: sd.length > 0 ? sd : undefined })}
            />
          </div>
        </>
      ) : (
        <TypedField
          label="Also missing"
          live
          text=""
          placeholder={preview.understood.missingCodes?.join(', ') || '-99, skipped'}
          read={typedCodes}
          onChange={(missingCodes) => onChange({ missingCodes })}
        />
      )}
      {isText && (
        <Select
          label="Encoding"
          value={options.encoding ?? 'auto'}
          choices={ENCODINGS}
          onChange={(value) => onChange({ encoding: value === 'auto' ? undefined : value })}
        />
      )}
      {format === 'delimited' &&
        (quotes === false ||
          preview.problem?.includes('quote') ||
          preview.lines.some((text) => text.includes('"'))) && (
          <Checkbox
            label="Quotes enclose cells"
            value={quotes ?? true}
            onChange={(value) => onChange({ quotes: value })}
          />
        )}
      {(options.keepCodes || preview.notes.some((note) => note.includes('--keep-codes'))) && (
        <Checkbox
          label="Keep codes such as −99 as numbers"
          value={options.keepCodes ?? false}
          onChange={(value) => onChange({ keepCodes: value })}
        />
      )}
      {keepTotals !== undefined && (
        <Checkbox
          label="Keep the totals"
          value={keepTotals}
          onChange={(value) => onChange({ keepTotals: value })}
        />
      )}
    </div>
  )
}
