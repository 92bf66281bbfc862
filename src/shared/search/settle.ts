/**
 * Settles what all models of the data share: each variable's family, scale and errors, the wild runs, and the shapes
 * worth trying. Each depends on the causes and the causes on each, so they are chosen in turn until nothing changes.
 */
import { columnOrder } from '../data/design/column-order.ts'
import type { Observed } from '../data/observe.ts'
import type { Shaping } from '../data/prepared.ts'
import { type Sample, sampleOf } from '../data/sample.ts'
import type { Traits } from '../data/traits.ts'
import { chooseCauseScale, guessSetting } from '../equations/choices/causes.ts'
import { chooseErrors, isIrregular } from '../equations/choices/errors.ts'
import { candidatesFor, chooseResponse, guessResponse } from '../equations/choices/response.ts'
import { mergedMenu, openToShapes, type Screened, Screening } from '../equations/choices/screening.ts'
import { findWild, type Judged } from '../equations/choices/wild.ts'
import { scoreDataOf } from '../equations/score/data.ts'
import { LocalScore } from '../equations/score/local-score.ts'
import { baseTerms, type Term, termValues } from '../equations/terms.ts'
import { causalOrder, toGraph } from '../graph/graph.ts'
import type { Arc } from '../graph/model.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { compileRules, type Rules } from '../knowledge/rules.ts'
import { byName } from '../text.ts'
import { pilotModel } from './pilot.ts'
import type { Settled } from '../data/assemble.ts'
import { sameList } from '../numeric/sorted-list.ts'
import { pick, rowsWhere } from '../data/columns/rows.ts'

const ROUNDS = 4
/** Choices are made on at most this many rows: one that they cannot settle matters little. */
const SETTLED_ROWS = 3000
/** A far value may be excused by at most this many further terms. */
const MOST_EXCUSES = 60
/** The arcs of a given model stay as they are. */
const NO_TURNS = new Uint8Array(0)

/** The causes are those of `given`, or else of a quick search under the knowledge, which must hold no conflict. A stop keeps the choices so far. */
export function settle(
  observed: Observed,
  knowledge: Knowledge,
  given?: readonly Arc[],
  stopped: () => boolean = () => false,
): Settled {
  return new Settling(observed, knowledge, given, stopped).run()
}

class Settling {
  private readonly observed: Observed
  private readonly knowledge: Knowledge
  private readonly rules: Rules
  private readonly stated: Traits[]
  private readonly columns: Float64Array[]
  private readonly given: number[][] | undefined
  private readonly stopped: () => boolean
  private readonly screening: Screening
  private traits: Traits[]
  private wild: Uint8Array
  private parents: number[][] | undefined
  /** For each measured variable, the families and scales that its values in all the tame rows allow. */
  private candidates: Traits[][] = []
  /** For each variable whose errors have been tested, the unit within which they agree, if any. */
  private readonly unitOf = new Map<string, string | undefined>()

  constructor(
    observed: Observed,
    knowledge: Knowledge,
    given: readonly Arc[] | undefined,
    stopped: () => boolean,
  ) {
    this.stopped = stopped
    // The pilot search breaks ties by place, and every choice follows from its model, so the values give the places.
    const named = [...observed.traits.keys()].sort((a, b) =>
      byName(observed.traits[a].variable, observed.traits[b].variable),
    )
    const places = columnOrder(named.map((place) => observed.columns[place])).map((at) => named[at])
    this.observed = observed
    this.knowledge = knowledge
    this.traits = this.stated = places.map((place) => observed.traits[place])
    this.columns = places.map((place) => observed.columns[place])
    const variables = this.traits.map(({ variable }) => variable)
    this.rules = compileRules(variables, knowledge)
    this.screening = new Screening(this.rules.mayCause, stopped)
    this.given = given && toGraph({ variables, arcs: [...given] }).parents
    this.wild = new Uint8Array(observed.sourceRows.length)
  }

  run(): Settled {
    const { settings, units } = this.observed
    if (settings.linear && units.length === 0) return this.settled(undefined)
    if (!settings.linear) this.guess()
    for (let round = 1; ; round++) {
      const local = this.model()
      if (round === ROUNDS || this.stopped()) return this.settled(local)
      const before = JSON.stringify(this.traits)
      const wild = this.wildRows(local)
      const moved = wild.some((flag, row) => flag !== this.wild[row])
      if (moved) this.exclude(wild)
      // Scales are judged only on the runs that count.
      if (!moved || round > 1) this.choose(local)
      if (!moved && JSON.stringify(this.traits) === before) return this.settled(local)
    }
  }

