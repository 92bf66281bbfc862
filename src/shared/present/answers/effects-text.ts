/** What matters, in sentences. */
import type { Contrast } from '../../analysis/answers/effects/contrasts.ts'
import type { OutcomeEffects, SettingEffect } from '../../analysis/answers/effects/index.ts'
import { abridged, counted, listed, percent, whole } from '../../text.ts'
import { amount, briefValueText, effectName, outcomeNoun, rangeText, shareText } from './words.ts'
import type { Leaders } from '../../analysis/answers/effects/leaders.ts'

const NAMED = 4

/** The effects that lead: real ones, and no blocks. */
export function realEffects({ effects }: OutcomeEffects): SettingEffect[] {
  return effects.filter(({ verdict, block }) => verdict === 'real' && !block)
}

/** Those that get a sentence and a plot of their own: the real ones, the greatest first, and then the other settings. */
export function leadingEffects(outcome: OutcomeEffects): SettingEffect[] {
  const real = realEffects(outcome).filter(({ of, featured }) => of.length === 1 || featured)
  const others = outcome.effects.filter((effect) => effect.of.length === 1 && !real.includes(effect))
  return [...real, ...others.sort((one, other) => Number(one.block) - Number(other.block))]
}

export function headline(outcome: OutcomeEffects): string {
  const real = realEffects(outcome)
  const noun = outcomeNoun(outcome)
  if (outcome.effects.every(({ verdict }) => verdict === 'untested'))
    return `${counted(outcome.n, 'run is', 'runs are')} too few to tell what moves ${noun} from chance.`
  if (real.length === 0)
    return `These ${whole(outcome.n)} runs show no clear effect of any setting on ${noun}.`
  const named = (real.length > NAMED + 1 ? real.slice(0, NAMED) : real).map(({ of, share, aliases }, at) => {
    const twin = aliases.find((other) => other.length <= 2)
    return `${effectName(of)}${twin ? ` or ${effectName(twin)}` : ''} (${shareText(share)}${at === 0 ? ' of its variance' : ''})`
  })
  const shared = outcome.explained - outcome.effects.reduce((sum, { share }) => sum + share, 0)
  const apart =
    shared > 0.1
      ? `, of which ${percent(shared)} belongs to no one of them, since they were varied together`
      : ''
  const all =
    outcome.errors === 'smaller effects' || outcome.effects.length === 1
      ? ''
      : ` All the effects together explain ${shareText(outcome.explained)}${apart}.`
  return `What matters ${real.length > named.length ? 'most ' : ''}for ${noun}: ${listed(named)}.${all}`
}

/** "from 1 to 3". */
export function moveText({ from, to }: Pick<Contrast, 'from' | 'to'>, at: number = 0): string {
  return `from ${briefValueText(from[at])} to ${briefValueText(to[at])}`
}

/** The size of a contrast without its sign, with its interval turned to match. */
function sizeText({ effect, lower, upper }: Contrast): string {
  if (lower === null || upper === null) return amount(Math.abs(effect))
  return `${amount(Math.abs(effect), Math.abs(lower))} (${effect < 0 ? rangeText(-upper, -lower) : rangeText(lower, upper)})`
}

export function changeText(name: string, contrast: Contrast, noun: string): string {
  return `${name} ${moveText(contrast)} ${contrast.effect < 0 ? 'lowers' : 'raises'} ${noun} by ${sizeText(contrast)}`
}

/** No difference that it makes can well be larger than this. */
export function ruledOut({ contrasts, largest }: SettingEffect): number | undefined {
  const ends = [...contrasts, ...(largest ? [largest] : [])].flatMap(({ lower, upper }) =>
    lower === null || upper === null ? [] : [-lower, upper],
  )
  return ends.length > 0 ? Math.max(...ends) : undefined
}

