import { markedArcText } from '../../graph/changes.ts'
import { type LikelyArc, probabilityText } from '../../graph/probability.ts'
import type { Figure, FigureArc } from './figure.ts'

/** The figure with the likely links that its model lacks, among the variables that it shows. */
export function withOtherLinks(figure: Figure, others: readonly LikelyArc[]): Figure {
  const shown = new Set(figure.variables.map(({ name }) => name))
  const arcs = others
    .filter(({ from, to }) => shown.has(from) && shown.has(to))
    .map(({ from, to, kind, decided, support }): FigureArc => {
      const label = probabilityText(support)
      return {
        from,
        to,
        kind,
        tone: 'quiet',
        strength: 0,
        label,
        icons: [],
        head: decided ? 'open' : 'none',
        lacking: true,
        description: `${markedArcText({ from, to, kind, decided })}, not in this model, probability ${label}`,
      }
    })
  return { ...figure, arcs: [...figure.arcs, ...arcs] }
}
