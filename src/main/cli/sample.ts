import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { listFlag, shellWord, valueFlag } from '#shared/data/flag.ts'
import { InputError } from '#shared/errors.ts'
import { knowledgeJson } from '#shared/knowledge/file.ts'
import { sampleNamed, samples } from '#shared/present/samples/index.ts'
import { readText } from '../files/read.ts'
import { explained } from '../session/faults.ts'
import { replaceFile } from '../session/replace-file.ts'
import { csvPieces, matrixText } from './source-text.ts'
import { print, textTable } from './terminal.ts'

interface SampleFlags {
  to: string
  force?: boolean
}

export function define(command: Command): void {
  command
    .description('write a sample’s data and knowledge to files, or list the samples')
    .argument('[name]', samples.map(({ id }) => id).join(', '))
    .option('--to <folder>', 'where to write them', '.')
    .option('--force', 'replace files of the same names that hold something else')
    .action((name: string | undefined, flags: SampleFlags) =>
      name === undefined
        ? print(
            textTable(
              samples.map(({ id, description }) => [id, description]),
              'l',
              '',
            ),
          )
        : write(name, flags),
    )
}

async function write(name: string, { to, force }: SampleFlags): Promise<void> {
  const sample = sampleNamed(name)
  const { source, settings, knowledge, truth } = sample.load()
  const dataPath = join(to, source.kind === 'table' ? `${name}.csv` : `${name}.cov.txt`)
  const knowledgePath = join(to, `${name}.knowledge.json`)
  const files = new Map([
    [dataPath, source.kind === 'table' ? [...csvPieces(source)].join('') : matrixText(source)],
    [knowledgePath, knowledgeJson(knowledge)],
  ])
  if (truth) files.set(join(to, `${name}.truth.json`), `${JSON.stringify(truth, undefined, 2)}\n`)

  for (const [path, text] of files)
    if (!force && existsSync(path) && (await readText(path)) !== text)
      throw new InputError(
        `${path} exists and holds something else. Choose another folder with --to, or add --force.`,
      )
  try {
    mkdirSync(to, { recursive: true })
  } catch (error) {
    throw explained(error, to)
  }
  for (const [path, text] of files) await replaceFile(path, text)

  const ignored = settings.columns.filter(({ use }) => use === 'ignored').map(({ column }) => column)
  const flags = [
    valueFlag('knowledge', knowledgePath),
    ...(ignored.length > 0 ? [listFlag('ignore', ignored)] : []),
  ]
  print(`${sample.title}. ${sample.description}\nWrote ${[...files.keys()].join(', ')}. Next:`)
  print(`  sewall search ${shellWord(dataPath)} ${flags.join(' ')}`)
}
