/** What each setting and each interaction does to an outcome in all, from the design alone. */
import { groupRows, firstRows, pick } from '../../../data/columns/rows.ts'
import type { ScaleKind } from '../../../data/traits.ts'
import type { Plotted } from '../../../fit/response.ts'
import { memo } from '../../../memo.ts'
import { holmAdjusted } from '../../../numeric/distributions.ts'
import type { Experiment } from '../experiment.ts'
import { isChance, type Outcome, outcomeText } from '../outcome.ts'
import { carriersOf } from './aliases.ts'
import { type Sizes, sizesOf } from './contrasts.ts'
import { type DesignTerm, estimable, isPartial } from './design.ts'
import { type Averaging, Margins, signedSum } from './margins.ts'
import { fitOutcome, type OutcomeFit, type TermsFit } from './outcome-fit.ts'
import { plotOf } from './plot.ts'
import { type EffectTest, testsOf } from './tests.ts'
import { unevenPatterns } from '../../../data/design/gaps.ts'
import { type Leaders, leadersOf } from './leaders.ts'

/**
 * A setting is `real` at p < 0.05. An interaction must pass that after Holm's adjustment among those of as many settings,
 * and is `possible` if it passes only before.
 */
export type Verdict = 'real' | 'possible' | 'none' | 'untested'

export interface SettingEffect extends EffectTest, Sizes {
  /** One setting, or those of an interaction. */
  of: string[]
  block: boolean
  verdict: Verdict
  /** The settings and interactions that these runs cannot tell from it. */
  aliases: string[][]
  /** For a category that interacts with a number: each level that is best over some stretch, and where that starts. */
  leaders?: Leaders
  /** The settings that decide it. Its effect is then not that with them held still. */
  follows?: string[]
  /** It is among those few that get a plot. */
  featured: boolean
  plot?: Plotted
}

export interface OutcomeEffects {
  outcome: string
  /** As in "the chance of ok". */
  label: string
  chance: boolean
  /** The runs that count. */
  n: number
  /** That on which the effects are tested. */
  scale: ScaleKind
  /** The share of its variance that all the effects explain. */
  explained: number
  errors: OutcomeFit['errors']
  robust: boolean
  unit?: { name: string; text: string; count: number }
  /** The column along which it drifts, which is allowed for. */
  drift?: string
  /** Centre points show a curve that no one setting can be given. */
  curvature: boolean
  /** Places in the source, from 0. */
  wildRows: number[]
  /** The runs that gave no value. */
  missing: number
  /** The pairs of settings whose interaction the runs are too few to test. */
  untestedPairs: number
  /** Settings that have one value in these runs. */
  constant: string[]
  /** Settings that exist only under another. */
  conditional: { name: string; under: string }[]
  /** Where the wild runs and those without a value gather. */
  failures: string[]
  /** The greatest share first. */
  effects: SettingEffect[]
}

const LEVEL = 0.05
const MOST_PLOTTED = { settings: 40, interactions: 8 }

const known = memo<Outcome, OutcomeEffects>(2)

/** Without `plotted` it is quicker. */
export function effectsOn(
  experiment: Experiment,
  outcome: Outcome,
  plotted: boolean = false,
): OutcomeEffects {
  return known(outcome, plotted, () => newEffects(experiment, outcome, plotted))
}

function newEffects(experiment: Experiment, outcome: Outcome, plotted: boolean): OutcomeEffects {
  const fit = fitOutcome(experiment, outcome)
  const { terms, design, runs, regression, allowances, unit } = fit
  const carriers = carriersOf(design)
  const partial = terms.filter((term) => isPartial(terms, design.basis, term))
  const nested = (outer: DesignTerm): DesignTerm[] =>
    partial.filter((inner) => inner.of.length === 1 && carriers.get(inner)?.includes(outer))
  const { explained, test } = testsOf(fit, nested)
  const listed = terms.filter((term) => term.of.length === 1 || estimable(terms, design.basis, term) > 0)
  const tests = new Map(listed.map((term) => [term, test(term)]))
  const verdicts = verdictsOf(tests)
  const ranked = listed.toSorted((one, other) => tests.get(other)!.share - tests.get(one)!.share)
  const drawn = new Set([
    ...ranked.filter(({ of }) => of.length === 1).slice(0, MOST_PLOTTED.settings),
    ...ranked
      .filter((term) => term.of.length > 1 && term.of.length <= 3 && verdicts.get(term) === 'real')
      .slice(0, MOST_PLOTTED.interactions),
  ])
  const marginsFor = marginsOf(fit, partial, carriers)
  const namesOf = ({ of }: DesignTerm): string[] => of.map(({ setting }) => setting.name)

  const effects = ranked.map((term): SettingEffect => {
    const { of } = term
    const own = tests.get(term)!
    const isLogged = partial.includes(term) ? loggedCells(term, runs) : (): boolean => true
    const sizes =
      own.df > 0
        ? sizesOf(
            fit,
            of,
            marginsFor(term, of.length === 1 ? 'units' : 'scale'),
            own.errorDf,
            isLogged,
            verdicts.get(term) === 'real',
          )
        : { contrasts: [] }
    const { move } = sizes
    const sides =
      move && of.length === 2 && verdicts.get(term) === 'real'
        ? sidesOf(marginsFor(term, 'units').over(of), move)
        : undefined
    const hidden = [...carriers].flatMap(([other, by]) => (by.includes(term) ? other : []))
    return {
      of: namesOf(term),
      block: of[0].setting.block,
      verdict: verdicts.get(term)!,
      ...own,
      ...sizes,
      ...(sides && { sides, leaders: leadersOf(fit, of, marginsFor(term, 'scale'), isLogged) }),
      aliases: [...(carriers.get(term) ?? []), ...hidden].map(namesOf),
      featured: drawn.has(term),
      ...(plotted &&
        move &&
        drawn.has(term) && {
          plot: plotOf(experiment, fit, {
            of,
            move,
            margins: marginsFor(term, 'drawing'),
            df: own.errorDf,
            isLogged,
          }),
        }),
    }
  })
  const varied = terms.filter(
    (term) => term.of.length === 1 && !term.of[0].setting.block && tests.get(term)!.df > 0,
  ).length
  const pairs = new Set([...terms, ...carriers.keys()].filter(({ of }) => of.length === 2)).size
  return {
    outcome: outcome.name,
    label: outcomeText(outcome),
    chance: isChance(outcome),
    n: runs.length,
    scale: fit.scale.kind,
    explained,
    errors: fit.errors,
    robust: regression.errors === 'robust',
    ...(unit && {
      unit: { name: unit.name, text: unit.text, count: groupRows([pick(unit.groups, runs)]).count },
    }),
    ...(allowances.some(({ kind }) => kind === 'drift') && { drift: experiment.time!.name }),
    curvature: allowances.some(({ kind }) => kind === 'curvature'),
    wildRows: [...pick(experiment.sourceRows, fit.wild)].sort((a, b) => a - b),
    missing: outcome.values.length - runs.length - fit.wild.length,
    untestedPairs: Math.max(0, (varied * (varied - 1)) / 2 - pairs),
    constant: experiment.settings.flatMap((setting) =>
      setting.follows || terms.some(({ of }) => of[0].setting === setting) ? [] : setting.name,
    ),
    conditional: experiment.settings.flatMap(({ name, condition }) =>
      condition ? { name, under: condition.under } : [],
    ),
    failures: failurePatterns(experiment, fit),
    effects: [...effects, ...followersOf(experiment, outcome, plotted)].sort(
      (one, other) => other.share - one.share,
    ),
  }
}

