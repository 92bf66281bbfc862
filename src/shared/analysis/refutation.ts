import { independenceTest } from './checks/independence.ts'
import type { DataSummary } from '../data/prepared.ts'
import { holmAdjusted } from '../numeric/distributions.ts'
import { pValue, signed } from '../text.ts'
import { active, type ConstraintOf, type Knowledge } from '../knowledge/knowledge.ts'
import { applies } from '../knowledge/rules.ts'
import { constraintsText } from '../knowledge/sentence.ts'

export interface TestedIndependence {
  constraint: ConstraintOf<'independent'>
  /** The partial correlation; the strongest, where a variable has several terms. */
  correlation: number
  p: number
  /** Its p-value is under 0.05 after Holm's adjustment for the number of independences declared. */
  refuted: boolean
}

/** Tests each declared independence on the data, unless they are too few or too collinear to test it. */
export function testIndependences(data: DataSummary, knowledge: Knowledge): TestedIndependence[] {
  const variables = new Set(data.variables)
  const termsOf = (names: readonly string[]): string[] =>
    data.terms.filter(({ of }) => of.every((name) => names.includes(name))).map(({ name }) => name)
  const tests = active(knowledge, 'independent').flatMap((constraint) => {
    if (!applies(constraint, variables)) return []
    const [ones, others] = constraint.between.map((name) => termsOf([name]))
    const given = termsOf(constraint.given)
    const pairs = ones.flatMap((one) =>
      others.flatMap((other) => independenceTest(data, one, other, given) ?? []),
    )
    const strongest = pairs.toSorted((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation)).at(0)
    return strongest
      ? { constraint, correlation: strongest.correlation, p: Math.min(1, strongest.p * pairs.length) }
      : []
  })
  const adjusted = holmAdjusted(tests.map(({ p }) => p))
  return tests.map((test, at) => ({ ...test, refuted: adjusted[at] < 0.05 }))
}

/** "r = −0.22, p = 0.001". */
export function testText({ constraint, correlation, p }: TestedIndependence): string {
  const chance = pValue(p).replace(/^<?/, (mark) => (mark ? '< ' : '= '))
  return `${constraint.given.length > 0 ? 'partial ' : ''}r = ${signed(correlation)}, p ${chance}`
}

export function refutationText(test: TestedIndependence): string {
  return (
    `The data contradict ${constraintsText([test.constraint])} (${testText(test)}). ` +
    'Either the belief is wrong, or the way in which runs were chosen or kept has biased the sample.'
  )
}
