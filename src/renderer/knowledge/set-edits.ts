/** Changes to the session's named sets of knowledge. */

import type { DataRef } from '#shared/data/prepared.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import type { Contents, DataSet } from '#shared/present/workspace.ts'
import { fingerprint } from '../state/provenance.ts'

function withDataSet(contents: Contents, dataSetId: string, change: Partial<DataSet>): Contents {
  return {
    ...contents,
    dataSets: contents.dataSets.map((other) => (other.id === dataSetId ? { ...other, ...change } : other)),
  }
}

export function using(contents: Contents, dataSetId: string, knowledgeSetId: string): Contents {
  return withDataSet(contents, dataSetId, { knowledgeSetId })
}

/** Adds a set under a name that no other has, and puts it in force for the data set. */
export function withSet(
  contents: Contents,
  dataSetId: string,
  wanted: string,
  constraints: Knowledge,
): Contents {
  let name = wanted
  for (let count = 2; contents.knowledgeSets.some((set) => set.name === name); count++)
    name = `${wanted} ${count}`
  const set = { id: crypto.randomUUID(), name, constraints }
  return using({ ...contents, knowledgeSets: [...contents.knowledgeSets, set] }, dataSetId, set.id)
}

/**
 * Puts earlier settings and knowledge in force, and changes no set. The knowledge is that of a set which holds it and
 * is in no other data set's use, or else of a new one with this name.
 */
export function goneBack(
  contents: Contents,
  dataSet: DataSet,
  { settings, knowledge }: DataRef,
  name: string,
): Contents {
  const restored = withDataSet(contents, dataSet.id, { settings })
  const wanted = fingerprint(knowledge)
  const holders = contents.knowledgeSets.filter(({ constraints }) => fingerprint(constraints) === wanted)
  const holder =
    holders.find(({ id }) => id === dataSet.knowledgeSetId) ??
    holders.find(({ id }) => contents.dataSets.every(({ knowledgeSetId }) => knowledgeSetId !== id))
  return holder ? using(restored, dataSet.id, holder.id) : withSet(restored, dataSet.id, name, knowledge)
}
