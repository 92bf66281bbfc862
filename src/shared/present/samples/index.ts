import { InputError } from '../../errors.ts'
import { listed } from '../../text.ts'
import { blauDuncan } from './blau-duncan.ts'
import { fires } from './fires.ts'
import type { Sample } from './sample.ts'
import { sweep } from './sweep.ts'

export const samples: readonly Sample[] = [fires, sweep, blauDuncan]

export function sampleNamed(id: string): Sample {
  const sample = samples.find((candidate) => candidate.id === id)
  if (sample) return sample
  const known = samples.map((candidate) => candidate.id)
  throw new InputError(`There is no sample called "${id}". Choose ${listed(known, 'or')}.`)
}
