import type { Subject } from '../../analysis/fitted-model.ts'
import { traitsOf } from '../../data/prepared.ts'
import type { Term } from '../../equations/terms.ts'
import type { Coefficient } from '../../fit/result.ts'
import { type Arc, type MarkedArc, pairKey } from '../../graph/model.ts'
import { placeCoefficients } from '../tables/coefficients.ts'

export type Exported = Pick<Subject, 'variables' | 'arcs' | 'written' | 'fit' | 'data' | 'outcomes'>

/** An arc of a model file, with what is known of it. */
export interface FileArc extends Arc {
  marks?: MarkedArc
  /** Where one coefficient says it all. */
  coefficient?: Coefficient
  /** In standard deviations: signed where there is one coefficient, and otherwise the joint strength. */
  strength?: number
}

/** The nodes and arcs of a model file: the variables, or for a model that was written in terms, those terms. */
export function fileGraph(subject: Exported): {
  nodes: Pick<Term, 'name' | 'of' | 'formula'>[]
  arcs: FileArc[]
} {
  const { variables, arcs, written, fit, data } = subject
  const placed = placeCoefficients(subject, fit.coefficients)
  if (written) {
    const byPair = new Map(placed.map((own) => [pairKey(own.coefficient.from, own.coefficient.to), own]))
    return {
      nodes: written.terms,
      arcs: written.arcs.map(({ from, to, kind }) => {
        const { coefficient, arcs: [marks] = [] } = byPair.get(pairKey(from, to)) ?? {}
        return { from, to, kind, marks, coefficient, strength: coefficient?.standardized }
      }),
    }
  }
  const lines = new Map(placed.toReversed().map(({ coefficient, arcs: [arc] }) => [arc, coefficient]))
  return {
    nodes: variables.map((name) => ({ name, of: [name], formula: traitsOf(data, name).formula })),
    arcs: arcs.map((marks, index) => {
      const { from, to, kind, shapes, strength } = fit.arcs[index]
      return {
        from,
        to,
        kind,
        marks,
        strength,
        coefficient: shapes.length > 0 ? undefined : lines.get(marks),
      }
    }),
  }
}
