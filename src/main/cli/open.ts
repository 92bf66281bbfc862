import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import type { Command } from 'commander'
import { InputError } from '#shared/errors.ts'
import { isLinuxRoot, isSandboxAbort, sandboxCures, sandboxWarning } from './sandbox.ts'
import { warn } from './terminal.ts'

const NO_ELECTRON = `Electron, which draws the window, could not be downloaded. It comes from GitHub at the first start.
  - Behind a proxy, set ELECTRON_GET_USE_PROXY=1 and HTTPS_PROXY to the proxy's address, and try again.
  - To use a mirror, set ELECTRON_MIRROR to its address and try again.
  - On Linux x64 with only the npm registry in reach, run "npm run start:offline" in Sewall's folder.
  - The command line needs no window: try "npm run demo" there, or "sewall --help".`

/** How long to wait for the rest of Electron's messages once it has ended; a process that it started may outlive it. */
const LAST_WORDS_MS = 500

export function define(command: Command): void {
  command
    .description('Open the window, on a session or on data files.')
    .argument('[files...]', 'a .sewall session, or data files')
    .allowUnknownOption()
    .action(open)
}

/** Words that begin with two dashes are Electron's own switches, such as `--user-data-dir=FOLDER`. */
async function open(words: string[]): Promise<void> {
  const missing = words.find((word) => !word.startsWith('--') && !existsSync(word))
  if (missing !== undefined) throw new InputError(`There is no file "${missing}".`)
  const electron = electronPath()
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw new InputError('There is no display to open a window on. "sewall search" works without one.')

  const warning = sandboxWarning(words)
  if (warning) warn(warning)
  const switches = isLinuxRoot() ? ['--no-sandbox'] : []
  const rest = words.map((word) => (word.startsWith('--') ? word : resolve(word)))
  process.exitCode = await run(electron, [resolve(import.meta.dirname, '../..'), ...switches, ...rest])
}

/** Runs Electron to its end, and returns its exit code. An abort for want of a sandbox is put into plain words. */
async function run(electron: string, args: string[]): Promise<number> {
  const child = spawn(electron, args, {
    stdio: ['inherit', 'inherit', 'pipe'],
    // An editor that is built on Electron may leave this set in its terminal.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal))

  let lacksSandbox = false
  const lines = createInterface(child.stderr).on('line', (line) => {
    // What follows the abort is only its consequence.
    lacksSandbox ||= isSandboxAbort(line)
    if (!lacksSandbox) process.stderr.write(`${line}\n`)
  })
  const drained = once(lines, 'close')
  const [code] = await once(child, 'exit')
  await Promise.race([drained, setTimeout(LAST_WORDS_MS, undefined, { ref: false })])
  child.stderr.destroy()
  if (lacksSandbox && code !== 0) throw new InputError(sandboxCures(electron))
  return code ?? 1
}

/** Outside Electron, its package gives the path of the program, and downloads it if need be. */
function electronPath(): string {
  let path: string
  try {
    path = createRequire(import.meta.url)('electron')
  } catch {
    throw new InputError(NO_ELECTRON)
  }
  if (!existsSync(path))
    throw new InputError(`Electron is not at ${path}. Check ELECTRON_OVERRIDE_DIST_PATH.`)
  return path
}
