import { type Command, Option } from 'commander'
import { prepare } from '#shared/search/prepare.ts'
import { InputError } from '#shared/errors.ts'
import { refuseConflicts, withUnnamed } from '#shared/knowledge/conflicts.ts'
import { namedIn } from '#shared/knowledge/edit.ts'
import { knowledgeJson, parseKnowledge } from '#shared/knowledge/file.ts'
import { tetradKnowledge } from '#shared/knowledge/tetrad.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { addDataFlags } from './data-flags.ts'
import { loadData, type LoadFlags, printWarnings, readParsed } from './load.ts'
import { beliefsText, examineBeliefs } from './print-beliefs.ts'
import { addReadFlags } from './read-flags.ts'
import { print, printJson } from './terminal.ts'

type KnowledgeFlags = LoadFlags & { format?: 'json' | 'tetrad'; prices?: boolean; json?: boolean }

export function define(command: Command): void {
  command
    .description('check a knowledge file, test and price it on data, or convert it')
    .argument('<file>', 'Sewall’s JSON or Tetrad’s text')
    .argument('[data...]', 'data to match its names to, and to test its independences on')
    .option('--prices', 'search once for each belief, and show what it costs')
    .addOption(
      new Option('--format <name>', 'print it as a file of this format')
        .choices(['json', 'tetrad'])
        .conflicts(['prices', 'json']),
    )
    .option('--json', 'print the check as JSON')
  addDataFlags(command)
  addReadFlags(command)
  command.action(examine)
}

async function examine(file: string, paths: string[], flags: KnowledgeFlags): Promise<void> {
  if (flags.prices && paths.length === 0)
    throw new InputError('--prices needs data. Name them after the knowledge file.')
  const loaded = paths.length > 0 ? await loadData(paths, { ...flags, knowledge: file }) : undefined
  const knowledge = loaded?.knowledge ?? (await readParsed(file, parseKnowledge))
  const prepared = loaded && prepare(loaded.source, loaded.settings, knowledge)
  const data = prepared?.summary
  const variables = data?.variables ?? namedIn(knowledge)
  refuseConflicts([...knowledge, ...(data?.implied ?? [])], data ? variables : withUnnamed(variables))
  if (flags.format === 'json') return print(knowledgeJson(knowledge).trimEnd())
  if (flags.format === 'tetrad') {
    const { text, lost } = tetradKnowledge(knowledge, variables)
    print(text.trimEnd())
    return printWarnings(lost)
  }
  const beliefs = await examineBeliefs(
    knowledge,
    prepared,
    flags.prices && loaded ? { ...loaded, options: searchOptionsSchema.parse({}) } : undefined,
  )
  if (flags.json) printJson({ beliefs })
  else
    print(
      `${beliefsText(beliefs)}\n\nNo conflict was found${data ? ', and every name is a column of the data' : ''}.`,
    )
}
