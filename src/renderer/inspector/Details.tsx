import { Table2 } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { GLOSSARY } from '#shared/present/glossary.ts'
import type { Fit, FitOptions } from '#shared/fit/result.ts'
import { needsRows } from '#shared/fit/classic/sample.ts'
import { robustRmsea } from '#shared/present/summary.ts'
import { markedArcText } from '#shared/graph/changes.ts'
import type { MarkedArc } from '#shared/graph/model.ts'
import { arcsOfNote } from '#shared/equations/terms.ts'
import { fixed, interval, pValue, significant, whole } from '#shared/text.ts'
import { setView, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { Switch } from '../ui/toggles.tsx'
import { Figure, Head } from './parts.tsx'
import type { Inspected } from './subject.ts'

/** Every shown model is refitted with these, and later searches keep them. */
export function setFitOptions(change: Partial<FitOptions>): void {
  const { options } = useStore.getState().view
  setView({ options: { ...options, fit: { ...options.fit, ...change } } })
}

/** The panel lists this many coefficients; the dialog has them all. */
const IN_PANEL = 30

/** The figures that a paper would report, and the choice of estimator. */
export function Details({ model }: Inspected): ReactElement {
  const [open, setOpen] = useState(false)
  const { fit } = model
  const arcs = useMemo(() => {
    const drawn = model.ref.kind === 'drawn'
    return arcsOfNote(
      model.arcs.map((arc, index) => ({ ...arc, ...model.fit.arcs[index], decided: drawn || arc.decided })),
      model.data.terms,
    ).sort((one, other) => Number(one.kind !== 'cause') - Number(other.kind !== 'cause'))
  }, [model])
  return (
    <>
      <Section title="Fit">
        <Indices fit={fit} score={model.score} />
      </Section>
      <Section
        title="Coefficients"
        actions={
          <Button small variant="quiet" icon={Table2} onPress={() => setOpen(true)}>
            Full table…
          </Button>
        }
      >
        <ArcTable arcs={arcs.slice(0, IN_PANEL)} />
        {arcs.length > IN_PANEL && (
          <p className="muted small">The full table has {whole(arcs.length - IN_PANEL)} more.</p>
        )}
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
            <ArcTable arcs={arcs} full />
            <VarianceTable fit={fit} />
          </div>
        </Dialog>
      )}
    </>
  )
}

function Indices({ fit: { n, indices, method }, score }: { fit: Fit; score: number }): ReactElement {
  const figures = [
    ['chisq', method?.scaling ? 'Scaled χ²' : 'χ²', fixed(indices.chisq)],
    ['df', 'df', whole(indices.df)],
    ['pvalue', 'p', pValue(indices.pvalue)],
    ['cfi', 'CFI', fixed(indices.cfi, 3)],
    ['tli', 'TLI', fixed(indices.tli, 3)],
    ['srmr', 'SRMR', fixed(indices.srmr, 3)],
    ['rmsea', method?.scaling ? 'Scaled RMSEA' : 'RMSEA', fixed(indices.rmsea, 3)],
    [
      'rmseaInterval',
      '90% interval',
      indices.rmsea === null ? '–' : `${fixed(indices.rmseaLower, 3)}–${fixed(indices.rmseaUpper, 3)}`,
    ],
    ['n', 'Rows used', whole(n)],
    ['logl', 'Log-likelihood', fixed(indices.logl, 1)],
    ['aic', 'AIC', fixed(indices.aic, 1)],
    ['bic', 'BIC', fixed(indices.bic, 1)],
    ['score', 'Score', fixed(score, 1)],
    ...(method?.scaling
      ? [
          ['scaling', 'Scaling', fixed(method.scaling, 3)] as const,
          ['robustRmsea', 'Robust RMSEA', fixed(robustRmsea(indices.rmsea, method.scaling), 3)] as const,
        ]
      : []),
    ...(method?.clusters ? [['units', 'Units', whole(method.clusters)] as const] : []),
  ] as const
  return (
    <dl className="stats thirds">
      {figures.map(([name, label, value]) => (
        <Figure key={name} name={name} label={label}>
          {value}
        </Figure>
      ))}
    </dl>
  )
}

function ArcTable({
  arcs,
  full,
}: {
  arcs: (MarkedArc & Fit['arcs'][number])[]
  full?: boolean
}): ReactElement {
  if (arcs.length === 0) return <p className="muted">The model has no arcs.</p>
  return (
    <table className={full ? 'table' : 'table narrow'} aria-label="Coefficients">
      <thead>
        <tr>
          <th scope="col">Arc</th>
          <Head name="estimate">Estimate</Head>
          {full && (
            <>
              <Head name="se">SE</Head>
              <Head name="interval">95% interval</Head>
              <Head name="z">z</Head>
            </>
          )}
          <Head name="p">p</Head>
          <Head name="standardized">{full ? 'Standardised' : 'Std.'}</Head>
        </tr>
      </thead>
      <tbody>
        {arcs.map((arc) => (
          <tr key={JSON.stringify([arc.from, arc.to])}>
            <th scope="row">
              {markedArcText(arc)} {arc.closeCall && <span className="muted small">close call</span>}
            </th>
            <td className="number">{significant(arc.estimate, full ? 4 : 3)}</td>
            {full && (
              <>
                <td className="number">{significant(arc.se, 3)}</td>
                <td className="number">{interval(arc.lower, arc.upper)}</td>
                <td className="number">{fixed(arc.z)}</td>
              </>
            )}
            <td className="number">{pValue(arc.p)}</td>
            <td className="number">{fixed(arc.standardized, full ? 3 : 2)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function VarianceTable({ fit }: { fit: Fit }): ReactElement {
  return (
    <table className="table" aria-label="Residual variances">
      <thead>
        <tr>
          <th scope="col">Variable</th>
          <Head name="residualVariance">Residual variance</Head>
          <Head name="se">SE</Head>
          <Head name="interval">95% interval</Head>
          <Head name="rSquared">R²</Head>
        </tr>
      </thead>
      <tbody>
        {fit.variances.map(({ variable, estimate, se, lower, upper, rSquared }) => (
          <tr key={variable}>
            <th scope="row">{variable}</th>
            <td className="number">{significant(estimate)}</td>
            <td className="number">{significant(se, 3)}</td>
            <td className="number">{interval(lower, upper)}</td>
            <td className="number">{fixed(rSquared, 3)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Method({ model: { fit, fitOptions, data } }: Inspected): ReactElement {
  const why = !data.hasRows
    ? needsRows('Working out robust errors')
    : fit.method?.estimator === 'cohen1993'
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
        {fit.method?.estimator === fitOptions.estimator ? GLOSSARY.estimator : fit.warnings.join(' ')}
      </p>
      <Switch
        label="Robust standard errors"
        disabled={why !== undefined}
        value={why === undefined ? fitOptions.robust : fit.method?.errors === 'clustered'}
        onChange={(robust) => setFitOptions({ robust })}
      />
      <p className="muted small">{why ?? GLOSSARY.robust}</p>
    </Section>
  )
}