  private isMeasured(variable: number): boolean {
    return !this.rules.exogenous[variable] || (this.given?.[variable].length ?? 0) > 0
  }

  private sample(): Sample {
    const { units, set, outcomes, time } = this.observed
    const groupings = new Map(units.map(({ name, groups }) => [name, groups]))
    return sampleOf(
      {
        traits: this.traits,
        columns: this.columns,
        units: groupings,
        set,
        outcomes,
        ordered: time?.ordered ?? false,
        most: SETTLED_ROWS,
        asGiven: true,
      },
      this.wild,
    )
  }

  /** From each column alone. */
  private guess(): void {
    this.exclude(this.wild)
    const { columns, n } = this.sample()
    const penalty = Math.log(n) + 2 * Math.log(columns.length)
    this.traits = this.traits.map((traits, at) => {
      if (this.isMeasured(at)) return guessResponse(this.candidates[at], columns[at], penalty)
      return traits.variable === this.observed.time?.name ? traits : guessSetting(traits, this.columns[at])
    })
    const wild = this.wildRows(undefined)
    if (wild.includes(1)) this.exclude(wild)
  }

  private exclude(wild: Uint8Array): void {
    const tame = wild.includes(1) ? rowsWhere(wild.length, (row) => !wild[row]) : undefined
    this.wild = wild
    this.candidates = this.stated.map((traits, at) =>
      this.isMeasured(at)
        ? candidatesFor(traits, tame ? pick(this.columns[at], tame) : this.columns[at])
        : [traits],
    )
  }

  /** Finds causes and shapes for the traits as they stand, and returns the score that has those shapes on its menus. */
  private model(): LocalScore {
    const { settings, set, outcomes, wishes } = this.observed
    const sample = this.sample()
    const shaping: Shaping = {
      curves: settings.curves && !settings.linear,
      wishes: settings.linear ? [] : wishes,
      set,
      outcomes,
      menus: [],
    }
    const straight = new LocalScore(scoreDataOf(sample.moments, sample, shaping))
    const causesUnder = (local: LocalScore): number[][] =>
      (this.parents =
        this.given ??
        ((this.stopped() && this.parents) || pilotModel(local, this.knowledge, this.stopped, this.parents)))
    const fresh = this.parents === undefined
    const first = this.parents ?? causesUnder(straight)
    const screen = (parents: number[][]): Screened =>
      shaping.curves ? this.screening.around(straight, parents) : { menus: straight.data.menus, earns: false }
    const screened = screen(first)
    if (fresh && !screened.earns) return straight
    const listed = screened.earns
      ? this.withIrregular(new LocalScore({ ...straight.data, menus: screened.menus }), first)
      : straight
    const second = causesUnder(listed)
    const same = second.every((causes, at) => sameList(causes, first[at]))
    const again = same ? screened : screen(second)
    if (!screened.earns && !again.earns) return straight
    const menus = screened.menus.map((menu, at) => mergedMenu(again.menus[at], menu))
    const shaped = same ? listed : this.withIrregular(new LocalScore({ ...listed.data, menus }), second)
    // A given model may lack the very cause that has a shape, which its checks must still see.
    const used =
      this.given ||
      shaped.data.irregular.includes(1) ||
      second.some((causes, at) => shaped.choose(at, causes).shaped)
    return used ? shaped : straight
  }

  /** Errors that are irregular under one model stay flagged, since only the true direction may show them at their worst. */
  private withIrregular(local: LocalScore, parents: readonly number[][]): LocalScore {
    const open = openToShapes(local, parents)
    const irregular = local.data.irregular.map((flag, at) =>
      Number(flag || (this.isMeasured(at) && open[at] && isIrregular(local, at, parents[at]))),
    )
    return irregular.every((flag, at) => flag === local.data.irregular[at])
      ? local
      : new LocalScore({ ...local.data, irregular })
  }

