import { join } from 'node:path'
import { FuseV1Options as Fuse, getCurrentFuseWire } from '@electron/fuses'
import { expect, ROOT, test } from '../e2e/support.ts'
import { expectSampleSearched, run, withWindow } from './support.ts'

test('the unpacked Linux app has hardened fuses, starts and searches', async ({ file }) => {
  run(ROOT, process.execPath, 'scripts/dist.ts', '--dir')
  const program = join(ROOT, 'dist/linux-unpacked/sewall-app')

  const [off, on] = ['0', '1'].map((state) => state.charCodeAt(0))
  expect(await getCurrentFuseWire(program)).toMatchObject({
    [Fuse.RunAsNode]: off,
    [Fuse.EnableNodeOptionsEnvironmentVariable]: off,
    [Fuse.EnableNodeCliInspectArguments]: off,
    [Fuse.GrantFileProtocolExtraPrivileges]: off,
    [Fuse.EnableEmbeddedAsarIntegrityValidation]: on,
    [Fuse.OnlyLoadAppFromAsar]: on,
  })
  await withWindow(
    program,
    process.getuid?.() === 0 ? ['--no-sandbox'] : [],
    file('user-data'),
    expectSampleSearched,
  )
})
