import type { Subject } from '../../analysis/fitted-model.ts'
import type { FigureArc, FigureVariable } from '../diagram/figure.ts'
import { figureOf } from '../diagram/model-figure.ts'
import { PAPER } from '../diagram/shapes.ts'
import { quotedLine, safeNames } from '../../aliases.ts'
import { termsOf } from './written.ts'

/** Graphviz reads a backslash and an entity in any quoted text, so neither may come from a name. */
function quoted(text: string): string {
  return `"${text
    .replace(/["\\]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replace(/\p{Cc}/gu, ' ')}"`
}

function attributes(entries: Record<string, string | number | false | undefined>): string {
  const written = Object.entries(entries).flatMap(([key, value]) =>
    value === undefined || value === false || value === '' ? [] : `${key}=${quoted(String(value))}`,
  )
  return written.length > 0 ? ` [${written.join(', ')}]` : ''
}

/** The diagram for Graphviz: one node for each variable, with the terms' formulas as comments. */
export function writeDot(subject: Subject): string {
  const { variables, arcs } = figureOf(subject)
  const ids = safeNames(
    variables.map(({ name }) => name),
    (name) => name.replace(/["\\&\p{Cc}]/gu, '_'),
  )
  const id = (name: string): string => `"${ids.get(name)}"`
  const formulas = termsOf(subject).flatMap(({ name, formula, of }) =>
    formula && ids.has(of[0]) ? `  // formula: ${quotedLine(name)} = ${quotedLine(formula)}` : [],
  )
  const node = ({ name, role, detail }: FigureVariable): string => {
    const label = detail ? `${quoted(name).slice(0, -1)}\\n${detail}"` : quoted(name)
    const emphasis = {
      set: ', style="rounded,filled", fillcolor="#eef0f1"',
      measured: '',
      outcome: ', penwidth=2',
    }
    return `  ${id(name)} [label=${label}${emphasis[role]}];`
  }
  return [
    'digraph model {',
    ...formulas,
    '  rankdir=LR;',
    '  node [shape=box, style=rounded, fontname="Helvetica"];',
    '  edge [fontname="Helvetica", fontsize=10];',
    ...variables.map(node),
    ...arcs.map((arc) => `  ${id(arc.from)} -> ${id(arc.to)}${arcAttributes(arc)};`),
    '}',
    '',
  ].join('\n')
}

function arcAttributes({
  kind,
  tone,
  strength,
  label,
  icons,
  head,
  undecided,
  faint,
  description,
}: FigureArc): string {
  const shapes = icons.filter((icon) => ['curve', 'interaction', 'category'].includes(icon))
  return attributes({
    label: [label, ...shapes].join(' ').trim(),
    color: PAPER[tone] + (faint ? '80' : ''),
    penwidth: (1 + 3 * strength).toFixed(1),
    style: undecided && 'dashed',
    dir: kind === 'correlation' ? 'both' : head === 'none' && 'none',
    arrowhead: head === 'open' && 'vee',
    constraint: kind === 'correlation' && 'false',
    tooltip: description,
  })
}
