import { expect, test } from 'vitest'
import { isSandboxAbort } from '#main/cli/sandbox.ts'

// Older Chromiums log a file's name, and newer ones its path.
test.each([
  '[81:0102/060443.451491:FATAL:setuid_sandbox_host.cc(163)] The SUID sandbox helper binary was found',
  '[81:0102/060443.451491:FATAL:sandbox/linux/suid/client/setuid_sandbox_host.cc:166] The SUID sandbox helper',
  '[81:0102/060443.451491:FATAL:content/browser/zygote_host/zygote_host_impl_linux.cc:130] No usable sandbox!',
  '[81:0102/060443.451491:FATAL:sandbox/linux/services/credentials.cc:131] Check failed',
])('an abort for want of a sandbox is recognised: %s', (line) => {
  expect(isSandboxAbort(line)).toBe(true)
})

test.each([
  '[81:0102/060443.451491:FATAL:gpu_data_manager_impl_private.cc(423)] The GPU process is not usable',
  '[81:0102/060443.451491:ERROR:zygote_host_impl_linux.cc(273)] Failed to adjust OOM score of renderer',
])('any other message is not taken for one: %s', (line) => {
  expect(isSandboxAbort(line)).toBe(false)
})
