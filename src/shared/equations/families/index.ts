import type { FamilyName, Response } from '../../data/traits.ts'
import { censored } from './censored.ts'
import type { Family } from './family.ts'
import { logistic } from './logistic.ts'
import { multinomial } from './multinomial.ts'
import { negativeBinomial } from './negative-binomial.ts'
import { normal } from './normal.ts'
import { ordinal } from './ordinal.ts'

type Left = Pick<Response, 'family' | 'scale' | 'values' | 'limits'>

const FAMILIES: Record<FamilyName, (response: Left) => Family> = {
  normal: ({ scale }) => normal(scale),
  logistic: ({ values = [0, 1] }) => logistic(values),
  'negative-binomial': () => negativeBinomial,
  ordinal: ({ values = [] }) => ordinal(values),
  multinomial: ({ values = [] }) => multinomial(values),
  censored: ({ scale, limits = {} }) => censored(scale, limits),
}

/** Call it once for an equation, and not for each row. */
export function familyOf(response: Left): Family {
  return FAMILIES[response.family](response)
}
