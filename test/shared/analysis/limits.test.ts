import { afterEach, expect, test, vi } from 'vitest'
import { createStopFlag, threadedWork } from '#main/engine/threads.ts'
import { fitBest } from '#shared/analysis/best-fit.ts'
import { Schedule } from '#shared/analysis/schedule.ts'
import { equationsOf } from '#shared/equations/choose.ts'
import { equationJob } from '#shared/fit/ahead.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { fitEquation } from '#shared/fit/separate.ts'
import { soloWork } from '#shared/work.ts'
import { simulated, withTraits, YES_OR_NO } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

afterEach(() => vi.useRealTimers())

test('a limit is shared between a run and the analyses that follow, and each leaves its spare time to the rest', () => {
  vi.useFakeTimers({ now: 0 })
  expect(new Schedule({ timeLimit: 9 }).deadline).toBe(9000)
  const schedule = new Schedule({ timeLimit: 9 }, 0, 3)
  expect(schedule.deadline).toBe(6000)
  vi.setSystemTime(3000)
  expect(schedule.nextShare()).toBe(5000)
  vi.setSystemTime(4000)
  expect([schedule.nextShare(), schedule.nextShare()]).toEqual([6500, 9000])
  expect(new Schedule({}, 0, 2).nextShare()).toBe(Infinity)
})

/** The rows are sorted by x, so their head would be no fair sample. */
function longLog() {
  const table = simulated(20_000, 1, {
    x: (_, __, row) => row / 5000 - 2,
    failed: ({ x }, random) => Number(random.uniform() < 1 / (1 + Math.exp(-1.5 * x))),
    y: ({ failed }, random) => 2 * failed + random.normal(),
  })
  return withTraits(table, { failed: YES_OR_NO })
}
const model = modelOf('x>failed failed>y', ['x', 'failed', 'y'])

test('the best model is fitted to every row, unless time is out, and then to a sample from the whole log', async () => {
  const data = longLog()
  const { fit: whole, fitted } = await fitBest(model, data, {}, soloWork(), Date.now() + 600_000)
  expect(fitted).toBe(data)
  expect(whole.coefficients).toEqual(fitModel(model, longLog()).coefficients)

  const { fit: hurried } = await fitBest(model, longLog(), {}, soloWork(), 0)
  expect(hurried.n).toBe(2500)
  const { estimate, se } = hurried.coefficients.find(({ to }) => to === 'failed')!
  expect(Math.abs(estimate - 1.5)).toBeLessThan(3 * se!)
  expect(se).toBeLessThan(0.08)
})

test('equations that another thread fitted give the same model', async () => {
  const prepared = longLog()
  const equations = equationsOf(model, prepared).filter(({ terms }) => terms.length > 0)
  // The calling thread answers nothing, so whatever is learnt came from the other.
  const idle: typeof equationJob = {
    ...equationJob,
    start: () => () => new Promise((resolve) => setTimeout(resolve, 200, undefined)),
  }
  const team = threadedWork(createStopFlag(), () => {}).team(idle, { prepared }, 2)
  const taught = new Set<number>()
  for (let batch = 0; batch < 50 && taught.size === 0; batch++)
    for (const [at, learnt] of (await team.map(equations.toReversed())).toReversed().entries()) {
      if (!learnt) continue
      fitEquation(prepared, equations[at], undefined, learnt)
      taught.add(at)
    }
  team.close()
  expect([...taught].map((at) => equations[at].family)).toEqual(['logistic'])
  expect(fitModel(model, prepared)).toEqual(fitModel(model, longLog()))
})
