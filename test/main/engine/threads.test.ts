import { describe, expect, it } from 'vitest'
import { createStopFlag, threadedWork } from '#main/engine/threads.ts'
import { InputError } from '#shared/errors.ts'
import { findModels } from '#shared/search/find.ts'
import { tablesOf } from '#shared/search/order/families.ts'
import { restartJob } from '#shared/search/order/restart.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { randomData, searchOptions } from '../../support/beliefs.ts'

const quietWork = (flag = createStopFlag()) => threadedWork(flag, () => {})

describe('threads', () => {
  it('share a batch, and give outputs in the order of the inputs', async () => {
    const setup = tablesOf(buildProblem({ summary: randomData(12, 3, 100, 1) }, []))
    const inputs = [1, 2, 3, 4, 5].map((seed) => ({
      seed,
      from: 'random' as const,
      settle: true,
      kicks: [],
      hard: 0,
    }))
    const alone = await quietWork().team(restartJob, setup, 1).map(inputs)
    // The calling thread is held on each input, so that the other thread has time to start and take some.
    const run = restartJob.start(setup, () => false)
    let own = 0
    const slow: typeof restartJob = {
      name: restartJob.name,
      start: () => (input) => new Promise((resolve) => setTimeout(() => resolve(run(input)), 250, own++)),
    }
    const team = quietWork().team(slow, setup, 2)
    let shared = false
    for (let batch = 0; batch < 20 && !shared; batch++) {
      own = 0
      expect(await team.map(inputs)).toEqual(alone)
      shared = own < inputs.length
    }
    team.close()
    expect(shared).toBe(true)
  })

  it('answer each of many short inputs once, in runs', async () => {
    const [asked, heard]: number[][] = [[], []]
    const start = () => (input: number) => 2 * asked[asked.push(input) - 1]
    const inputs = [...Array(5000).keys()]
    const team = quietWork().team({ name: 'order', start }, {}, 1)
    expect(await team.map(inputs, (index) => heard.push(index))).toEqual(inputs.map((input) => 2 * input))
    expect([asked, heard]).toEqual([inputs, inputs])
  })

  it('pass on a failure', async () => {
    const start = () => () => {
      throw new InputError('No.')
    }
    await expect(quietWork().team({ name: 'order', start }, {}, 1).map([1, 2])).rejects.toThrow(InputError)
  })

  it('do not change what the order search finds', async () => {
    const data = { summary: randomData(32, 10, 150, 4) }
    const run = async (threads: number) => {
      const options = searchOptions({ method: 'order', threads, restarts: 240 })
      const { models, search } = await findModels(data, [], options, quietWork())
      return { explored: search.explored, models: models.map(({ score, arcs }) => ({ score, arcs })) }
    }
    expect(await run(3)).toEqual(await run(1))
  })

  it('all stop when the flag is raised', async () => {
    const flag = createStopFlag()
    const work = threadedWork(flag, () => Atomics.store(flag, 0, 1))
    const options = searchOptions({ method: 'order', threads: 2, restarts: 1e9 })
    expect((await findModels({ summary: randomData(40, 6, 200, 1) }, [], options, work)).search.stopped).toBe(
      true,
    )
  })
})
