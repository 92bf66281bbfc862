/** Each way of installing through npm, with npm 10 and npm 11, where there is neither Python nor a compiler. */
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, ROOT, test } from '../e2e/support.ts'
import { attempt, expectSampleSearched, run, userEnvironment, withWindow } from './support.ts'

const LOG = Array.from(
  { length: 60 },
  (_, row) => `${(row * 7) % 13},${2 * ((row * 7) % 13) + Math.sin(row)}`,
)

/** An empty folder, and a shell whose PATH holds only Node, npm, sh, and git with the tools that it calls. */
interface Place {
  cwd: string
  env: NodeJS.ProcessEnv
}

async function placeWithNpm(major: number, folder: string): Promise<Place> {
  const [cwd, bin] = ['project', 'bin'].map((name) => join(folder, name))
  for (const each of [cwd, bin]) mkdirSync(each, { recursive: true })
  await run(['npm', 'install', '--prefer-offline', '--prefix', join(folder, 'npm'), `npm@${major}`])
  symlinkSync(join(folder, 'npm/node_modules/npm/bin/npm-cli.js'), join(bin, 'npm'))
  for (const tool of ['node', 'sh', 'git', 'basename', 'sed', 'uname'])
    symlinkSync((await run(['sh', '-c', `command -v ${tool}`])).trim(), join(bin, tool))
  const env = { ...userEnvironment, PATH: bin, PYTHON: undefined, npm_config_prefer_offline: 'true' }
  expect(parseInt(await run(['npm', '--version'], { cwd, env }))).toBe(major)
  return { cwd, env }
}

/** Both run side by side, to save time. */
async function withEachNpm(file: (name: string) => string, check: (place: Place) => Promise<void>) {
  const results = await Promise.allSettled(
    [10, 11].map((major) =>
      test.step(`npm ${major}`, async () => check(await placeWithNpm(major, file(`npm-${major}`)))),
    ),
  )
  for (const result of results) if (result.status === 'rejected') throw result.reason
}

/** Warnings that are the user's to settle: an old Node, their own settings, and whether they trust Sewall's script. */
const USERS_OWN = [
  /^EBADENGINE/,
  /^Unknown (env|user|global) config/,
  /^install-scripts(| 1 package has .*| +sewall@.*| Run `npm install-scripts.*)$/,
]

/** npm succeeds, and warns of nothing else. */
async function expectQuietNpm(args: string[], place: Place) {
  const { status, stderr } = await attempt(['npm', ...args], place)
  expect(status, stderr).toBe(0)
  const warnings = [...stderr.matchAll(/^npm warn (.*)/gm)].map(([, text]) => text)
  expect(warnings.filter((text) => !USERS_OWN.some((pattern) => pattern.test(text)))).toEqual([])
}

/** Installs into an empty folder, then searches and opens the window as a user would. */
async function expectWorkingInstall(spec: string, place: Place) {
  const inFolder = (name: string) => join(place.cwd, name)
  writeFileSync(inFolder('package.json'), '{}')
  await expectQuietNpm(['install', spec], place)
  const sewall = inFolder('node_modules/.bin/sewall')

  writeFileSync(inFolder('log.csv'), ['dose,response', ...LOG].join('\n'))
  const search = [sewall, 'search', 'log.csv', '--outcome', 'response']
  const { models } = JSON.parse(await run([...search, '--json'], place))
  expect(models[0].arcs).toMatchObject([{ from: 'dose', to: 'response', estimate: expect.closeTo(2, 1) }])

  const hasSqlite = Number(await run(['node', '-p', 'process.versions.napi'], place)) >= 10
  const saved = await attempt([...search, '--session', 'log.sewall'], place)
  expect(saved.status).toBe(hasSqlite ? 0 : 2)
  expect(saved.stderr.includes('Sessions need Node 22')).toBe(!hasSqlite)
  expect(existsSync(inFolder('log.sewall'))).toBe(hasSqlite)

  if (process.env.ELECTRON_OVERRIDE_DIST_PATH)
    await run(['bash', inFolder('node_modules/sewall/scripts/offline-electron.sh')])
  await withWindow([sewall, 'open', `--user-data-dir=${inFolder('user-data')}`], expectSampleSearched)
}

test('the packed tarball gives a working command and window', async ({ file }) => {
  const packed = await run(['npm', 'pack', '--silent', '--pack-destination', file('.')], { cwd: ROOT })
  await withEachNpm(file, (place) => expectWorkingInstall(file(packed.trim().split('\n').at(-1)!), place))
})

// For a git URL, npm runs the whole of `npm install` in a fresh clone.
test('a git URL gives a working command and window', async ({ file }) => {
  // A repository of the files as they are now, committed or not.
  const cwd = file('repository')
  const paths = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  })
  for (const path of paths.split('\0').filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, path), join(cwd, path))
  await run(['git', 'init', '--quiet'], { cwd })
  await run(['git', 'add', '.'], { cwd })
  await run(['git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '-qm', 'Test'], {
    cwd,
  })
  await withEachNpm(file, (place) => expectWorkingInstall(`git+${pathToFileURL(cwd)}`, place))
})

test('npm ci works in a clone, however npm has rewritten the lock', async ({ file }) => {
  // The build and its tools would take most of the time. They are left out, and the project's Node is lent.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  manifest.devDependencies = {}
  manifest.scripts.build = 'exit 0'

  await withEachNpm(file, async (place) => {
    place.env.PATH = dirname(process.execPath) + delimiter + place.env.PATH
    for (const path of ['.npmrc', 'package-lock.json', 'scripts/mend-lock.ts'])
      cpSync(join(ROOT, path), join(place.cwd, path))
    writeFileSync(join(place.cwd, 'package.json'), JSON.stringify(manifest))
    const lock = () => JSON.parse(readFileSync(join(place.cwd, 'package-lock.json'), 'utf8')).packages

    // A first install, one that changes no package, and one that does.
    for (const args of [['install'], ['install'], ['install', 'commander']]) {
      await expectQuietNpm(args, place)
      expect(lock()['node_modules/better-sqlite3'].gypfile, `after npm ${args.join(' ')}`).toBe(false)
    }
    await expectQuietNpm(['ci'], place)
    const query = `new (require('better-sqlite3'))().prepare('SELECT 6 * 7').pluck().get()`
    expect(await run(['node', '-p', query], place)).toBe('42\n')
  })
})
