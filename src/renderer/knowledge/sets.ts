import { namedIn, withConstraints } from '#shared/knowledge/edit.ts'
import { parseKnowledge } from '#shared/knowledge/file.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { resolveKnowledge } from '#shared/knowledge/names.ts'
import type { Contents, DataSet, KnowledgeSet } from '#shared/present/workspace.ts'
import { counted } from '#shared/text.ts'
import { call } from '../state/bridge.ts'
import { editKnowledge } from '../state/data-sets.ts'
import { edit, notify } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'

function using(contents: Contents, dataSetId: string, knowledgeSetId: string): Contents {
  return {
    ...contents,
    dataSets: contents.dataSets.map((other) =>
      other.id === dataSetId ? { ...other, knowledgeSetId } : other,
    ),
  }
}

/** Adds a set under a name that no other has, and puts it in force for the data set. */
export function addSet(dataSet: DataSet, wanted: string, constraints: Knowledge): void {
  edit(`add the knowledge “${wanted}”`, (contents) => {
    let name = wanted
    for (let count = 2; contents.knowledgeSets.some((set) => set.name === name); count++)
      name = `${wanted} ${count}`
    const set = { id: crypto.randomUUID(), name, constraints }
    return using({ ...contents, knowledgeSets: [...contents.knowledgeSets, set] }, dataSet.id, set.id)
  })
}

/** Outcomes and set variables are the columns' roles, which a new set starts from. */
export function rolesIn(knowledge: Knowledge): Knowledge {
  return knowledge.filter(({ kind }) => kind === 'outcome' || kind === 'exogenous')
}

export function renameSet({ id }: KnowledgeSet, name: string): void {
  edit('rename the knowledge', (contents) => ({
    ...contents,
    knowledgeSets: contents.knowledgeSets.map((set) => (set.id === id ? { ...set, name } : set)),
  }))
}

export function deleteSet({ id, name }: KnowledgeSet): void {
  edit(`delete the knowledge “${name}”`, (contents) => ({
    ...contents,
    knowledgeSets: contents.knowledgeSets.filter((set) => set.id !== id),
  }))
}

/** Refuses a set that names a column which the data lack. Where names differ in letter case, a copy is applied. */
export async function applySet(set: KnowledgeSet, dataSet: DataSet): Promise<void> {
  const { sourceId, settings } = dataSet
  const { columns } = await runTask('knowledgeFacts', { sourceId, settings, knowledge: [] }).result
  const resolved = resolveKnowledge(set.constraints, columns)
  const names = (knowledge: Knowledge): string => String(namedIn(knowledge).sort())
  if (names(resolved) !== names(set.constraints)) addSet(dataSet, set.name, resolved)
  else edit(`apply “${set.name}” to ${dataSet.name}`, (contents) => using(contents, dataSet.id, set.id))
}

/** Asks for a file, and adds its beliefs to the current set, or else to a new one that keeps the roles. */
export async function importKnowledge(
  dataSet: DataSet,
  current: Knowledge,
  columns: string[],
  asNewSet: boolean,
): Promise<void> {
  const file = await call('openText', { title: 'Import knowledge' })
  if (!file) return
  const read = resolveKnowledge(parseKnowledge(file.text), columns)
  if (asNewSet)
    addSet(
      dataSet,
      file.name.replace(/(?<=.)\.\w+$/, ''),
      rolesIn(read).length > 0 ? read : [...rolesIn(current), ...read],
    )
  else editKnowledge(`import ${file.name}`, (knowledge) => withConstraints(knowledge, read))
  notify(`Read ${counted(read.length, 'belief')} from ${file.name}.`)
}

export async function saveText(name: string, content: string): Promise<void> {
  const saved = await call('saveFile', { name, content })
  if (saved !== undefined) notify(`Saved ${saved}.`)
}
