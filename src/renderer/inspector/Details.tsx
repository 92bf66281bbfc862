import { Table2 } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { needsRows } from '#shared/data/prepared.ts'
import type { FitOptions } from '#shared/fit/result.ts'
import { cellText } from '#shared/present/formats/table.ts'
import { GLOSSARY } from '#shared/present/glossary.ts'
import { coefficientsTable } from '#shared/present/tables/coefficients.ts'
import { equationsTable, explainedTable } from '#shared/present/tables/equations.ts'
import { fitTable, inOneRow } from '#shared/present/tables/fit.ts'
import { robustRmsea } from '#shared/present/verdict.ts'
import { fixed, whole } from '#shared/text.ts'
import { setView, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { Stat } from '../ui/Explain.tsx'
import { Select } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { Switch } from '../ui/toggles.tsx'
import { Figure } from './parts.tsx'
import type { Inspected } from './subject.ts'
import { BRIEF_COLUMNS, TableOf } from './TableOf.tsx'

/** Every shown model is refitted with these, and later searches keep them. */
function setFitOptions(change: Partial<FitOptions>): void {
  const { options } = useStore.getState().view
  setView({ options: { ...options, fit: { ...options.fit, ...change } } })
}

/** The panel lists this many coefficients; the dialog has them all. */
const IN_PANEL = 30

/** The figures that a paper would report, and the choice of estimator. */
export function Details({ model }: Inspected): ReactElement {
  const [open, setOpen] = useState(false)
  const coefficients = useMemo(() => coefficientsTable(model), [model])
  const rows = coefficients.rows.length
  return (
    <>
      <Section title="Fit">
        <Indices model={model} />
      </Section>
      <Section
        title="Coefficients"
        actions={
          <Button small variant="quiet" icon={Table2} onPress={() => setOpen(true)}>
            Full table…
          </Button>
        }
      >
        {rows === 0 ? (
          <p className="muted">The model has no arcs.</p>
        ) : (
          <TableOf table={coefficients} columns={BRIEF_COLUMNS} limit={IN_PANEL} />
        )}
        {rows > IN_PANEL && <p className="muted small">The full table has {whole(rows - IN_PANEL)} more.</p>}
      </Section>
      <Method model={model} />
      {open && (
        <Dialog
          wide
          title="Estimates"
          footer={<Button onPress={() => setOpen(false)}>Close</Button>}
          onClose={() => setOpen(false)}
        >
          <div className="scroll stack">
            {[
              coefficients,
              ...(model.data.linear ? [] : [equationsTable(model)]),
              explainedTable(model, true),
            ].map(
              (table) =>
                table.rows.length > 0 && (
                  <Section key={table.title} title={table.title}>
                    <TableOf table={table} />
                  </Section>
                ),
            )}
          </div>
        </Dialog>
      )}
    </>
  )
}

function Indices({ model }: Inspected): ReactElement {
  const { header, explanations, rows, notes } = inOneRow(fitTable(model))
  const { indices, method } = model.fit
  return (
    <>
      <dl className="stats thirds">
        {header.map((label, at) => (
          <Stat key={label} label={label} text={explanations[at]!}>
            {cellText(rows[0][at])}
          </Stat>
        ))}
        <Figure name="score" label="Score">
          {fixed(model.score, 1)}
        </Figure>
        {method.scaling !== undefined && (
          <Figure name="robustRmsea" label="Robust RMSEA">
            {fixed(robustRmsea(indices.rmsea, method.scaling), 3)}
          </Figure>
        )}
        {method.clusters !== undefined && (
          <Figure name="units" label="Units">
            {whole(method.clusters)}
          </Figure>
        )}
      </dl>
      {notes.length > 0 && <p className="muted small">{notes.join(' ')}</p>}
    </>
  )
}

function Method({ model: { fit, fitOptions, data } }: Inspected): ReactElement {
  const why = !data.hasRows
    ? needsRows('Working out robust errors')
    : fit.method.estimator === 'cohen1993'
      ? 'The 1993 rule has no standard errors or χ². The bootstrap, under Effects, gives intervals.'
      : data.clusters !== undefined
        ? 'Errors are already robust, since the rows come in units.'
        : undefined
  return (
    <Section title="Method">
      <Select
        label="Estimator"
        value={fitOptions.estimator}
        choices={[
          { value: 'ml', label: 'Maximum likelihood' },
          { value: 'cohen1993', label: 'Cohen et al. (1993)' },
        ]}
        onChange={(estimator) => setFitOptions({ estimator })}
      />
      <p className="muted small">
        {fit.method.estimator === fitOptions.estimator ? GLOSSARY.estimator : fit.warnings.join(' ')}
      </p>
      <Switch
        label="Robust standard errors"
        disabled={why !== undefined}
        value={why === undefined ? fitOptions.robust : fit.method.errors === 'clustered'}
        onChange={(robust) => setFitOptions({ robust })}
      />
      <p className="muted small">
        {why ?? GLOSSARY.robust}
        {!why &&
          !data.linear &&
          ' While this is off, each equation gets them where its scatter calls for them.'}
      </p>
    </Section>
  )
}
