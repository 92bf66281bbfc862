/** The flags that say what is wanted of an experiment. */
import { type Command, Option } from 'commander'
import { type Aims, type Goal, MOST_NEXT } from '#shared/analysis/answers/aims.ts'
import type { Experiment } from '#shared/analysis/answers/experiment.ts'
import { isChance } from '#shared/analysis/answers/outcome.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { resolveName } from '#shared/knowledge/names.ts'
import { integerFrom, repeated } from './flags.ts'
import { typedNumber } from '#shared/data/source/typed.ts'

export interface AimFlags {
  minimize?: string[]
  maximize?: string[]
  subjectTo?: string[]
  fix?: string[]
  next?: number
  aim: Aims['purpose']
  seed: number
}

export const USUAL_BATCH = 5

export function addAimFlags(command: Command): Command {
  return command
    .option('--minimize <outcome>', 'lower is better; may be repeated', repeated)
    .option('--maximize <outcome>', 'higher is better; for a level’s chance, outcome=level', repeated)
    .option('--subject-to <bound>', 'keep an outcome within a bound, such as "cost<=3"', repeated)
    .option('--fix <setting=value>', 'hold a setting at a value', repeated)
    .option('--next <n>', 'propose this many runs to make next', integerFrom(0, MOST_NEXT))
    .addOption(
      new Option('--aim <aim>', 'of those runs: a better result, or settling the diagram')
        .choices(['result', 'diagram'])
        .default('result'),
    )
    .option('--seed <n>', 'the seed of every random choice', integerFrom(), 1)
}

function boundOf(text: string): { name: string; end: 'atLeast' | 'atMost'; value: number } {
  const [, name, sign, number] = /^(.+?)\s*([<>]=?|≤|≥)\s*([^<>≤≥]+)$/s.exec(text) ?? []
  if (!name)
    throw new InputError(
      `--subject-to takes an outcome, <= or >=, and a number, as in "cost<=3", not "${text}".`,
    )
  const { value, problem } = typedNumber(number)
  if (problem !== undefined) throw new InputError(`--subject-to needs a number for ${name}. ${problem}`)
  return { name: name.trim(), end: /[<≤]/.test(sign) ? 'atMost' : 'atLeast', value }
}

/** The columns that the goals name, which are outcomes. */
export function goalColumns(
  { minimize = [], maximize = [], subjectTo = [], set = [] }: AimFlags & { set?: string[] },
  source: Source,
): string[] {
  const bounded = subjectTo.map((text) => boundOf(text).name).find((name) => set.includes(name))
  if (bounded !== undefined)
    throw new InputError(
      `--subject-to bounds an outcome, and ${bounded} is a setting. Confine it with --fix or --candidates.`,
    )
  const isColumn = (name: string): boolean =>
    source.kind === 'table' && source.columns.some((column) => column.name === name)
  return [...minimize, ...maximize, ...subjectTo.map((text) => boundOf(text).name)].map((name) =>
    isColumn(name) ? name : name.split('=')[0],
  )
}

export function aimsOf(flags: AimFlags, experiment: Experiment, next: number): Aims {
  const { minimize = [], maximize = [], subjectTo = [], fix = [], aim, seed } = flags
  const said = minimize.length + maximize.length > 0
  const goals = new Map(
    experiment.outcomes.map(({ name, better }): [string, Goal] => [
      name,
      { outcome: name, better: said ? undefined : better },
    ]),
  )
  for (const [texts, flag, lower] of [
    [minimize, '--minimize', true],
    [maximize, '--maximize', false],
  ] as const)
    for (const text of texts) {
      const { name, turned } = outcomeNamed(text, flag, experiment)
      const better = lower === turned ? 'higher' : 'lower'
      if ((goals.get(name)!.better ?? better) !== better)
        throw new InputError(`${name} is both minimized and maximized. Keep one.`)
      goals.get(name)!.better = better
    }
  for (const bound of subjectTo.map(boundOf)) {
    const { name, turned } = outcomeNamed(bound.name, '--subject-to', experiment)
    const goal = goals.get(name)!
    const [end, value] = turned
      ? ([bound.end === 'atMost' ? 'atLeast' : 'atMost', 1 - bound.value] as const)
      : [bound.end, bound.value]
    goal[end] = (end === 'atMost' ? Math.min : Math.max)(goal[end] ?? value, value)
    // A bound on one outcome asks for the best of the others.
    if (!said && [...goals.values()].some((other) => other !== goal && other.better)) goal.better = undefined
  }
  return {
    goals: [...goals.values()],
    fixed: fix.map((text) => fixedBy(text, experiment)),
    next,
    purpose: aim,
    seed,
  }
}

/** It is `turned` where the text names the other of an outcome's two levels. */
function outcomeNamed(
  text: string,
  flag: string,
  { outcomes, notes }: Experiment,
): { name: string; turned: boolean } {
  const names = outcomes.map(({ name }) => name)
  const twoLevels = outcomes.find(({ name, variable }) => name === variable && text.startsWith(`${name}=`))
  if (twoLevels && !names.includes(text)) {
    const level = text.slice(twoLevels.name.length + 1)
    const levels = twoLevels.pair ?? (isChance(twoLevels) ? ['0', '1'] : [])
    if (levels.includes(level)) return { name: twoLevels.name, turned: level === levels[0] }
    throw new InputError(`${flag} names the level "${level}", which ${twoLevels.name} does not have.`)
  }
  const levels = outcomes.filter(({ name, variable }) => variable === text && name !== text)
  if (levels.length > 0)
    throw new InputError(
      `${text} is a category, so ${flag} needs one of its levels, as in "${levels[0].name}".`,
    )
  const note = notes.find((own) => own.startsWith(`${text} has no answers`))
  if (note) throw new InputError(note)
  return { name: resolveName(text, names, `${flag} names`), turned: false }
}

function fixedBy(text: string, { settings, blocks }: Experiment): Aims['fixed'][number] {
  const names = [...settings, ...blocks].map(({ name }) => name)
  const name =
    names
      .filter((own) => text.startsWith(`${own}=`))
      .sort((one, other) => other.length - one.length)
      .at(0) ?? /^(.*?)=/s.exec(text)?.[1]
  if (name === undefined) throw new InputError(`--fix takes a setting, "=" and a value, not "${text}".`)
  return {
    setting: resolveName(name.trim(), names, '--fix names'),
    value: text.slice(name.length + 1).trim(),
  }
}
