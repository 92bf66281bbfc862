import type { Prepared } from '../../data/prepared.ts'
import { estimateModel } from '../../fit/classic/estimation.ts'
import { arcEstimates } from '../../fit/fit.ts'
import type { Fit, FitOptions } from '../../fit/result.ts'
import { groupOf } from '../../equations/ricf.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import { withArc } from '../../graph/edit.ts'
import { type Graph, toArcs } from '../../graph/graph.ts'
import { changedGraph, type Link } from '../../graph/link.ts'
import type { Arc, Model } from '../../graph/model.ts'
import { neighbourhoodOf, possibleCauses } from './candidates.ts'

/** A cause that the model lacks, with the estimates that its terms would have if it alone were added. */
export interface AbsentArc {
  from: string
  to: string
  parts: Fit['arcs']
}

/** Past this many terms, only the outcome's part of the model is refitted. */
const WHOLE_REFIT_UP_TO = 40

/** Every allowed but absent cause of each outcome, or of the given variables, largest first. */
export function absentArcs(
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  options: Partial<FitOptions> & { into?: readonly string[] } = {},
  stopped: () => boolean = () => false,
): AbsentArc[] {
  const { terms } = prepared.summary
  const near = neighbourhoodOf(model, prepared.summary, knowledge)
  const { setting, graph } = near
  const targets = options.into ?? setting.outcomes.map((term) => setting.names[term])
  const absent: AbsentArc[] = []
  for (const name of targets.filter((target) => model.variables.includes(target))) {
    const to = setting.names.indexOf(name)
    const base = model.variables.length <= WHOLE_REFIT_UP_TO ? model : partAround(graph, setting.names, to)
    for (const cause of possibleCauses(near, to)) {
      const links = cause.terms.map((from): Link => ({ from, to, kind: 'cause' }))
      if (stopped() || !near.keepsKnowledge(changedGraph(graph, [], links))) continue
      const larger = withArc(base, { from: cause.name, to: name, kind: 'cause' }, terms)
      const fitted =
        base === model
          ? larger
          : withFreeCauses(
              larger,
              groupOf(graph, to).map((member) => setting.names[member]),
            )
      const isNew = ({ from, to: head, kind }: Arc): boolean =>
        kind === 'cause' && head === name && !base.arcs.some((arc) => arc.from === from && arc.to === name)
      absent.push({
        from: cause.name,
        to: name,
        parts: arcEstimates(estimateModel(fitted, prepared, options)).filter(isNew),
      })
    }
  }
  const size = ({ parts }: AbsentArc): number =>
    Math.max(...parts.map(({ standardized }) => Math.abs(standardized)))
  return absent.sort((one, other) => size(other) - size(one))
}

/** The arcs into a variable's group of correlated residuals. Their factor of the likelihood is its own. */
function partAround(graph: Graph, names: string[], variable: number): Model {
  const members = new Set(groupOf(graph, variable).map((member) => names[member]))
  const arcs = toArcs(graph, names).filter(({ to }) => members.has(to))
  return { variables: [...new Set([...members, ...arcs.map(({ from }) => from)])], arcs }
}

/** Lets the causes from outside the group correlate freely, in place of the part of the model that was cut away. */
function withFreeCauses({ variables, arcs }: Model, members: string[]): Model {
  const outside = variables.filter((name) => !members.includes(name))
  const free = outside.flatMap((to, at) =>
    outside.slice(0, at).map((from): Arc => ({ from, to, kind: 'correlation' })),
  )
  return { variables, arcs: [...arcs.filter(({ to }) => members.includes(to)), ...free] }
}
