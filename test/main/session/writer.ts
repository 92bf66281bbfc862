/**
 * `node writer.ts SESSION LOG ACTIVITY` works on a session as the app does, until it is killed. It prints a line
 * for each thing that the window would then show as saved.
 */
import { writeSync } from 'node:fs'
import { Session } from '#main/session/session.ts'
import { soloWork } from '#shared/work.ts'

const [path, log, activity] = process.argv.slice(2)
const say = (line: string) => writeSync(1, `${line}\n`)
const session = new Session(path)
const workspace = session.workspace()
const [dataSet] = workspace.contents.dataSets

async function save() {
  say('ready')
  while (true) {
    dataSet.notes = [String(++workspace.view.hideBelow).repeat(20_000)]
    session.saveWorkspace(workspace)
    say(`save ${workspace.view.hideBelow}`)
  }
}

async function importLog() {
  const { readFiles } = await import('#main/files/read.ts')
  for (let round = 0; ; round++) {
    const { source } = await readFiles([log], {}, soloWork())
    if (round === 0) say('ready')
    dataSet.earlierSourceIds = [await session.addSource(source)]
    session.saveWorkspace(workspace)
    say(`import ${dataSet.earlierSourceIds[0]}`)
  }
}

async function search() {
  const { runSearch } = await import('#shared/analysis/run-search.ts')
  const { request, data } = await session.run(1)
  for (let round = 0; ; round++) {
    const output = await runSearch({ summary: data }, request.data.knowledge, request.options, soloWork())
    if (round === 0) say('ready')
    say(`search ${(await session.addRun(request, output)).id}`)
  }
}

const activities: Record<string, () => Promise<void>> = { save, import: importLog, search }
await activities[activity]()
