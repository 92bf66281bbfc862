import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { CLI, scratchFiles, sewall } from '../../support/cli.ts'

const file = scratchFiles()
const MODULES = resolve(CLI, '../../../node_modules')

test('a missing file is named before any window opens', () => {
  expect(sewall('open', file('absent.csv'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('absent.csv'),
  })
})

/** Opens the window of an installation whose Electron is yet to be downloaded, and returns how that failed. */
async function failedDownload(settings: NodeJS.ProcessEnv) {
  const env = { NODE_PATH: MODULES, electron_config_cache: file('cache'), ...settings }
  cpSync(dirname(CLI), file('out/main'), { recursive: true })
  file('package.json', '{ "type": "module" }')
  mkdirSync(file('node_modules/electron'), { recursive: true })
  for (const name of ['package.json', 'index.js', 'install.js', 'checksums.json'])
    cpSync(join(MODULES, 'electron', name), file(`node_modules/electron/${name}`))
  return promisify(execFile)(process.execPath, [file('out/main/cli.js'), 'open'], { env }).catch(
    (error) => error,
  )
}

/** A mirror or a proxy that has nothing to give, and counts the requests. */
async function emptyServer() {
  const state = { asked: 0, address: '' }
  const server = createServer((_request, response) => response.writeHead(404).end(String(++state.asked)))
  server.on('connect', (_request, socket) => socket.end(`HTTP/1.1 403 ${++state.asked}\r\n\r\n`))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  state.address = `127.0.0.1:${(server.address() as AddressInfo).port}`
  return state
}

test('when Electron cannot be downloaded, the message names the ways on', async () => {
  const mirror = await emptyServer()
  const failure = await failedDownload({ ELECTRON_MIRROR: `http://${mirror.address}/` })
  expect(mirror.asked).toBeGreaterThan(0)
  expect(failure.code).toBe(2)
  expect(failure.stderr).toMatch(
    /ELECTRON_GET_USE_PROXY=1 and HTTPS_PROXY[^]*ELECTRON_MIRROR[^]*start:offline[^]*command line/,
  )
})

test('the two variables that the message names send the download through a proxy', async () => {
  const [mirror, proxy] = [await emptyServer(), await emptyServer()]
  const settings = { ELECTRON_MIRROR: `https://${mirror.address}/`, HTTPS_PROXY: `http://${proxy.address}` }
  await failedDownload(settings)
  expect(proxy.asked).toBe(0)
  await failedDownload({ ...settings, ELECTRON_GET_USE_PROXY: '1' })
  expect(proxy.asked).toBeGreaterThan(0)
})
