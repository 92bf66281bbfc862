import { defaultSettings } from '../../data/columns/settings.ts'
import type { Sample } from './sample.ts'

const NAMES = ['fatherEducation', 'fatherOccupation', 'education', 'firstJob', 'occupation']

const CORRELATIONS = [
  [1, 0.516, 0.453, 0.332, 0.322],
  [0.516, 1, 0.438, 0.417, 0.405],
  [0.453, 0.438, 1, 0.538, 0.596],
  [0.332, 0.417, 0.538, 1, 0.541],
  [0.322, 0.405, 0.596, 0.541, 1],
]

export const blauDuncan: Sample = {
  id: 'blau-duncan',
  title: 'Education and occupation',
  description:
    "Blau and Duncan's published 1967 correlations for 20,700 American men. How does a father's standing reach his son's occupation?",
  simulated: false,
  load: () => ({
    source: {
      kind: 'matrix',
      rows: 20_700,
      names: [...NAMES],
      covariance: Float64Array.from(CORRELATIONS.flat()),
    },
    settings: defaultSettings(),
    knowledge: [
      { kind: 'outcome', variable: 'occupation' },
      {
        kind: 'tiers',
        tiers: [
          { variables: ['fatherEducation', 'fatherOccupation'], forbidWithin: true },
          { variables: ['education'], forbidWithin: false },
          { variables: ['firstJob'], forbidWithin: false },
          { variables: ['occupation'], forbidWithin: false },
        ],
        note: 'The order of events in a life.',
      },
    ],
  }),
}
