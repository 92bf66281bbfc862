import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll } from 'vitest'

export const CLI = resolve(import.meta.dirname, '../../out/main/cli.js')

/** Runs the built command. */
export function sewall(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return { status, stdout, stderr }
}

/** Runs it with --json, and throws unless it succeeds. */
export function sewallJson(...args: string[]) {
  const { status, stdout, stderr } = sewall(...args, '--json')
  if (status !== 0) throw new Error(`sewall ${args.join(' ')} exited with ${status}:\n${stderr}`)
  return JSON.parse(stdout)
}

/** Call at the top of a test file. The function gives a path in a temporary folder, and writes `content` there. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'sewall-'))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  return (name: string, content?: string | Uint8Array) => {
    const path = join(folder, name)
    if (content !== undefined) writeFileSync(path, content)
    return path
  }
}
