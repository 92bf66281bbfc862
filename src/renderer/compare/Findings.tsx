import { Download } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { type Comparison, sharedText } from '#shared/analysis/compare/comparison.ts'
import { crossValidationText } from '#shared/analysis/compare/cross-validation.ts'
import { RELATION_LABELS } from '#shared/analysis/compare/relation.ts'
import { comparisonTable, exportedTable, outcomesIn, type TableRow } from '#shared/present/compare/table.ts'
import type { DataSummary } from '#shared/data/prepared.ts'
import { AFTER_SEARCH } from '#shared/present/glossary.ts'
import { needsRows } from '#shared/data/prepared.ts'
import { TABLE_FORMATS } from '#shared/present/formats/table.ts'
import { counted } from '#shared/text.ts'
import { keyOf, setHovered, useHovered } from '../diagram/items.ts'
import { saveFile } from '../export/saving.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { notifyFailure, setHighlight, useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Progress, Section } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { Menu } from '../ui/overlays.tsx'

/** Cross-validation starts by itself unless it would take more than a few seconds. */
function isSlow({ moments: { n, names }, incomplete, linear }: DataSummary): boolean {
  return (n + 100 * names.length) * names.length ** 2 * (incomplete || !linear ? 20 : 1) > 2e8
}

/** How the models stand to each other, and one table of all their figures. */
export function Findings({
  comparison,
  models,
}: {
  comparison: Comparison
  models: ShownModel[]
}): ReactElement {
  const coefficients = useStore((state) => state.view.coefficients)
  const { data } = models.find((_, at) => comparison.comparable[at]) ?? models[0]
  const request = useMemo(() => {
    const together = models.filter((_, at) => comparison.comparable[at])
    return data.hasRows && together.length > 0
      ? {
          models: together.map(({ dataRef, stated }) => ({ data: dataRef, model: stated })),
          outcomes: outcomesIn(together),
        }
      : undefined
  }, [comparison, data, models])
  const [asked, setAsked] = useState(false)
  const waits = !asked && request !== undefined && isSlow(data)
  const held = useTask('crossValidate', waits ? undefined : request)
  const sections = useMemo(
    () => comparisonTable(comparison, coefficients, held.value),
    [comparison, coefficients, held.value],
  )
  const tested = comparison.pairs.some(({ test }) => test) && models.some(({ ref }) => ref.kind !== 'drawn')
  const saving = Object.values(TABLE_FORMATS).map(({ label, extension, write }) => ({
    label: `${label}…`,
    run(): void {
      const table = exportedTable(comparison, comparisonTable(comparison, coefficients, held.value, Infinity))
      saveFile(`comparison.${extension}`, write(table)).catch(notifyFailure)
    },
  }))
  const pairs = comparison.pairs.map((pair, at) => (
    <details key={at} className="pairing" open={comparison.pairs.length === 1}>
      <summary>
        <span className="grow">{pair.between.join(' and ')}</span>
        <Badge tone={pair.kind === 'incomparable' ? 'warning' : 'accent'}>{RELATION_LABELS[pair.kind]}</Badge>
      </summary>
      <p>{pair.text}</p>
      <p className="muted">{sharedText(pair)}</p>
    </details>
  ))
  return (
    <div className="stack padded">
      <Section title="How they relate">
        {pairs}
        {tested && <p className="muted small">{AFTER_SEARCH}</p>}
      </Section>
      <table className="table comparison" aria-label="Fit, coefficients and effects">
        <thead>
          <tr>
            <td />
            {models.map(({ name }, at) => (
              <th key={at} scope="col" className="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        {sections.map(({ title, explanation, rows, more }) => (
          <tbody key={title}>
            <tr>
              <th scope="rowgroup" colSpan={models.length + 1}>
                {explanation ? <Explain text={explanation}>{title}</Explain> : title}
              </th>
            </tr>
            {rows.map((row, at) => (
              <Row key={at} row={row} />
            ))}
            {more > 0 && (
              <tr>
                <td colSpan={models.length + 1} className="muted">
                  and {counted(more, 'more row')}
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
      <div className="row">
        <Menu groups={[{ actions: saving }]}>
          <Button small icon={Download}>
            Save the table
          </Button>
        </Menu>
        {waits && (
          <Button small onPress={() => setAsked(true)}>
            Cross-validate
          </Button>
        )}
      </div>
      {held.pending && <Progress label="Cross-validating" />}
      <p className="muted small">
        {held.value
          ? crossValidationText(held.value)
          : data.hasRows
            ? held.error
            : needsRows('Cross-validation')}
      </p>
    </div>
  )
}

function Row({ row: { label, explanation, cells, arc, differs } }: { row: TableRow }): ReactElement {
  const hovered = useHovered(({ key }) => arc !== undefined && key === keyOf(arc))
  const point = (over: boolean): void => {
    setHighlight(over && arc ? [arc] : undefined)
    setHovered(over && arc ? keyOf(arc) : undefined)
  }
  return (
    <tr
      className={`${differs ? 'differs' : ''} ${hovered ? 'hovered' : ''}`}
      onPointerEnter={() => point(true)}
      onPointerLeave={() => point(false)}
    >
      <th scope="row">{explanation ? <Explain text={explanation}>{label}</Explain> : label}</th>
      {cells.map((cell, at) => (
        <td key={at} className="number">
          {cell}
        </td>
      ))}
    </tr>
  )
}
