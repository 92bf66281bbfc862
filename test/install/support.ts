import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, readlinkSync } from 'node:fs'
import { delimiter } from 'node:path'
import { chromium, expect, type Page } from '@playwright/test'

/** A user's shell: the machine's own Node, not the one that npm scripts get, and none of this project's settings. */
export const userEnvironment: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(local_prefix|loglevel))|FORCE_COLOR)/.test(name),
    ),
  ),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

/** A program and its arguments. */
export type Command = string[]

export interface Place {
  cwd?: string
  env?: NodeJS.ProcessEnv
}

/** Runs a command to its end, however it ends. */
export function attempt([program, ...args]: Command, place: Place = {}) {
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((done) =>
    execFile(program, args, { env: userEnvironment, ...place }, (error, stdout, stderr) =>
      done({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  )
}

/** Returns the command's output, and fails the test unless it exits with 0. */
export async function run(command: Command, place: Place = {}) {
  const { status, stdout, stderr } = await attempt(command, place)
  expect(status, `${command.join(' ')}\n${stdout}\n${stderr}`).toBe(0)
  return stdout
}

/**
 * Starts a command that opens Sewall's window, and hands its page to `drive`. The window is then closed, and what the
 * command wrote to standard error is returned.
 */
export async function withWindow([program, ...args]: Command, drive: (page: Page) => Promise<void>) {
  const child = spawn(program, [...args, '--remote-debugging-port=0'], {
    env: userEnvironment,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  let stderr = ''
  child.stderr.on('data', (text) => (stderr += text))
  const exited = once(child, 'exit')
  try {
    const listening = /DevTools listening on (\S+)\n/
    await expect.poll(() => stderr).toMatch(listening)
    const browser = await chromium.connectOverCDP(listening.exec(stderr)![1])
    const [context] = browser.contexts()
    await drive(context.pages()[0] ?? (await context.waitForEvent('page')))
  } finally {
    child.kill()
    await exited
  }
  return stderr
}

/** A sample's diagram needs the engine, its threads and SQLite. */
export async function expectSampleSearched(page: Page) {
  await page.getByRole('button', { name: /Fighting forest fires/ }).click()
  await expect(page.locator('[data-variable=finishTime]')).toBeVisible()
}

/** Whether the kernel confines the page's process in each way that Chromium's sandbox does. */
export async function confinementOf(page: Page) {
  await page.locator('#root > *').first().waitFor()
  const session = await page.context().browser()!.newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  const [main, renderer] = ['browser', 'renderer'].map(
    (kind) => `/proc/${processInfo.find(({ type }) => type === kind)!.id}`,
  )
  const differs = (link: string) => readlinkSync(`${renderer}/${link}`) !== readlinkSync(`${main}/${link}`)
  const filters = (folder: string) =>
    Number(/^Seccomp_filters:\s*(\d+)/m.exec(readFileSync(`${folder}/status`, 'utf8'))![1])
  return {
    systemCalls: filters(renderer) > filters(main),
    files: differs('root'),
    processes: differs('ns/pid'),
    network: differs('ns/net'),
  }
}

export const SANDBOXED = { systemCalls: true, files: true, processes: true, network: true }
export const UNCONFINED = { systemCalls: false, files: false, processes: false, network: false }
