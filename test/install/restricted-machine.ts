/**
 * A throwaway view of this machine on which, as on Ubuntu 24.04, a program gets no user namespace.
 *
 * It is an overlay of the root file system whose changes stay in memory, mounted where only the test's own processes
 * see it. Commands are chrooted into it, and the kernel refuses user namespaces to a chrooted process.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test as base } from '../e2e/support.ts'
import { attempt, type Command, run } from './support.ts'

export const HOME = '/home/sewall-test'
const NOBODY = 65534

/** The mounts last until standard input closes. */
const MOUNT = `
  mount -t tmpfs tmpfs "$1"
  cd "$1"
  mkdir changes work root
  mount -t overlay overlay -o lowerdir=/,upperdir=changes,workdir=work root
  mount -t tmpfs tmpfs root/tmp
  for shared in /proc /sys /dev /tmp/.X11-unix; do mkdir -p "root$shared"; mount --rbind "$shared" "root$shared"; done
  echo mounted
  exec cat`

export interface Machine {
  asRoot(...command: Command): Command
  /** As an ordinary user, who has a display. */
  asUser(...command: Command): Command
  /** Copies a file or a folder to a path in the user's home, as the user's own. */
  give(source: string, path: string): Promise<void>
}

export const test = base.extend<{ machine: Machine }>({
  machine: async ({ file }, provide) => {
    expect(process.getuid?.(), 'This test mounts file systems, and so needs root.').toBe(0)
    const folder = file('machine')
    mkdirSync(folder)
    const holder = spawn('unshare', ['--mount', '--propagation=private', 'sh', '-ec', MOUNT, 'sh', folder], {
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    const exited = once(holder, 'exit')
    try {
      expect(String(await Promise.race([once(holder.stdout, 'data'), exited]))).toBe('mounted\n')
      const enter = ['nsenter', '--mount', `--target=${holder.pid}`, 'chroot']
      const settings = [`PATH=/usr/bin:/bin`, `HOME=${HOME}`, `DISPLAY=${process.env.DISPLAY}`]
      const machine: Machine = {
        asRoot: (...command) => [...enter, `${folder}/root`, ...command],
        asUser: (...command) => [
          ...enter,
          `--userspec=${NOBODY}:${NOBODY}`,
          `${folder}/root`,
          ...['env', '--ignore-environment', `--chdir=${HOME}`, ...settings, ...command],
        ],
        async give(source, path) {
          const target = `/proc/${holder.pid}/root${folder}/root${HOME}/${path}`
          mkdirSync(dirname(target), { recursive: true })
          cpSync(source, target, { recursive: true, dereference: true })
          await run(machine.asRoot('chown', '-R', `${NOBODY}:${NOBODY}`, HOME))
        },
      }
      await machine.give(process.env.XAUTHORITY ?? file('no-authority', ''), '.Xauthority')
      expect(await attempt(machine.asUser('unshare', '--user', 'true'))).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('Operation not permitted'),
      })
      await provide(machine)
    } finally {
      holder.stdin.end()
      await exited
    }
  },
})
