import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFiles } from '../support/cli.ts'

interface Entry {
  version: string
  gypfile?: boolean
  hasInstallScript?: boolean
  optionalDependencies?: Record<string, string>
  os?: string[]
  cpu?: string[]
}

const ROOT = resolve(import.meta.dirname, '../..')
const file = scratchFiles()
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const lock = readFileSync(join(ROOT, 'package-lock.json'), 'utf8')
const packages = new Map<string, Entry>(Object.entries(JSON.parse(lock).packages))

test('the lock tells npm not to compile better-sqlite3', () => {
  expect(packages.get('node_modules/better-sqlite3')!.gypfile, 'Run node scripts/mend-lock.ts').toBe(false)
})

test.each(['\n', '\r\n'])('a lock that npm has rewritten is mended, with its line ends %j', (end) => {
  const script = file('scripts/mend-lock.ts')
  cpSync(join(ROOT, 'scripts/mend-lock.ts'), script)
  file('package.json', '{ "type": "module" }')
  const whole = lock.replaceAll(/\r?\n/g, end)
  const rewritten = whole.replace(/,\s+"gypfile": false/, '')
  expect(rewritten).not.toContain('gypfile')
  const path = file('package-lock.json', rewritten)
  execFileSync(process.execPath, [script])
  expect(readFileSync(path, 'utf8')).toBe(whole)
})

test('each install script is allowed or refused by name, so that npm has none to warn of', () => {
  const scripted = [...packages]
    .filter(([path, { hasInstallScript }]) => path && hasInstallScript)
    .map(([path]) => path.split('node_modules/').at(-1))
  expect(Object.keys(manifest.allowScripts)).toEqual(expect.arrayContaining(scripted))
})

test('Node is pinned, since not every release of its package has a build for every system', () => {
  expect(manifest.devDependencies.node).toBe(packages.get('node_modules/node')!.version)
})

/** The entry that the package at `path` gets for `name`, by Node's rule of the nearest node_modules. */
function entryOf(path: string, name: string): Entry | undefined {
  const entry = packages.get(`${path}/node_modules/${name}`.replace(/^\//, ''))
  return entry || !path
    ? entry
    : entryOf(path.slice(0, Math.max(0, path.lastIndexOf('/node_modules/'))), name)
}

test('a package with native builds has them locked for Linux, macOS and Windows, on x64 and arm64', () => {
  const systems = ['linux', 'darwin', 'win32'].flatMap((os) => [`${os} x64`, `${os} arm64`])
  const native = [...packages].flatMap(([path, { optionalDependencies = {} }]) => {
    const builds = Object.keys(optionalDependencies).map((name) => entryOf(path, name))
    const locked = builds.flatMap((build) => (build?.cpu ? [`${build.os} ${build.cpu}`] : []))
    const missing = systems.filter((each) => !locked.includes(each))
    return missing.length < systems.length ? [{ path, missing }] : []
  })
  expect(native.map(({ path }) => path)).toContain('node_modules/typescript')
  expect(native.filter(({ missing }) => missing.length > 0)).toEqual([])
})