/** A setting that others decide cannot move without them, so its effect comes from a fit that leaves them out. */
function followersOf(experiment: Experiment, outcome: Outcome, plotted: boolean): SettingEffect[] {
  return experiment.settings.flatMap(({ name, follows }) => {
    if (!follows) return []
    const settings = experiment.settings.flatMap((other) =>
      other.name === name
        ? { ...other, follows: undefined }
        : other.follows || follows.includes(other.name)
          ? []
          : other,
    )
    const { effects } = newEffects({ ...experiment, settings }, { ...outcome }, plotted)
    return effects.flatMap((effect) =>
      effect.of.length === 1 && effect.of[0] === name ? { ...effect, follows } : [],
    )
  })
}

function failurePatterns({ settings }: Experiment, { outcome, runs }: OutcomeFit): string[] {
  if (runs.length === outcome.values.length) return []
  const fates = outcome.values.map(() => NaN)
  for (const run of runs) fates[run] = 0
  return unevenPatterns(settings, fates, 1)
}

function sidesOf(
  marginAt: ReturnType<Margins['over']>,
  [[from, to], ends]: [number, number][],
): [number, number] {
  const [low, high] = ends.map((end) =>
    signedSum([
      [marginAt([to, end]), 1],
      [marginAt([from, end]), -1],
    ]),
  )
  return [low, high]
}

function verdictsOf(tests: ReadonlyMap<DesignTerm, EffectTest>): Map<DesignTerm, Verdict> {
  const verdicts = new Map<DesignTerm, Verdict>([...tests.keys()].map((term) => [term, 'untested']))
  for (const order of new Set([...tests.keys()].map(({ of }) => of.length))) {
    const family = [...tests].filter(([{ of }, { p }]) => of.length === order && p !== null)
    const pValues = family.map(([, { p }]) => p!)
    const adjusted = order === 1 ? pValues : holmAdjusted(pValues)
    family.forEach(([term], at) =>
      verdicts.set(term, adjusted[at] < LEVEL ? 'real' : pValues[at] < LEVEL ? 'possible' : 'none'),
    )
  }
  return verdicts
}

/**
 * A mean over cells that were never run has no estimate. So the means come from a fit without the `partial` terms, whose
 * cells are not all there; such a term's own come from a fit that has it, and not those that it is nested in.
 */
function marginsOf(
  fit: OutcomeFit,
  partial: DesignTerm[],
  carriers: Map<DesignTerm, DesignTerm[]>,
): (term: DesignTerm, averaging: Averaging) => Margins {
  const made = memo<OutcomeFit, Margins>(6)
  const refits = memo<OutcomeFit, TermsFit>(2)
  const contains = (term: DesignTerm, part: DesignTerm): boolean =>
    part.of.every((coding) => term.of.includes(coding))
  return (term, averaging) => {
    const left = [
      ...partial.filter((other) => !contains(term, other)),
      ...(term.of.length === 1 && partial.includes(term) ? (carriers.get(term) ?? []) : []),
    ]
    const kept = fit.terms.filter((other) => !left.some((part) => contains(other, part)))
    const key = left.map((other) => fit.terms.indexOf(other))
    return made(
      fit,
      [key, averaging],
      () => new Margins(fit, left.length > 0 ? refits(fit, key, () => fit.refit(kept)) : fit, averaging),
    )
  }
}

/** Whether the runs hold this combination of a term's factors. */
function loggedCells({ of }: DesignTerm, runs: Int32Array): (values: number[]) => boolean {
  const keyOf = (values: readonly number[]): string => String(values.filter((_, at) => of[at].factor))
  const columns = of.map(({ setting }) => pick(setting.values, runs))
  const logged = new Set(
    Array.from(firstRows(groupRows(columns)), (run) => keyOf(columns.map((values) => values[run]))),
  )
  return (values) => logged.has(keyOf(values))
}
