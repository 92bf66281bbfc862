import { findConflict } from '../knowledge/conflicts.ts'
import { type Constraint, type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { listed } from '../text.ts'
import type { FrameColumn } from './frame.ts'
import type { Notice } from './prepared.ts'

/**
 * A computed column follows from its sources by definition. Those arcs are required, so that they show as known
 * and never as found; and where all of its sources are in use, nothing else may cause it. What would conflict
 * with the user's knowledge is left out.
 */
export function definitionsOf(
  used: readonly FrameColumn[],
  all: readonly FrameColumn[],
  set: ReadonlySet<string>,
  knowledge: Knowledge,
): { implied: Constraint[]; notices: Notice[] } {
  const implied: Constraint[] = []
  const notices: Notice[] = []
  const names = used.map(({ name }) => name)
  const outcomes = new Set(outcomesOf(knowledge))
  for (const { name, formula, sources: read } of used) {
    const sources = used.filter(({ column }) => read?.includes(column)).map((source) => source.name)
    if (!read || sources.length === 0) continue
    const note = `By definition: ${name} = ${formula}`
    for (const source of sources) {
      const ways: Constraint[] = [
        { kind: 'required', arc: 'cause', from: source, to: name, note },
        { kind: 'required', arc: 'correlation', from: source, to: name, note },
        { kind: 'required', arc: 'cause', from: name, to: source, note },
      ]
      const possible = set.has(name) && set.has(source) ? [ways[1]] : set.has(name) ? [ways[2]] : ways
      const way = possible.find((constraint) => !findConflict([...knowledge, ...implied, constraint], names))
      if (way) implied.push(way)
    }
    const determined = all.every(
      (column) => !read.includes(column.column) || column.sources || sources.includes(column.name),
    )
    if (determined && !set.has(name)) {
      const wanted = new Set(knowledge.flatMap((c) => ('to' in c && c.to === name ? c.from : [])))
      for (const from of names)
        if (from !== name && !sources.includes(from) && !outcomes.has(from) && !wanted.has(from))
          implied.push({ kind: 'forbidden', arc: 'cause', from, to: name, note })
    }
    notices.push({
      topic: 'definition',
      text: `${name} is computed as ${formula}, so its link with ${listed(sources)} is a definition, not a finding.`,
      offers: [],
    })
  }
  return { implied, notices }
}
