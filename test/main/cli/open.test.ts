import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { CLI, scratchFiles, sewall } from '../../support/cli.ts'

const file = scratchFiles()
const MODULES = resolve(CLI, '../../../node_modules')

test('a missing file is named before any window opens', () => {
  expect(sewall('open', file('absent.csv'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('absent.csv'),
  })
})

test('when Electron cannot be downloaded, the message names the three ways on', async () => {
  // An installation whose Electron is yet to be downloaded, and a mirror that does not have it.
  cpSync(dirname(CLI), file('out/main'), { recursive: true })
  file('package.json', '{ "type": "module" }')
  mkdirSync(file('node_modules/electron'), { recursive: true })
  for (const name of ['package.json', 'index.js', 'install.js', 'checksums.json'])
    cpSync(join(MODULES, 'electron', name), file(`node_modules/electron/${name}`))
  let asked = 0
  const mirror = createServer((_request, response) => response.writeHead(404).end(String(++asked)))
  await once(mirror.listen(0, '127.0.0.1'), 'listening')
  symlinkSync(MODULES, file('modules'))

  const env = {
    NODE_PATH: file('modules'),
    ELECTRON_MIRROR: `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/`,
    electron_config_cache: file('cache'),
  }
  const failure = await promisify(execFile)(process.execPath, [file('out/main/cli.js'), 'open'], {
    env,
  }).catch((error) => error)
  mirror.close()
  expect(asked).toBeGreaterThan(0)
  expect(failure.code).toBe(2)
  expect(failure.stderr).toMatch(/ELECTRON_MIRROR[^]*start:offline[^]*command line/)
})
