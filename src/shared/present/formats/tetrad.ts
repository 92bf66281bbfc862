import { InputError } from '../../errors.ts'
import { headsOf, ModelDraft, type ParsedModel } from './draft.ts'
import { type Exported, fileGraph } from './file-graph.ts'
import { namesIn, safeNames } from '../../aliases.ts'
import { excerpt } from '../../text.ts'
import { doubtOf, keyLines, linesOf } from './written.ts'

const HEADING = /^(Graph \w[\w ]*|\w[\w ]* triples[^:]*|Sewall Notes):/i
const EDGE = /^(?:\d+\.\s+)?(\S+)\s+([<o-])-([>o-])\s+(\S+)/

/** Tetrad's graph text. It has no quoting, so names lose spaces and separators; a last section gives them back. */
export function writeTetrad(subject: Exported): string {
  const { nodes, arcs } = fileGraph(subject)
  const names = safeNames(
    nodes.map(({ name }) => name),
    // Tetrad's knowledge has full stops for spaces, so its graphs must too.
    (name) => name.replace(/\s/g, '.').replace(/[;,()\p{C}]+/gu, '_'),
  )
  const edges = arcs.map(
    ({ from, to, kind }) => `${names.get(from)} ${kind === 'cause' ? '-->' : '<->'} ${names.get(to)}`,
  )
  const notes = [
    ...keyLines(nodes, names),
    ...arcs.flatMap(({ marks }, index) => (doubtOf(marks) ? `${doubtOf(marks)}: ${edges[index]}` : [])),
  ]
  return [
    'Graph Nodes:',
    [...names.values()].join(';'),
    '',
    'Graph Edges:',
    ...edges.map((edge, index) => `${index + 1}. ${edge}`),
    '',
    'Sewall Notes:',
    ...notes,
    '',
  ].join('\n')
}

export function parseTetrad(text: string): ParsedModel {
  const draft = new ModelDraft()
  const notes: string[] = []
  const circled: string[] = []
  let section = ''
  linesOf(text).forEach((raw, index) => {
    const line = raw.trim()
    const heading = HEADING.exec(line)?.[1].toLowerCase()
    if (heading) section = heading
    else if (line === '') return
    else if (section === 'sewall notes') notes.push(line)
    else if (section === 'graph nodes')
      for (const name of line.split(/[;,]/).map((field) => field.trim())) {
        if (/^\(.*\)$/.test(name))
          throw new InputError(
            `${name} is a latent variable. Replace it by a correlation arc (<->) between its effects.`,
          )
        if (name !== '') draft.addVariable(name)
      }
    else if (section === 'graph edges') {
      const [, one, left, right, other] = EDGE.exec(line) ?? []
      if (!one && line.endsWith(':')) return void (section = line)
      if (!one)
        throw new InputError(`Line ${index + 1}, ${excerpt(line)}, should be an edge such as "1. A --> B".`)
      const unknown = [one, other].find((name) => !draft.variables.has(name))
      if (unknown)
        throw new InputError(`Line ${index + 1} names ${unknown}, which is not under "Graph Nodes:".`)
      if (left === 'o' || right === 'o') circled.push(`${one} ${left}-${right} ${other}`)
      draft.addEdge(one, ...headsOf(`${left}-${right}`), other)
    }
  })
  draft.noteCircles(circled)
  return draft.finish(namesIn(notes))
}
