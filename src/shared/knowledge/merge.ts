/** Adding one body of knowledge to another. */

import { InputError } from '../errors.ts'
import { constraintKey, variablesOf, withConstraints } from './edit.ts'
import type { Constraint, ConstraintOf, Knowledge } from './knowledge.ts'
import { MOST_CONSTRAINTS, tooMany } from './names.ts'
import { constraintText } from './sentence.ts'
import { tiersIn } from './tiers.ts'

type Tiers = ConstraintOf<'tiers'>

export interface Merged {
  knowledge: Knowledge
  /** The added beliefs that gave way to a different one of the same thing. */
  declined: Constraint[]
  /** How many forbidden causes stand for the added tiers. */
  spelledOut: number
}

/**
 * All that `own` says, and what `added` says besides. There is room for one set of tiers: the added ones take it if
 * they say all that the own ones do, and otherwise become forbidden causes, which mean the same.
 */
export function merged(own: Knowledge, added: Knowledge): Merged {
  const [ownTiers, addedTiers] = [tiersIn(own), tiersIn(added)]
  const both = ownTiers.tiers.length > 0 && addedTiers.tiers.length > 0 && !addedTiers.off
  const ofTiers = both ? beyond(ownTiers, addedTiers) : []
  const held = new Map(own.map((constraint) => [constraintKey(constraint), constraint]))
  const rest = both ? added.filter((constraint) => constraint !== addedTiers) : added
  const fresh = [...ofTiers, ...rest].filter(
    (constraint) => (both && constraint === addedTiers) || !held.has(constraintKey(constraint)),
  )
  const differs = (constraint: Constraint): boolean => {
    const other = held.get(constraintKey(constraint)) ?? constraint
    return !other.off !== !constraint.off || constraintText(other) !== constraintText(constraint)
  }
  const spelled = ofTiers.filter((constraint) => constraint !== addedTiers)
  return {
    knowledge: withConstraints(own, fresh),
    declined: [...spelled, ...rest].filter(differs),
    spelledOut: spelled.length,
  }
}

/** What `added` says that `own` does not. */
function beyond(own: Tiers, added: Tiers): Knowledge {
  const [ownBans, addedBans] = [own, added].map(bansOf)
  const pairsIn = (tiers: Tiers, wanted: (from: string, to: string) => boolean): [string, string][] => {
    const names = variablesOf(tiers)
    return names.flatMap((from) =>
      names.filter((to) => from !== to && wanted(from, to)).map((to): [string, string] => [from, to]),
    )
  }
  const extra = pairsIn(added, (from, to) => addedBans(from, to) && !ownBans(from, to))
  const reversed = extra.find(([from, to]) => ownBans(to, from) && !addedBans(to, from))
  if (reversed)
    throw new InputError(
      `The file's tiers put ${reversed[1]} before ${reversed[0]}, and this set's put it after. Import the file as a new set.`,
    )
  if (extra.length === 0) return []
  if (!own.off && pairsIn(own, (from, to) => ownBans(from, to) && !addedBans(from, to)).length === 0)
    return [added]
  if (extra.length > MOST_CONSTRAINTS) throw tooMany()
  return extra.map(([from, to]) => ({ kind: 'forbidden', from, to, arc: 'cause', note: added.note }))
}

function bansOf({ tiers, off }: Tiers): (from: string, to: string) => boolean {
  const places = new Map(tiers.flatMap((tier, at) => tier.variables.map((name) => [name, at] as const)))
  return (from, to) => {
    const [cause, effect] = [places.get(from), places.get(to)]
    if (off || cause === undefined || effect === undefined) return false
    return cause > effect || (cause === effect && tiers[cause].forbidWithin)
  }
}
