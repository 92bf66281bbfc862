import { defineConfig } from 'vitest/config'

const testTimeout = 60_000
/** Files that share a process load and compile the source once. */
const shared = { testTimeout, isolate: false }

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['test/{shared,main}/**/*.test.ts'], ...shared } },
      // The page's modules hold its state, so each file of these gets its own.
      { test: { name: 'page', include: ['test/renderer/**/*.test.ts'], testTimeout } },
      { test: { name: 'data', include: ['test/data/**/*.test.ts'], ...shared } },
      { test: { name: 'peers', include: ['test/peers/**/*.test.ts'], ...shared } },
    ],
  },
})
