import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFiles } from '../support/cli.ts'

const file = scratchFiles()
const ROOT = resolve(import.meta.dirname, '../..')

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
  const { stdout } = spawnSync(
    process.execPath,
    ['node_modules/oxlint/bin/oxlint', '--config', '.oxlintrc.json', '--format', 'unix', source],
    { cwd: ROOT, encoding: 'utf8' },
  )
  const lines = [...stdout.matchAll(/:(\d+):\d+: .*sewall\(effect-result\)/g)].map((match) =>
    Number(match[1]),
  )
  expect(lines.sort()).toEqual(refused.map((_, at) => at + 1))
})
