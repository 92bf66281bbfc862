import type { ReactElement, ReactNode } from 'react'
import {
  type BestFirstOptions,
  modelWeightSchema,
  MOST_MODELS,
  MOST_WEIGHT,
  type Preset,
  presetSchema,
  stepWeightSchema,
  type Weight,
  weightsOf,
} from '#shared/search/papers/best-first/options.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import { Explain } from '../ui/Explain.tsx'
import { NumberField, Select } from '../ui/fields.tsx'

export const PRESETS: Record<Preset, string> = {
  layered: 'Layered: few arcs that reproduce the correlations',
  flat: 'Flat: direct causes of the outcome, uncorrelated',
  regression: 'Regression: direct causes, all correlated',
}

export const WEIGHTS: Record<Weight, [label: string, about: string]> = {
  rSquared: ['R²', 'Favours direct causes that explain the outcomes.'],
  adjustedRSquared: ['Adjusted R²', 'The same, less what so many causes would explain by chance.'],
  correlationError: [
    'Correlation error',
    'Favours models whose paths reproduce the correlations in the data.',
  ],
  parsimony: ['Parsimony', 'Favours models in which each arc brings in a new variable.'],
  linkCorrelation: ['Link correlation', 'Favours arcs between strongly correlated variables.'],
  size: ['Size', 'A charge for each variable and each arc.'],
  arcs: ['Arcs', 'A charge for each arc.'],
  variables: ['Variables', 'A charge for each variable.'],
  attenuation: ['Attenuation', 'Favours long chains of causes; a negative weight favours flat models.'],
  bandwidth: ['Bandwidth', 'Favours many variables in one layer; a negative weight favours narrow models.'],
  prior: ['Priors', 'Favours the causes that you call likely, and avoids the unlikely.'],
  stepCorrelation: ['Pair’s correlation', 'Tries arcs between strongly correlated variables sooner.'],
  stepError: ['Resulting error', 'Tries arcs that leave little correlation error sooner.'],
  stepEvaluation: ['Resulting evaluation', 'Tries arcs that give a well-evaluated model sooner.'],
}

interface BestFirstSettingsProps {
  options: SearchOptions
  onChange(change: Partial<SearchOptions>): void
}

/** The weights and the stopping rule of best-first, and nothing for another method. */
export function BestFirstSettings({
  options: { method, bestFirst },
  onChange,
}: BestFirstSettingsProps): ReactNode {
  if (method !== 'best-first') return null
  const change = (part: Partial<BestFirstOptions>): void => onChange({ bestFirst: { ...bestFirst, ...part } })
  const weights = weightsOf(bestFirst)
  const preset = weightsOf({ preset: bestFirst.preset, weights: {} })
  const setWeight = (name: Weight, value: number | undefined): void => {
    const { [name]: _, ...others } = bestFirst.weights
    change({ weights: value === undefined || value === preset[name] ? others : { ...others, [name]: value } })
  }
  const fields = (names: readonly Weight[]): ReactElement[] =>
    names.map((name) => (
      <div key={name} className="best-first-weight">
        <Explain text={WEIGHTS[name][1]}>{WEIGHTS[name][0]}</Explain>
        <NumberField
          label={`Weight of ${WEIGHTS[name][0]}`}
          hideLabel
          min={-MOST_WEIGHT}
          max={MOST_WEIGHT}
          value={weights[name]}
          onChange={(value) => setWeight(name, value)}
        />
      </div>
    ))
  return (
    <>
      <Select
        label="Preset"
        placeholder="Your own weights"
        value={Object.keys(bestFirst.weights).length > 0 ? undefined : bestFirst.preset}
        choices={presetSchema.options.map((value) => ({ value, label: PRESETS[value] }))}
        onChange={(chosen) => change({ preset: chosen, weights: {} })}
      />
      <Group title="Weights of a model">{fields(modelWeightSchema.options)}</Group>
      <Group title="Weights of a modification">{fields(stepWeightSchema.options)}</Group>
      <Group title="When to stop">
        <NumberField
          label="At an evaluation of"
          placeholder="Never"
          value={bestFirst.acceptable}
          onChange={(acceptable) => change({ acceptable })}
        />
        <NumberField
          label="Models without gain"
          integer
          min={1}
          placeholder="Automatic"
          value={bestFirst.patience}
          onChange={(patience) => change({ patience })}
        />
        <NumberField
          label="Least gain"
          min={0}
          value={bestFirst.leastGain}
          onChange={(leastGain = 0) => change({ leastGain })}
        />
        <NumberField
          label="Models in all"
          integer
          min={1}
          max={MOST_MODELS}
          value={bestFirst.maxModels}
          onChange={(maxModels = bestFirst.maxModels) => change({ maxModels })}
        />
      </Group>
    </>
  )
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <details className="best-first-group" name="best-first">
      <summary>{title}</summary>
      <div className="best-first-fields">{children}</div>
    </details>
  )
}
