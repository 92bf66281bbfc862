import { withConstraint } from './edit.ts'
import type { ConstraintOf, Knowledge, Tier } from './knowledge.ts'

/** The one constraint that holds the tiers, whether or not it is switched on. */
export function tiersIn(knowledge: Knowledge): ConstraintOf<'tiers'> {
  return knowledge.find((constraint) => constraint.kind === 'tiers') ?? { kind: 'tiers', tiers: [] }
}

/** Changes the tiers. Any that is left empty goes, and the constraint goes with the last. */
export function withTiers(knowledge: Knowledge, change: (tiers: Tier[]) => Tier[]): Knowledge {
  const current = tiersIn(knowledge)
  const tiers = change(current.tiers).filter(({ variables }) => variables.length > 0)
  return tiers.length > 0
    ? withConstraint(knowledge, { ...current, tiers })
    : knowledge.filter((other) => other !== current)
}

/** A tier's place, or a half between two for a new tier there: −0.5 is before the first. Undefined is no tier. */
export type TierPlace = number | undefined

export function moveToTier(knowledge: Knowledge, names: readonly string[], place: TierPlace): Knowledge {
  return withTiers(knowledge, (tiers) => {
    const rest = tiers.map((tier, at) => ({
      ...tier,
      variables: [...tier.variables.filter((name) => !names.includes(name)), ...(at === place ? names : [])],
    }))
    if (place === undefined || Number.isInteger(place)) return rest
    return rest.toSpliced(Math.ceil(place), 0, { variables: [...names], forbidWithin: false })
  })
}
