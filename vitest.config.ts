import { defineConfig } from 'vitest/config'

const testTimeout = 60_000
/** Files that share a process load and compile the source once. */
const shared = { testTimeout, isolate: false }
/** Each of these needs a process of its own: the page's modules hold its state, and the drives' tests patch `fs`. */
const ISOLATED = ['test/renderer/**/*.test.ts', 'test/main/session/drives.test.ts']

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['test/{shared,main}/**/*.test.ts'], exclude: ISOLATED, ...shared } },
      { test: { name: 'isolated', include: ISOLATED, testTimeout } },
      { test: { name: 'data', include: ['test/data/**/*.test.ts'], ...shared } },
      { test: { name: 'peers', include: ['test/peers/**/*.test.ts'], ...shared } },
    ],
  },
})
