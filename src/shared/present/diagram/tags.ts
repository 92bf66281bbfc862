import { type FamilyName, isDiscrete, type ScaleKind, type Traits } from '../../data/traits.ts'

/** A word on a variable's box, where its equation is not that of a plain number. */
export type Tag = Exclude<FamilyName, 'normal'> | Exclude<ScaleKind, 'identity'> | 'rank'

export const TAGS: Record<Tag, { word: string; text: string; meaning: string }> = {
  log: {
    word: 'log',
    text: 'Logarithmic scale',
    meaning: 'It enters the equations as its logarithm, so its changes count as percentages.',
  },
  sqrt: {
    word: 'sqrt',
    text: 'Square-root scale',
    meaning: 'It enters the equations as its square root, which evens out its scatter.',
  },
  logit: {
    word: 'logit',
    text: 'Share',
    meaning: 'It enters the equations as its log odds, so that it stays between its floor and its ceiling.',
  },
  rank: { word: 'rank', text: 'Ranked', meaning: 'Its values are replaced by their ranks.' },
  logistic: {
    word: 'yes/no',
    text: 'Two values',
    meaning: 'Its causes change the chance of its second value (logistic regression).',
  },
  'negative-binomial': {
    word: 'count',
    text: 'Counted',
    meaning: 'Its causes multiply the count to expect (negative binomial regression).',
  },
  ordinal: {
    word: 'rating',
    text: 'Ordered levels',
    meaning: 'Its causes move it up or down its levels, which need not be evenly spaced (proportional odds).',
  },
  multinomial: {
    word: 'levels',
    text: 'Unordered levels',
    meaning: 'Its causes change the chance of each of its levels (multinomial regression).',
  },
  censored: {
    word: 'limit',
    text: 'Cut off at a limit',
    meaning:
      'A value at the limit, such as a timeout, only says that the true one lies beyond (censored regression).',
  },
}

/** The family matters only where there are causes. The scale matters for a cause as well. */
export function tagsOf(traits: Traits, caused: boolean): Tag[] {
  const { family, scale, ranked } = traits
  const tags: Tag[] = []
  if (ranked) tags.push('rank')
  else if (scale.kind !== 'identity' && !(caused && isDiscrete(traits))) tags.push(scale.kind)
  if (caused && family !== 'normal') tags.push(family)
  return tags
}
