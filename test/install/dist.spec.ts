import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { FuseV1Options as Fuse, getCurrentFuseWire } from '@electron/fuses'
import { expect, ROOT } from '../e2e/support.ts'
import { HOME, test } from './restricted-machine.ts'
import { attempt, confinementOf, expectSampleSearched, run, SANDBOXED, withWindow } from './support.ts'

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const UNPACKED = join(ROOT, 'dist/linux-unpacked')
const DEB = join(ROOT, `dist/sewall_${version}_amd64.deb`)
const TARBALL = join(ROOT, `dist/sewall-${version}-linux-x64.tar.gz`)
const ENTRY = '/usr/share/applications/app.sewall.workbench.desktop'

// Lightly compressed packages are not left where they could pass for a release.
const removePackages = () => [DEB, TARBALL].forEach((path) => rmSync(path, { force: true }))
test.beforeAll(async () => {
  removePackages()
  await run([process.execPath, 'scripts/dist.ts', '--quick'], { cwd: ROOT })
})
test.afterAll(removePackages)

test('the app has hardened fuses', async () => {
  const [off, on] = ['0', '1'].map((state) => state.charCodeAt(0))
  expect(await getCurrentFuseWire(join(UNPACKED, 'sewall-app'))).toMatchObject({
    [Fuse.RunAsNode]: off,
    [Fuse.EnableNodeOptionsEnvironmentVariable]: off,
    [Fuse.EnableNodeCliInspectArguments]: off,
    [Fuse.GrantFileProtocolExtraPrivileges]: off,
    [Fuse.EnableEmbeddedAsarIntegrityValidation]: on,
    [Fuse.OnlyLoadAppFromAsar]: on,
  })
})

test('the .deb installs, starts sandboxed without user namespaces, and is removed', async ({ machine }) => {
  await machine.give(DEB, 'sewall.deb')
  await run(machine.asRoot('dpkg', '--install', `${HOME}/sewall.deb`))

  expect(await run(machine.asUser('desktop-file-validate', ENTRY))).toBe('')
  const entry = await run(machine.asUser('cat', ENTRY))
  const field = (name: string) => new RegExp(`^${name}=(.*)`, 'm').exec(entry)![1]
  await run(machine.asUser('test', '-s', `/usr/share/icons/hicolor/512x512/apps/${field('Icon')}.png`))
  await machine.give(join(ROOT, 'test/fixtures/format-1.sewall'), 'my study.sewall')
  expect(await run(machine.asUser('gio', 'info', 'my study.sewall'))).toContain(
    'content-type: application/x-sewall',
  )
  expect(await run(machine.asUser('gio', 'mime', 'application/x-sewall'))).toMatch(
    new RegExp(`^Default application.*: ${basename(ENTRY)}`),
  )

  // What a double click runs.
  const exec = field('Exec').split(' ')
  const opening = exec.map((word) => (word === '%F' ? `${HOME}/my study.sewall` : word))
  await withWindow(machine.asUser(...opening), async (page) => {
    await expect(page.locator('[data-variable=finishTime]').first()).toBeVisible()
    expect(await confinementOf(page)).toEqual(SANDBOXED)
  })
  await withWindow(machine.asUser('sewall-app', `--user-data-dir=${HOME}/fresh`), async (page) => {
    await expectSampleSearched(page)
    expect(await confinementOf(page)).toEqual(SANDBOXED)
  })

  await run(machine.asRoot('dpkg', '--purge', 'sewall'))
  expect(
    await attempt(machine.asRoot('ls', '-d', '/opt/sewall', '/usr/bin/sewall-app', ENTRY)),
  ).toMatchObject({
    status: 2,
    stdout: '',
  })
})

test('the .deb depends on the package of every library that its programs link to', async () => {
  const programs = readdirSync(UNPACKED, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /^(sewall-app|chrome-sandbox|chrome_crashpad_handler|lib.*\.so[.\d]*)$|(better_sqlite3|linux-x64)\.node$/.test(
      path,
    ),
  )
  const shipped = join(ROOT, 'node_modules/better-sqlite3/prebuilds/linux-x64.node')
  const headers = await run(['objdump', '--private-headers', shipped, ...programs], { cwd: UNPACKED })
  const libraries = new Set([...headers.matchAll(/NEEDED +(\S+)/g)].map(([, name]) => name))
  const patterns = [...libraries]
    .filter((name) => !programs.includes(name))
    .map((name) => `*-linux-gnu/${name}`)
  const owners = (await run(['dpkg-query', '--search', ...patterns])).match(/^[^: ]+(?=:)/gm)!
  expect(owners).toContain('libnss3')
  const depends = (await run(['dpkg-deb', '--field', DEB, 'Depends'])).split(/[\s,|]+/)
  expect(owners.filter((name) => !depends.includes(name))).toEqual([])
})

test('the tarball starts with the sandbox or not at all', async ({ machine }) => {
  await machine.give(TARBALL, 'sewall.tar.gz')
  await run(machine.asUser('tar', 'xf', 'sewall.tar.gz'))
  const folder = `${HOME}/${basename(TARBALL, '.tar.gz')}`
  const refused = await attempt(machine.asUser(`${folder}/sewall-app`))
  expect(refused.status).not.toBe(0)
  expect(refused.stderr).toContain(`${folder}/chrome-sandbox is owned by root and has mode 4755`)

  await run(machine.asRoot('chown', 'root:root', `${folder}/chrome-sandbox`))
  await run(machine.asRoot('chmod', '4755', `${folder}/chrome-sandbox`))
  await withWindow(machine.asUser(`${folder}/sewall-app`), async (page) => {
    await expectSampleSearched(page)
    expect(await confinementOf(page)).toEqual(SANDBOXED)
  })
})
