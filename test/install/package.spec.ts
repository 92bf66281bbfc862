import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, ROOT, test } from '../e2e/support.ts'
import { expectSampleSearched, run, userEnvironment, withWindow } from './support.ts'

const LOG = Array.from(
  { length: 60 },
  (_, row) => `${(row * 7) % 13},${2 * ((row * 7) % 13) + Math.sin(row)}`,
)

type File = (name: string, content?: string) => string

/** Installs into an empty folder, then searches and opens the window as a user would. */
async function expectWorkingInstall(spec: string, file: File) {
  const folder = file('project')
  mkdirSync(folder)
  file('project/package.json', '{}')
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', spec)
  const sewall = join(folder, 'node_modules/.bin/sewall')

  const search = ['search', file('log.csv', ['dose,response', ...LOG].join('\n')), '--outcome', 'response']
  const { models } = JSON.parse(run(folder, sewall, ...search, '--json'))
  expect(models[0].arcs).toMatchObject([{ from: 'dose', to: 'response', estimate: expect.closeTo(2, 1) }])

  const hasSqlite = Number(run(folder, 'node', '-p', 'process.versions.napi')) >= 10
  const saved = spawnSync(sewall, [...search, '--session', file('log.sewall')], {
    env: userEnvironment,
    encoding: 'utf8',
  })
  expect(saved.status).toBe(hasSqlite ? 0 : 2)
  expect(saved.stderr.includes('Sessions need Node 22')).toBe(!hasSqlite)
  expect(existsSync(file('log.sewall'))).toBe(hasSqlite)

  if (process.env.ELECTRON_OVERRIDE_DIST_PATH)
    run(folder, 'bash', 'node_modules/sewall/scripts/offline-electron.sh')
  await withWindow(sewall, ['open'], file('user-data'), expectSampleSearched)
}

test('the packed tarball gives a working command and window', async ({ file }) => {
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', file('.'))
    .trim()
    .split('\n')
    .at(-1)!
  await expectWorkingInstall(file(tarball), file)
})

test('a git URL gives a working command and window', async ({ file }) => {
  // A repository of the files as they are now, committed or not.
  const repository = file('repository')
  const paths = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')
  for (const path of paths.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, path), join(repository, path))
  run(repository, 'git', 'init', '--quiet')
  run(repository, 'git', 'add', '.')
  run(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@localhost',
    'commit',
    '--quiet',
    '-m',
    'Test',
  )
  await expectWorkingInstall(`git+${pathToFileURL(repository)}`, file)
})
