import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFiles } from '../support/cli.ts'

const file = scratchFiles()
const ROOT = resolve(import.meta.dirname, '../..')

function lint(path: string) {
  const command = ['node_modules/oxlint/bin/oxlint', '--config', '.oxlintrc.json', '--format', 'unix', path]
  return spawnSync(process.execPath, command, { cwd: ROOT, encoding: 'utf8' }).stdout
}

test('the linter refuses an import from a later layer, and a cycle even of types', () => {
  const shared = join(dirname(file('unused.txt', '')), 'src/shared')
  const sources = {
    'graph/early.ts': "import type { Late } from '../fit/late.ts'\nexport type Early = Late[]",
    'fit/late.ts': "import type { Early } from '../graph/early.ts'\nexport type Late = { early?: Early }",
  }
  for (const [name, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(shared, name)), { recursive: true })
    writeFileSync(join(shared, name), text)
  }
  const stdout = lint(shared)
  expect(stdout.match(/\w+(?=\.ts:.*sewall\(layers\))/g)).toEqual(['early'])
  expect(stdout).toContain('import(no-cycle)')
})

test('the linter refuses an effect that may return something other than a clean-up', () => {
  const refused = [
    'useEffect(() => element.scrollTo(0, 0), [])',
    'useLayoutEffect(() => ready && seek(), [])',
    'React.useEffect(() => { if (ready) return element.scrollIntoView() })',
    'useEffect(function () { return promise })',
    'useEffect(async () => { await seek() })',
    'useEffect(seek, [])',
  ]
  const allowed = [
    'useEffect(() => { element.scrollTo(0, 0) }, [])',
    'useEffect(() => () => stop(), [])',
    'useEffect(() => { if (!ready) return undefined; const size = () => { return 1 }; return () => stop(size) })',
    'useMemo(() => seek(), [])',
  ]
  const source = file('effects.ts', [...refused, ...allowed].join(';\n'))
  const stdout = lint(source)
  const lines = [...stdout.matchAll(/:(\d+):\d+: .*sewall\(effect-result\)/g)].map((match) =>
    Number(match[1]),
  )
  expect(lines.sort()).toEqual(refused.map((_, at) => at + 1))
})
