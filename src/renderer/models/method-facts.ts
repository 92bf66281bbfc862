import type { SearchOptions } from '#shared/search/options.ts'
import { weightSchema, weightsOf } from '#shared/search/papers/best-first/options.ts'
import { whole } from '#shared/text.ts'
import { PRESETS, WEIGHTS } from './BestFirstSettings.tsx'

type Fact = [name: string, value: string]

/** The settings that only the run's own method reads, and those of its fit. */
export function methodFacts(options: SearchOptions): Fact[] {
  const { estimator, robust } = options.fit
  const estimates = estimator === 'ml' ? 'Maximum likelihood' : 'By the rule of Cohen et al. (1993)'
  return [...ownFacts(options), ['Estimates', robust ? `${estimates}, with robust errors` : estimates]]
}

function ownFacts({ method, bestFirst, fbd, stepwise }: SearchOptions): Fact[] {
  if (method === 'stepwise') return [['F to enter and to stay', String(stepwise.fToEnter)]]
  if (method === 'fbd')
    return [
      ['Threshold on |ω|', String(fbd.threshold ?? 'By clustering')],
      ['Least |β|', String(fbd.leastBeta)],
    ]
  if (method !== 'best-first') return []
  const weights = weightsOf(bestFirst)
  const used = weightSchema.options.filter((name) => weights[name] !== 0)
  return [
    ['Preset', Object.keys(bestFirst.weights).length > 0 ? 'Your own weights' : PRESETS[bestFirst.preset]],
    ['Weights', used.map((name) => `${WEIGHTS[name][0]} ${weights[name]}`).join(', ')],
    ['Stops at an evaluation of', String(bestFirst.acceptable ?? 'Never')],
    ['Models without gain', bestFirst.patience === undefined ? 'Automatic' : whole(bestFirst.patience)],
    ['Least gain', String(bestFirst.leastGain)],
    ['Models in all', whole(bestFirst.maxModels)],
  ]
}