export function effectSentence(effect: SettingEffect, outcome: OutcomeEffects): string {
  const { of, aliases, follows, leaders } = effect
  const same =
    aliases.length > 0 &&
    `These runs cannot tell ${effectName(of)} from ${listed(aliases.length > NAMED + 1 ? [...aliases.slice(0, NAMED).map(effectName), `${aliases.length - NAMED} more`] : aliases.map(effectName), 'or')}.`
  return [
    of.length === 1 ? settingSentence(effect, outcome) : interactionSentence(effect),
    leaders && leadersText(leaders),
    same,
    follows && `It follows from ${listed(follows)}, which change with it.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function leadersText({ along, end, stretches: [first, ...later] }: Leaders): string {
  const changes = later.map(
    ({ level, from }, at) =>
      `${briefValueText(level)} from ${at === 0 ? `${along} = ` : ''}${briefValueText(from)}`,
  )
  return `${briefValueText(first.level)} gives the ${end} at first, and ${listed(changes)}.`
}

function settingSentence(effect: SettingEffect, outcome: OutcomeEffects): string {
  const {
    of: [name],
    verdict,
    largest,
    contrasts,
    block,
  } = effect
  const noun = outcomeNoun(outcome)
  if (!largest) return `${name} has no estimate of its own.`
  const change = changeText(name, largest, noun)
  if (verdict === 'untested') return `Changing ${change}, but the runs are too few to tell that from chance.`
  if (block)
    return verdict === 'real'
      ? `${name} is a block by its name, and is only allowed for. Its levels differ by up to ${sizeText(largest)}.`
      : `${name} is a block by its name, and is only allowed for. Its levels do not clearly differ.`
  const partners = [
    ...new Set(realEffects(outcome).flatMap(({ of }) => (of.includes(name) ? of : []))),
  ].filter((other) => other !== name)
  const steps = contrasts.length > 1
  const unsure = (largest.lower ?? 0) * (largest.upper ?? 0) <= 0
  const lead = unsure
    ? 'It matters, though no one change is sure: changing'
    : steps
      ? 'The largest difference: changing'
      : 'Changing'
  if (verdict === 'real')
    return `${lead} ${change}${partners.length > 0 ? ` on average; how much depends on ${abridged(partners)}` : ''}.`
  if (partners.length > 0)
    return `${name} shows no clear effect on average, but what it does depends on ${abridged(partners)}.`
  const bound = amount(ruledOut(effect)!)
  return steps
    ? `${name} shows no clear effect. The runs rule out a difference of more than ${bound} between any of its values.`
    : `${name} shows no clear effect. Changing it ${moveText(largest)} moves ${noun} by ${amount(largest.effect)} (${rangeText(largest.lower, largest.upper)}), so the runs rule out a change of more than ${bound}.`
}

function interactionSentence(effect: SettingEffect): string {
  const { of, verdict, largest, sides } = effect
  const [last, others] = [of.at(-1)!, of.slice(0, -1)]
  if (!largest || verdict === 'untested')
    return `The runs are too few to test whether ${listed(of)} interact.`
  if (verdict === 'none')
    return `${listed(of)} show no clear interaction. The runs rule out one of more than ${amount(ruledOut(effect)!)}.`
  const verb = verdict === 'real' ? 'depends' : 'may depend'
  const doubt = verdict === 'real' ? '' : ' Among so many interactions, that could be chance.'
  if (of.length > 2)
    return `How ${listed(others)} act together ${verb} on ${last}, by up to ${sizeText(largest)}.${doubt}`
  const [low, high] = [largest.from[1], largest.to[1]].map(briefValueText)
  const lead = `The effect of ${of[0]} ${verb} on ${last}`
  if (!sides) return `${lead}, by up to ${sizeText(largest)}.${doubt}`
  const [first, second] = sides.map((side) => `${side > 0 ? '+' : ''}${amount(side)}`)
  return `${lead}: going ${moveText(largest)} makes ${first} where ${last} is ${low}, and ${second} where it is ${high}.`
}

/** One sentence for the interactions that were tested and did not show. */
export function quietText({ effects }: OutcomeEffects): string | undefined {
  const quiet = effects.filter(
    ({ of, verdict }) => of.length > 1 && (verdict === 'none' || verdict === 'possible'),
  )
  if (quiet.length === 0) return undefined
  if (quiet.length === 1) return interactionSentence(quiet[0])
  const possible = quiet.filter(({ verdict }) => verdict === 'possible').map(({ of }) => effectName(of))
  const other = effects.some(({ of, verdict }) => of.length > 1 && verdict === 'real') ? ' other' : ''
  return (
    `${quiet.length === 2 ? 'Neither of the' : `None of the ${whole(quiet.length)}`}${other} interactions that were tested is clear, and none holds more than ${percent(Math.max(0.01, Math.ceil(100 * quiet[0].share) / 100))} of the variance.` +
    (possible.length > 0 ? ` ${abridged(possible)} may be real, but among so many could be chance.` : '')
  )
}

/** How the effects were estimated, and what was left out. */
export function methodNotes(outcome: OutcomeEffects): string[] {
  const { scale, errors, unit, drift, curvature, wildRows, missing, untestedPairs, constant, robust } =
    outcome
  const noun = outcomeNoun(outcome)
  const rows = abridged(wildRows.map((row) => String(row + 1)))
  return [
    scale !== 'identity' &&
      `Effects are tested on the ${{ log: 'logarithm', logit: 'log-odds', sqrt: 'square root' }[scale]} of ${noun}${scale === 'log' ? ', where they multiply' : ''}; sizes and shares are in its own units.`,
    unit &&
      `${unit.text}. Runs within one resemble each other, so a setting that never changes within one has ${whole(unit.count)} cases for evidence.`,
    errors === 'smaller effects' &&
      'No run is repeated and none is spare, so each effect is judged against the typical size of the smaller ones (Lenth’s method).',
    errors === 'serial' && 'Each run carries on from the last, and the tests allow for that.',
    robust && 'The runs scatter more at some settings than at others, and the intervals allow for that.',
    drift !== undefined && `The runs drift with ${drift}, which is allowed for.`,
    curvature &&
      'The centre points show a curve, but the design cannot say in which setting. Runs that move one setting at a time would.',
    wildRows.length > 0 &&
      `${counted(wildRows.length, 'wild run')} (${wildRows.length > 1 ? 'rows' : 'row'} ${rows}) ${wildRows.length > 1 ? 'are' : 'is'} left out of the effects.`,
    missing > 0 && `${counted(missing, 'run')} gave no value, so the effects describe the others.`,
    outcome.failures.length > 0 &&
      `Runs that fail or go wild are not spread evenly: ${outcome.failures.join('; ')}.`,
    ...outcome.conditional.map(
      ({ name, under }) =>
        `${name} exists only under some levels of ${under}, whose effect is therefore that at a middling ${name}.`,
    ),
    untestedPairs > 0 &&
      `The runs are too few to test the interactions of ${counted(untestedPairs, 'pair')} of settings, which may be mixed into the effects shown.`,
    constant.length > 0 &&
      `${abridged(constant)} ${constant.length > 1 ? 'have' : 'has'} one value in these runs, so nothing is known of ${constant.length > 1 ? 'them' : 'it'}.`,
  ].filter((note) => typeof note === 'string')
}

export const PLOT_NOTE =
  'Dots are runs, and crosses wild ones. Lines show the mean with the other settings as they were run. Ranges and bands are 95% intervals.'
