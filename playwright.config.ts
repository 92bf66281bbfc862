import { defineConfig } from '@playwright/test'

export default defineConfig({
  projects: [
    { name: 'e2e', testDir: 'test/e2e', outputDir: 'test-results/e2e' },
    // The page again, in a current Chromium over the real main process.
    { name: 'chromium', testDir: 'test/e2e', outputDir: 'test-results/chromium', grepInvert: /@electron/ },
    { name: 'install', testDir: 'test/install', outputDir: 'test-results/install', timeout: 600_000 },
  ],
  // Windows share one display, and with it the focus and the clipboard.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
