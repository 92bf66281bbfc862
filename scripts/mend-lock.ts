/**
 * Puts `"gypfile": false` back into better-sqlite3's entry in package-lock.json.
 *
 * The package ships its binaries and says so in its manifest, but npm installs from the lock, and npm 10 then takes
 * the package's binding.gyp as a reason to run node-gyp, which needs Python and a compiler. Every npm reads the field
 * from the lock and none writes it, so the `dependencies` and `prepare` scripts run this after npm has written.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'

const LOCK = resolve(import.meta.dirname, '../package-lock.json')

function mend(text: string): string {
  const lock: { packages: Record<string, { gypfile?: boolean }> } = JSON.parse(text)
  lock.packages['node_modules/better-sqlite3'].gypfile = false
  // Git for Windows checks the lock out with CR LF, and npm keeps to that.
  return `${JSON.stringify(lock, null, 2)}\n`.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n')
}

if (existsSync(LOCK)) {
  const text = readFileSync(LOCK, 'utf8')
  const mended = mend(text)
  if (mended !== text) writeFileSync(LOCK, mended)
}
