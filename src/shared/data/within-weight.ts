import { regress } from '../numeric/flat.ts'
import type { Moments, Term } from './prepared.ts'

/** A setting's effect is safe while its evidence is this many times its penalty. */
const AMPLE = 2
/** A weaker effect keeps this share of its evidence, and loses none below `NARROW` times its penalty. */
const KEPT = 0.8
const NARROW = 1.2
/** Less than this changes nothing. */
const LEAST_WEIGHT = 1 / 64

/** Terms by index, with those that were set and those that were measured. */
export interface Roles {
  terms: readonly Term[]
  set: number[]
  measured: number[]
}

/** The question whether `tested` belong in the equation of `response`, beside `given`. */
interface Question {
  response: number
  tested: number[]
  given: number[]
}

/**
 * The weight of what varies within units, between `safe` and `most`. At `safe`, any effect that a setting might
 * have keeps its evidence, but links among measured variables, which show mostly within units, may be left with
 * none. So the weight rises for as long as the settings' effects that these data do show lose nothing that they need.
 */
export function withinWeight(
  momentsAt: (weight: number) => Moments,
  roles: Roles,
  safe: number,
  most: number,
): number {
  const base = momentsAt(safe)
  const penalty = Math.log(base.n) + 2 * Math.log(roles.terms.length)
  const shown = questionsOf(roles).flatMap((question) => {
    const evidence = evidenceFor(question, base)
    const coefficients = question.tested.length
    // Each further coefficient gains 1 by chance.
    if (evidence < penalty + coefficients - 1) return []
    const charge = penalty * coefficients
    const kept = Math.max(KEPT * evidence, NARROW * charge)
    return [{ question, needed: Math.min(evidence, kept, AMPLE * charge) }]
  })
  for (let weight = most; weight > Math.max(safe, LEAST_WEIGHT); weight /= 2) {
    const moments = momentsAt(weight)
    if (shown.every(({ question, needed }) => evidenceFor(question, moments) >= needed)) return weight
  }
  return safe
}

/** Each set term, and each set variable's terms together, for each measured variable: beside the other settings, and beside everything. */
function questionsOf({ terms, set, measured }: Roles): Question[] {
  const families = [...new Set(set.flatMap((term) => terms[term].of))]
    .map((variable) => set.filter((term) => terms[term].of.includes(variable)))
    .filter((family) => family.length > 1)
  return measured.flatMap((response) =>
    [set, [...set, ...measured.filter((other) => other !== response)]].flatMap((predictors) =>
      [...set.map((term) => [term]), ...families].map((tested) => ({
        response,
        tested,
        given: predictors.filter((term) => !tested.includes(term)),
      })),
    ),
  )
}

/** What the tested terms take off −2 log-likelihood; 0 where they cannot be told from the others. */
function evidenceFor({ response, tested, given }: Question, { names, n, covariance }: Moments): number {
  const without = regress(covariance, names.length, response, given)
  const beside = regress(covariance, names.length, response, [...given, ...tested])
  return without && beside ? n * Math.log(without / beside) : 0
}
