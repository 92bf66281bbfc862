import type { Job } from '#shared/work.ts'

/** The jobs that a thread can be given, by name. A thread loads only the code of its own job. */
export const jobs: Record<string, () => Promise<Job<never, never, unknown>>> = {
  order: async () => (await import('#shared/search/order/restart.ts')).restartJob,
  equation: async () => (await import('#shared/fit/ahead.ts')).equationJob,
  refit: async () => (await import('#shared/fit/resampler.ts')).refitJob,
  stability: async () => (await import('#shared/analysis/checks/stability.ts')).stabilityJob,
  recovery: async () => (await import('#shared/analysis/simulate/runs-needed.ts')).recoveryJob,
  study: async () => (await import('#shared/analysis/simulate/studies/trial.ts')).studyJob,
}
