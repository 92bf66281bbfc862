import './fbd.css'
import { type ReactElement, useDeferredValue, useMemo, useState } from 'react'
import type { DiagramModel } from '#shared/present/diagram/model-figure.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { toArcs } from '#shared/graph/graph.ts'
import { traceFbd } from '#shared/search/papers/fbd/index.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { markArcs } from '#shared/search/ranking.ts'
import type { Run } from '#shared/analysis/run.ts'
import { fixed } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { setOptions } from '../models/SearchControls.tsx'
import { searchAgain } from '../state/searching.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/content.tsx'
import { Select, Slider } from '../ui/fields.tsx'
import { Switch } from '../ui/toggles.tsx'
import { CandidateTable, MOST_OMEGA } from './CandidateTable.tsx'

/** Past this many variables, the diagram and the table show one at a time. */
const MOST_AT_ONCE = 10

/** FBD's reasons for a run. It needs only the moments, so each move of the slider reruns it here. Key it by run. */
export function FbdPanel({ run: { data, request, tentative } }: { run: Run }): ReactElement {
  const { options } = request
  const { knowledge } = request.data
  const [threshold, setThreshold] = useState(options.fbd.threshold)
  const applied = useDeferredValue(threshold)
  const problem = useMemo(
    () => buildProblem({ summary: data }, knowledge, options),
    [data, knowledge, options],
  )
  const { graph, variables } = useMemo(
    () => traceFbd(problem, { ...options.fbd, threshold: applied }),
    [problem, options, applied],
  )
  // Most moves of the slider change no arc, and then nothing is refitted or redrawn.
  const arcsKey = graph && JSON.stringify(toArcs(graph, problem.names))
  const model = useMemo((): DiagramModel | undefined => {
    if (arcsKey === undefined) return undefined
    const built = { variables: data.variables, arcs: JSON.parse(arcsKey) }
    const fit = fitModel(built, { summary: data }, { outcomes: outcomesOf(knowledge) })
    return { arcs: markArcs(built, { summary: data }, knowledge), fit, data, knowledge, tentative }
  }, [arcsKey, data, knowledge, tentative])

  const [picked, setPicked] = useState<string>()
  const one =
    data.variables.length > MOST_AT_ONCE
      ? (variables.find(({ variable }) => variable === picked) ?? variables.at(0))
      : undefined

  const shown = threshold ?? Number(fixed((one ?? variables.at(0))?.threshold ?? 0.5))
  const keep = (): void => {
    const fbd = { ...options.fbd, threshold }
    setOptions({ fbd })
    searchAgain({ ...request, options: { ...options, fbd } })
  }
  return (
    <>
      <div className="fbd-controls row">
        <Switch
          label="Cluster the ω values"
          value={threshold === undefined}
          onChange={(on) => setThreshold(on ? undefined : shown)}
        />
        <Slider
          label="Threshold on |ω|"
          hideLabel
          min={0}
          max={MOST_OMEGA}
          step={0.01}
          value={shown}
          onChange={setThreshold}
        />
        <output className="muted">
          {threshold === undefined ? 'One for each variable' : `|ω| ≤ ${fixed(threshold)}`}
        </output>
        <Button small isDisabled={threshold === options.fbd.threshold} onPress={keep}>
          Keep as a run
        </Button>
      </div>
      <div className="fbd-diagram">
        {model ? (
          <FbdDiagram model={model} focus={one?.variable} />
        ) : (
          <Empty title="No model">At this threshold FBD finds none that honours the knowledge.</Empty>
        )}
      </div>
      <section className="fbd-traces stack scroll" aria-label="Candidates">
        {one && (
          <Select
            label="Variable to explain"
            value={one.variable}
            choices={variables.map(({ variable }) => variable)}
            onChange={setPicked}
          />
        )}
        {(one ? [one] : variables).map((trace) => (
          <CandidateTable key={trace.variable} trace={trace} />
        ))}
      </section>
    </>
  )
}

function FbdDiagram({ model, focus }: { model: DiagramModel; focus?: string }): ReactElement {
  const drawn = useMemo(() => (focus === undefined ? model : equationOf(model, focus)), [model, focus])
  return <Diagram model={drawn} label="FBD’s model at this threshold" fresh={focus !== undefined} />
}

/** The part of a model that explains one variable. */
function equationOf(model: DiagramModel, variable: string): DiagramModel {
  const arcs = model.arcs.filter(({ to, kind }) => kind === 'cause' && to === variable)
  return { ...model, variables: [variable], arcs, drawn: true }
}
