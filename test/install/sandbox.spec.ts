import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { expect, ROOT } from '../e2e/support.ts'
import { HOME, type Machine, test } from './restricted-machine.ts'
import { attempt, confinementOf, run, SANDBOXED, UNCONFINED, withWindow } from './support.ts'

const RUNTIME = dirname(createRequire(import.meta.url)('electron'))

/** Gives the user a built clone with Electron in the folder `runtime`, and returns what `npm start` then runs. */
async function giveClone(machine: Machine, runtime: string) {
  for (const path of [
    'package.json',
    'out',
    'resources',
    'node_modules/electron',
    'node_modules/better-sqlite3',
  ])
    await machine.give(join(ROOT, path), `sewall/${path}`)
  await machine.give(process.execPath, 'node')
  await machine.give(RUNTIME, runtime)
  const setting = `ELECTRON_OVERRIDE_DIST_PATH=${HOME}/${runtime}`
  return ['env', setting, `${HOME}/node`, `${HOME}/sewall/out/main/cli.js`, 'open']
}

test('without user namespaces, open names the commands that give a sandboxed window', async ({ machine }) => {
  const open = await giveClone(machine, "Sewall's-electron")
  const { status, stderr } = await attempt(machine.asUser(...open))
  expect(status).toBe(2)
  expect(stderr).toMatch(/^error: The window did not open.*restricts user namespaces/)
  expect(stderr).not.toContain('FATAL')

  const cure = [...stderr.matchAll(/^ +sudo (.*)/gm)].map(([, command]) => command)
  await run(machine.asRoot('sh', '-ec', cure.join('\n')))
  const said = await withWindow(machine.asUser(...open), async (page) =>
    expect(await confinementOf(page)).toEqual(SANDBOXED),
  )
  expect(said).not.toContain('sandbox is off')

  const barred = await attempt(machine.asUser('setpriv', '--no-new-privs', ...open))
  expect(barred).toMatchObject({ status: 2, stderr: expect.stringContaining('may not become root here') })
})

test('the helper is not offered as a cure in a path with a space, where it cannot work', async ({
  machine,
}) => {
  const open = await giveClone(machine, 'my electron')
  const { status, stderr } = await attempt(machine.asUser(...open))
  expect(status).toBe(2)
  expect(stderr).toContain('a path with a space')
  expect(stderr).not.toContain('sudo')
})

test('open says so whenever the sandbox is off', async ({ machine }) => {
  const open = await giveClone(machine, 'electron')
  const starts = {
    'as --no-sandbox asks': machine.asUser(...open, '--no-sandbox'),
    'as ELECTRON_DISABLE_SANDBOX asks': machine.asUser('env', 'ELECTRON_DISABLE_SANDBOX=1', ...open),
    'because it cannot run as root': machine.asRoot('env', `XAUTHORITY=${HOME}/.Xauthority`, ...open),
  }
  for (const [reason, command] of Object.entries(starts)) {
    const said = await withWindow(command, async (page) =>
      expect(await confinementOf(page)).toEqual(UNCONFINED),
    )
    expect(said).toContain(`warning: Chromium's sandbox is off, ${reason}.`)
  }
})
