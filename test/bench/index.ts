/** `npm run bench -- [--full] [SECTION]...` runs the named sections, or all of them, and prints Markdown. */

import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { messageOf } from '#shared/errors.ts'
import { Bench, figure, type Section } from './bench.ts'

const { values, positionals } = parseArgs({ options: { full: { type: 'boolean' } }, allowPositionals: true })
const known = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? [])
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no section "${unknown}". Choose from: ${known.join(', ')}.`)
  process.exit(2)
}

const bench = new Bench(values.full ?? false, mkdtempSync(join(tmpdir(), 'sewall-bench-')))
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0].model.trim()}`)
for (const name of positionals.length > 0 ? positionals : known) {
  const start = performance.now()
  try {
    const section: Section = await import(`./${name}.bench.ts`)
    console.log(`\n## ${section.title}\n`)
    await section.run(bench)
  } catch (error) {
    bench.unmeasured(`the rest of "${name}"`, messageOf(error))
    process.exitCode = 1
  }
  console.log(`\n(\`${name}\` took ${figure((performance.now() - start) / 1000)} s)`)
}
rmSync(bench.folder, { recursive: true })

const count = (met: boolean | undefined) => bench.verdicts.filter((verdict) => verdict.met === met).length
console.log(`\nTargets: ${count(true)} met, ${count(false)} missed, ${count(undefined)} not measured.`)
