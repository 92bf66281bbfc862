/**
 * Chromium's sandbox on Linux. It needs user namespaces, or else a helper that is setuid root. Whether a program may
 * have namespaces can depend on its path (AppArmor), so no probe can tell: Electron is started, and its abort explained.
 */
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'

const RISK = 'A fault in the window could then reach all of your files.'
const SETUID = 0o4000

/** Why this start has no sandbox, as a warning; undefined if it has one. */
export function sandboxWarning(switches: readonly string[]): string | undefined {
  const off = (reason: string): string => `warning: Chromium's sandbox is off, ${reason}. ${RISK}`
  if (switches.includes('--no-sandbox')) return off('as --no-sandbox asks')
  if (process.env.ELECTRON_DISABLE_SANDBOX !== undefined) return off('as ELECTRON_DISABLE_SANDBOX asks')
  if (isLinuxRoot())
    return `${off('because it cannot run as root')} Start Sewall as an ordinary user to keep it on.`
  return undefined
}

/** Electron refuses to start as root with its sandbox on. */
export function isLinuxRoot(): boolean {
  return process.platform === 'linux' && process.getuid?.() === 0
}

/** Whether Chromium aborts with this line for want of a sandbox. Its wording changes more often than its file names. */
export function isSandboxAbort(line: string): boolean {
  return /:FATAL:\S*\b(setuid_sandbox_host|zygote_host_impl_linux|credentials)\.cc\b/.test(line)
}

/** What is wrong, and the ways on, for the Electron at this path. */
export function sandboxCures(electron: string): string {
  return `The window did not open, because Chromium's sandbox could not start. This system restricts user namespaces,
as Ubuntu does from 24.04 on, so the sandbox needs its helper program to run as root.
  - ${helperCure(join(dirname(electron), 'chrome-sandbox'))}
  - Or install the .deb, which sets the helper up: "npm run dist" in a clone of Sewall writes it to dist/.
  - Or go without the sandbox: "npm start -- --no-sandbox", or "sewall open --no-sandbox".
    ${RISK}`
}

function helperCure(helper: string): string {
  if (/\s/.test(helper))
    return `The helper cannot work from a path with a space in it, as ${dirname(helper)} is.
    Move that folder to a path without one, and start again for the next step.`
  const status = statSync(helper, { throwIfNoEntry: false })
  if (!status) return `The helper is missing from ${dirname(helper)}. Install Sewall again.`
  if (status.uid === 0 && status.mode & SETUID)
    return `${helper} is set up, but may not become root here.
    Run Sewall from a disk that is not mounted "nosuid", and outside any container.`
  const quoted = `'${helper.replaceAll("'", "'\\''")}'`
  return `Run these two commands, now and whenever Electron is installed anew, and start again:
      sudo chown root:root ${quoted}
      sudo chmod 4755 ${quoted}`
}
