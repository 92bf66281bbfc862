import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, expect, type Page } from '@playwright/test'

/** A user's shell: the machine's own Node, not the one that npm scripts get, and none of this project's settings. */
export const userEnvironment: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|loglevel))/.test(name),
    ),
  ),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

/** Returns the command's output, and fails the test unless it exits with 0. */
export function run(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env: userEnvironment, encoding: 'utf8' })
  expect(status, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0)
  return stdout
}

/** Starts a program that opens Sewall's window, and hands its page to `drive`. The window is then closed. */
export async function withWindow(
  command: string,
  args: string[],
  userData: string,
  drive: (page: Page) => Promise<void>,
) {
  const child = spawn(command, [...args, `--user-data-dir=${userData}`, '--remote-debugging-port=0'], {
    env: userEnvironment,
    stdio: 'ignore',
  })
  const exited = once(child, 'exit')
  try {
    const portFile = join(userData, 'DevToolsActivePort')
    const port = () => (existsSync(portFile) ? parseInt(readFileSync(portFile, 'utf8')) : 0)
    await expect.poll(port).toBeGreaterThan(0)
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`)
    const [context] = browser.contexts()
    await drive(context.pages()[0] ?? (await context.waitForEvent('page')))
  } finally {
    child.kill()
    await exited
  }
}

/** A sample's diagram needs the engine, its threads and SQLite. */
export async function expectSampleSearched(page: Page) {
  await page.getByRole('button', { name: /Fighting forest fires/ }).click()
  await expect(page.locator('[data-variable=finishTime]')).toBeVisible()
}
