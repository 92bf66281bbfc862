/** What each setting and each interaction does to an outcome in all, from the design alone. */
import { groupRows, firstRows, pick } from '../../../data/columns/rows.ts'
import type { ScaleKind } from '../../../data/traits.ts'
import type { Plotted } from '../../../fit/response.ts'
import { memo } from '../../../memo.ts'
import { holmAdjusted } from '../../../numeric/distributions.ts'
import { type Experiment, isChance, type Outcome, outcomeText } from '../experiment.ts'
import { varies } from '../setting.ts'
import { carriersOf } from './aliases.ts'
import { type Sizes, sizesOf } from './contrasts.ts'
import { type DesignTerm, estimable, isPartial } from './design.ts'
import { Margins } from './margins.ts'
import { fitOutcome, type OutcomeFit, type TermsFit } from './outcome-fit.ts'
import { plotOf } from './plot.ts'
import { type EffectTest, testsOf } from './tests.ts'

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
  unit?: { name: string; count: number }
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
        ? sizesOf(fit, of, marginsFor(term, of.length === 1), own.errorDf, isLogged)
        : { contrasts: [] }
    const { move } = sizes
    const sides =
      move && of.length === 2 && verdicts.get(term) === 'real'
        ? sidesOf(marginsFor(term, true).over(of), move)
        : undefined
    const hidden = [...carriers].flatMap(([other, by]) => (by.includes(term) ? other : []))
    return {
      of: namesOf(term),
      block: of[0].setting.block,
      verdict: verdicts.get(term)!,
      ...own,
      ...sizes,
      ...(sides && { sides }),
      aliases: [...(carriers.get(term) ?? []), ...hidden].map(namesOf),
      featured: drawn.has(term),
      ...(plotted &&
        move &&
        drawn.has(term) && {
          plot: plotOf(experiment, fit, {
            of,
            move,
            margins: marginsFor(term, true),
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
    ...(unit && { unit: { name: unit.name, count: groupRows([pick(unit.groups, runs)]).count } }),
    ...(allowances.some(({ kind }) => kind === 'drift') && { drift: experiment.time!.name }),
    curvature: allowances.some(({ kind }) => kind === 'curvature'),
    wildRows: [...pick(experiment.sourceRows, fit.wild)].sort((a, b) => a - b),
    missing: outcome.values.length - runs.length - fit.wild.length,
    untestedPairs: Math.max(0, (varied * (varied - 1)) / 2 - pairs),
    constant: experiment.settings.flatMap((setting) =>
      varies(setting) && terms.some(({ of }) => of[0].setting === setting) ? [] : setting.name,
    ),
    effects,
  }
}

function sidesOf(
  marginAt: ReturnType<Margins['over']>,
  [[from, to], ends]: [number, number][],
): [number, number] {
  const [low, high] = ends.map((end) => marginAt([to, end]).value - marginAt([from, end]).value)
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
): (term: DesignTerm, inUnits: boolean) => Margins {
  const made = memo<OutcomeFit, Margins>(4)
  const refits = memo<OutcomeFit, TermsFit>(2)
  const contains = (term: DesignTerm, part: DesignTerm): boolean =>
    part.of.every((coding) => term.of.includes(coding))
  return (term, inUnits) => {
    const left = [
      ...partial.filter((other) => !contains(term, other)),
      ...(term.of.length === 1 && partial.includes(term) ? (carriers.get(term) ?? []) : []),
    ]
    const kept = fit.terms.filter((other) => !left.some((part) => contains(other, part)))
    const key = left.map((other) => fit.terms.indexOf(other))
    return made(
      fit,
      [key, inUnits],
      () => new Margins(fit, left.length > 0 ? refits(fit, key, () => fit.refit(kept)) : fit, inUnits),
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