  private choose(local: LocalScore): void {
    const { settings, units, time, intercepts } = this.observed
    const parents = this.parents!
    const tested = this.traits.filter((_, at) => this.isMeasured(at)).length
    this.traits = this.traits.map((traits, at) => {
      const { variable } = traits
      if (this.stopped()) return traits
      const asCause = (): Traits =>
        settings.linear || variable === time?.name
          ? traits
          : chooseCauseScale(local, at, this.columns[at], parents)
      if (!this.isMeasured(at)) return asCause()
      const response = settings.linear
        ? this.stated[at]
        : chooseResponse(this.candidates[at], local, at, parents, this.given ? NO_TURNS : this.rules.mayCause)
      const errors = chooseErrors(local, at, parents[at], {
        units,
        ordered: time?.ordered ?? false,
        tested,
        wanted: intercepts.get(variable),
      })
      this.unitOf.set(variable, errors.unit)
      const counts = response.family === 'negative-binomial' && traits.family === response.family
      return {
        ...response,
        ...(counts && { scale: asCause().scale }),
        ...((errors.serial || settings.unit !== 'row') && errors),
      }
    })
  }

  /** Without a score, each variable is judged by itself. */
  private wildRows(local: LocalScore | undefined): Uint8Array {
    const { traits, columns, parents } = this
    const { settings } = this.observed
    if (settings.linear || settings.keepWild) return this.wild
    const valuesOf = (terms: Term[]): Float64Array[] =>
      terms
        .filter(({ kind }) => kind !== 'between')
        .map((term) => termValues(term, (name) => columns[this.rules.variables.get(name)!]))
    const order = local ? causalOrder({ parents: parents!, correlated: [] })! : [...traits.keys()]
    const steady = [...traits.keys()].filter(
      (at) => !this.isMeasured(at) || (traits[at].values !== undefined && !this.isOutcome(at)),
    )
    const judged = order
      .filter((at) => this.isMeasured(at))
      .map((at): Judged => ({
        traits: traits[at],
        values: columns[at],
        isOutcome: this.isOutcome(at),
        terms: () =>
          local
            ? valuesOf(
                local
                  .at('rough')
                  .choose(at, parents![at])
                  .columns.map((column) => local.likelihoods!.columns.term(column)),
              )
            : [],
        excuses: () => valuesOf(steady.flatMap((other) => baseTerms(traits[other])).slice(0, MOST_EXCUSES)),
      }))
    return findWild(judged, this.wild)
  }

  private isOutcome(variable: number): boolean {
    return this.observed.outcomes.includes(this.traits[variable].variable)
  }

  /** A setting that was swept in order looks like time, so an optional time must earn some arc beside all the settings. */
  private withoutIdleTime(local: LocalScore, parents: number[][]): number[][] {
    const { time, set } = this.observed
    if (!time?.optional) return parents
    const [clock, ...settings] = [time.name, ...set].map((name) => this.rules.variables.get(name)!)
    const drifts = parents.some((causes, at) => {
      if (!causes.includes(clock)) return false
      const rivals = settings.filter((setting) => this.rules.mayCause[setting * parents.length + at])
      const all = [...new Set([...causes, ...rivals])].sort((a, b) => a - b)
      return local.score(at, all) < local.score(at, all.toSpliced(all.indexOf(clock), 1))
    })
    return drifts ? parents : parents.map((causes) => causes.filter((cause) => cause !== clock))
  }

  private agreeing(): Settled['agreeing'] {
    const tested = this.traits.every(({ variable }, at) => !this.isMeasured(at) || this.unitOf.has(variable))
    return new Map(
      this.observed.units.flatMap(({ name }): [string, string[]][] => {
        const within = [...this.unitOf].flatMap(([variable, unit]) => (unit === name ? variable : []))
        return tested || within.length > 0 ? [[name, within]] : []
      }),
    )
  }

  private settled(local: LocalScore | undefined): Settled {
    const { traits, wild } = this
    const agreeing = this.agreeing()
    if (!local) return { traits, menus: [], wild, agreeing }
    const parents = this.parents && this.withoutIdleTime(local, this.parents)
    const named = (variables: readonly number[] = []): string[] => variables.map((at) => traits[at].variable)
    const menus = traits.map(({ variable }, at) => ({
      variable,
      shapes: local.data.menus[at].map(named),
      irregular: local.data.irregular[at] === 1,
      causes: named(parents?.[at]),
    }))
    return { traits, menus, wild, agreeing }
  }
}
