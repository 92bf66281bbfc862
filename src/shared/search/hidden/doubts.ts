import { copyGraph, type Graph } from '../../graph/graph.ts'
import { hasLink, linksOf, reversed } from '../../graph/link.ts'
import { abridged, fixed } from '../../text.ts'
import type { Candidate, Found } from '../method.ts'
import type { Problem } from '../problem.ts'

/** A model that beats the first by less than this is not worth the user's attention. */
export const NOTABLE_GAIN = 3
const MOST_RIVALS = 50

/** Models that score better than the first, but not by their margins. They are not ranked, and not kept quiet either. */
export class Doubts {
  /** The best model for each set of correlation arcs. */
  private readonly rivals = new Map<string, Candidate>()

  offer(graph: Graph, score: number, admitted: () => boolean): void {
    const key = graph.correlated.join(';')
    const known = this.rivals.get(key)
    if ((known && known.score < score + 1e-6) || !admitted()) return
    this.rivals.set(key, { graph: copyGraph(graph), score })
    if (this.rivals.size <= MOST_RIVALS) return
    const [worst] = [...this.rivals].reduce((one, other) => (other[1].score > one[1].score ? other : one))
    this.rivals.delete(worst)
  }

  about({ names }: Problem, best: Candidate): Pick<Found, 'doubted' | 'warnings'> {
    const pairs = new Set<string>()
    const rivals: Candidate[] = []
    for (const rival of [...this.rivals.values()].sort((a, b) => a.score - b.score)) {
      const own = linksOf(rival.graph)
        .filter((link) => link.kind === 'correlation' && !hasLink(best.graph, link))
        .map(({ from, to }) => `${names[from]} ↔ ${names[to]}`)
      // A model that shares a hidden cause with a better one may owe its whole gain to that.
      if (rival.score > best.score - NOTABLE_GAIN || own.length === 0 || own.some((pair) => pairs.has(pair)))
        continue
      rivals.push(rival)
      for (const pair of own) pairs.add(pair)
    }
    if (rivals.length === 0) return {}
    const lacking = linksOf(best.graph).filter((link) =>
      rivals.some(({ graph }) => !hasLink(graph, link) && !hasLink(graph, reversed(link))),
    )
    return {
      doubted: lacking.map((link) => ({
        ...link,
        mayBeHidden: rivals.some(({ graph }) => hasLink(graph, { ...link, kind: 'correlation' })),
      })),
      warnings: [
        `A hidden common cause (${abridged([...pairs])}) would score up to ${fixed(best.score - rivals[0].score, 1)} better. That is not ranked, because among this many arcs such a gain often comes by chance; the arcs that it would replace are marked as close calls. If you suspect it, require the correlation arc.`,
      ],
    }
  }
}
