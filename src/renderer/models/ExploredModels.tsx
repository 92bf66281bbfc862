import { dot, line, pointer, type PlotOptions, tip } from '@observablehq/plot'
import { type ReactElement, useMemo } from 'react'
import { arcChanges } from '#shared/graph/changes.ts'
import { toArcs } from '#shared/graph/graph.ts'
import type { Arc } from '#shared/graph/model.ts'
import { EXPLORED_LIMITS, type Explored, exploredGraph } from '#shared/search/explored.ts'
import type { Run } from '#shared/analysis/run.ts'
import { counted, fixed, whole } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { showModel } from '../state/model-list.ts'
import { useExplored } from '../state/runs.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Chart } from '../ui/Chart.tsx'
import { Empty, Progress } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { ExploredTable } from './ExploredTable.tsx'
import { type FitPoint, figuresOf, fitPoints, stepsTo } from './explored-rows.ts'

export function ExploredModels({ run, model }: { run: Run; model?: ShownModel }): ReactElement {
  const { value: explored, error } = useExplored(run.id)
  if (error) return <Empty title="The explored models could not be read">{error}</Empty>
  if (!explored) return <Progress label="Reading the explored models" />
  return <ExploredBrowser key={run.id} run={run} explored={explored} model={model} />
}

function ExploredBrowser({
  run,
  explored,
  model,
}: {
  run: Run
  explored: Explored
  model?: ShownModel
}): ReactElement {
  const figures = useMemo(() => figuresOf(explored), [explored])
  const points = useMemo(() => fitPoints(run, explored, figures), [run, explored, figures])
  const ref = model?.ref.kind !== 'drawn' && model?.ref.runId === run.id ? model.ref : undefined
  const current = ref?.kind === 'ranked' ? run.models[ref.index].exploredRow : ref?.index
  const steps = current === undefined ? [] : stepsTo(explored, current)
  const height = run.search.method === 'best-first' ? 196 : 320
  const options = useMemo(() => plotOptions(points, current, height), [points, current, height])
  const show = (row: number): void => {
    const index = run.models.findIndex(({ exploredRow }) => exploredRow === row)
    showModel(
      index < 0 ? { kind: 'explored', runId: run.id, index: row } : { kind: 'ranked', runId: run.id, index },
    )
  }
  const arcsOf = (row: number): Arc[] => toArcs(exploredGraph(explored, row), explored.names)
  const kept = `A run keeps up to ${whole(EXPLORED_LIMITS.models)} models, and ${whole(EXPLORED_LIMITS.arcs)} arcs in all. Best-first keeps each model that it meets; other methods keep their finalists.`
  return (
    <>
      <div className="explored-top">
        <div className="section">
          <h3>
            Fit against size: <Explain text={kept}>{counted(explored.scores.length, 'model')} kept</Explain>
          </h3>
          <Chart
            label="Misfit against the number of arcs"
            options={options}
            onPick={(point) => show((point as FitPoint).row)}
          />
        </div>
        {steps.length > 1 && (
          <div className="section">
            <h3>Steps to this model</h3>
            <ol className="explored-steps scroll small" aria-label="Steps to this model">
              {steps.map((row, step) => (
                <li key={row}>
                  <button type="button" onClick={() => show(row)}>
                    <span className="grow clip">
                      {step === 0 ? 'Start' : arcChanges(arcsOf(steps[step - 1]), arcsOf(row)).join(', ')}
                    </span>
                    <span className="muted">{fixed(explored.evaluations[row], 3)}</span>
                  </button>
                </li>
              ))}
            </ol>
          </div>
        )}
        <div className="page explored-diagram">
          {model && <Diagram model={model} label={model.name} legend={false} />}
        </div>
      </div>
      <ExploredTable
        figures={figures}
        current={current}
        onShow={show}
        describe={(row) => arcChanges(run.models[0]?.arcs ?? [], arcsOf(row)).join(', ') || 'The first model'}
      />
    </>
  )
}

function plotOptions(points: FitPoint[], current: number | undefined, height: number): PlotOptions {
  const position = { x: 'arcs', y: 'misfit' }
  const leading = points.filter((point) => point.leading).sort((a, b) => a.arcs - b.arcs)
  const title = ({ arcs, misfit }: FitPoint): string => `${counted(arcs, 'arc')}, misfit ${fixed(misfit, 1)}`
  return {
    height,
    marginTop: 24,
    marginBottom: 34,
    marginLeft: 46,
    x: { label: 'Arcs', tickFormat: (arcs: number) => (arcs % 1 ? '' : String(arcs)), inset: 10, ticks: 6 },
    y: { label: 'Misfit (−2 log-likelihood above the least)', type: 'sqrt', grid: true, ticks: 4 },
    marks: [
      dot(points, { ...position, r: 2, fill: 'var(--muted)', fillOpacity: 0.35 }),
      line(leading, { ...position, stroke: 'var(--accent)' }),
      dot(leading, { ...position, r: 3, fill: 'var(--accent)' }),
      dot(
        points.filter(({ row }) => row === current),
        { ...position, r: 7, stroke: 'var(--text)' },
      ),
      tip(points, pointer({ ...position, title })),
    ],
  }
}
