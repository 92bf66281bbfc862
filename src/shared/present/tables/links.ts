import type { Subject } from '../../analysis/fitted-model.ts'
import { markedArcText } from '../../graph/changes.ts'
import { type MarkedArc, pairKey } from '../../graph/model.ts'
import { linkFinder, otherLinks, probabilityText, SURE } from '../../graph/probability.ts'
import { percent } from '../../text.ts'
import { amongSettings } from '../drivers.ts'
import { GLOSSARY } from '../glossary.ts'
import { cell, type Columns, headerOf, type ModelTable, remarks } from './table.ts'

export const LINK_COLUMNS: Columns = [
  ['Link'],
  ['Linked', GLOSSARY.probability],
  ['→', 'The probability that the first causes the second.'],
  ['←', 'The probability that the second causes the first.'],
  ['↔', 'The probability that something unmeasured drives both.'],
  ['Remarks'],
]

/** The probability of each of a model's arcs, and of the likely links that it lacks. `all` keeps the sure arcs in. */
export function linksTable(
  subject: Pick<Subject, 'arcs' | 'links' | 'knowledge' | 'data'>,
  all: boolean = false,
): ModelTable {
  const { links = [] } = subject
  const linkOf = linkFinder(links)
  const byDesign = amongSettings(subject)
  const found = subject.links ? subject.arcs.filter((arc) => !byDesign(arc)) : []
  const inDoubt = ({ closeCall, decided }: MarkedArc): boolean => closeCall || !decided
  const own = new Set(found.map(({ from, to }) => pairKey(from, to)))
  const shown = [...found.filter((arc) => all || inDoubt(arc)), ...otherLinks(subject.arcs, links)]
    .map((arc) => ({ arc, link: linkOf(arc.from, arc.to) }))
    .sort((one, other) => other.link.probability - one.link.probability)
  return {
    title: all ? 'Probabilities' : 'Links in doubt',
    ...headerOf(LINK_COLUMNS),
    rows: shown.map(({ arc, link: { probability, forward, backward, hidden, unsettled } }) => [
      markedArcText(arc),
      ...[probability, forward, backward, hidden].map((share) =>
        cell(share, (value) => probabilityText(value!)),
      ),
      remarks(!own.has(pairKey(arc.from, arc.to)) && 'not in this model', unsettled && 'a rough figure'),
    ]),
    about: shown.map(({ arc: { from, to, kind } }) => ({ from, to, kind })),
    notes: [
      'Each is averaged over all the models that honour the knowledge: → and ← are the two directions, and ↔ is a hidden common cause.',
      ...(shown.some(({ arc }) => 'mayBeHidden' in arc && arc.mayBeHidden && arc.decided)
        ? ['The probability of an arc that may be a hidden cause is its → and ↔ together.']
        : []),
      ...(all || found.every(inDoubt)
        ? []
        : [`Every other arc has a probability of ${percent(SURE)} or more.`]),
    ],
  }
}
