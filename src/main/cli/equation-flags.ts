/** The flags that overrule Sewall's choice of equations. */
import { type Command, Option } from 'commander'
import type { DataSettings, ShapeWish } from '#shared/data/columns/settings.ts'
import { InputError } from '#shared/errors.ts'
import { FAMILY_WORDS } from '#shared/data/families.ts'
import { SCALE_WORDS, TRANSFORM_FLAGS } from '#shared/present/settings-flags.ts'
import { listed } from '#shared/text.ts'
import { commaList, repeated } from './flags.ts'
import type { SettingsDraft } from './settings-draft.ts'

const LISTS = {
  log: 'take these columns on a logarithmic scale',
  sqrt: 'take these columns on a square-root scale',
  rank: 'replace these columns by their ranks',
}

const PAIRS = {
  family: ['y=family', listed(Object.values(FAMILY_WORDS), 'or')],
  scale: ['y=scale', listed(Object.values(SCALE_WORDS), 'or')],
  curve: ['y=a', 'where a causes y, it acts along a curve'],
  line: ['y=a', 'where a causes y, it acts along a straight line'],
}

export type EquationFlags = { [Flag in keyof typeof LISTS | keyof typeof PAIRS]?: string[] } & {
  linear?: boolean
  curves?: boolean
  keepWild?: boolean
  time?: string | false
  /** With its `--no-` form, each use of the flag in turn. */
  interaction?: Switched[]
  intercepts?: Switched[]
}

interface Switched {
  text: string
  wanted: boolean
}

export function addEquationFlags(command: Command): Command {
  const options = [
    new Option('--linear', 'classic path analysis: values as they are, straight lines and normal errors'),
    ...Object.entries(PAIRS).map(([flag, [form, help]]) =>
      new Option(`--${flag} <${form}>`, help).argParser(repeated),
    ),
    ...Object.entries(LISTS).map(([flag, help]) => new Option(`--${flag} <a,b>`, help).argParser(commaList)),
    ...switched('interaction <y=a*b>', 'where a and b cause y, they interact', 'they do not'),
    new Option('--no-curves', 'try no curves or interactions'),
    ...switched('intercepts <y,z>', 'give these equations an intercept for each unit', 'give them none'),
    new Option('--keep-wild', 'fit the equations to wild runs too'),
    new Option('--time <column>', 'the column that says when each run was made'),
    new Option('--no-time', 'take no column as time'),
  ]
  for (const option of options) command.addOption(option.helpGroup('Equations:'))
  return command
}

/** A flag and its `--no-` form, which both take a value and add to one list. */
function switched(flag: string, yes: string, no: string): Option[] {
  const option = (name: string, help: string, wanted: boolean): Option =>
    new Option(name, help).argParser((text, earlier: Switched[] = []) => [...earlier, { text, wanted }])
  return [option(`--${flag}`, yes, true), option(`--no-${flag}`, no, false)]
}

/** Writes the columns' own choices into the draft, and returns the rest. */
export function applyEquationFlags(
  flags: EquationFlags,
  draft: SettingsDraft,
): Pick<DataSettings, 'linear' | 'curves' | 'shapes' | 'keepWild' | 'time'> {
  for (const transform of TRANSFORM_FLAGS)
    for (const name of flags[transform] ?? [])
      draft.change({ column: draft.column(name, `--${transform}`), transform })
  for (const [column, word] of (flags.scale ?? []).map((text) => draft.pair(text, '--scale')))
    draft.change({ column, transform: meaningOf(word, SCALE_WORDS, '--scale') })
  for (const [column, word] of (flags.family ?? []).map((text) => draft.pair(text, '--family')))
    draft.change({ column, family: meaningOf(word, FAMILY_WORDS, '--family') })
  for (const { text, wanted } of flags.intercepts ?? [])
    for (const name of commaList(text))
      draft.change({ column: draft.column(name, flagName('intercepts', wanted)), intercepts: wanted })
  const { linear = false, curves = true, keepWild = false, time } = flags
  return {
    linear,
    curves,
    shapes: wishesOf(flags, draft),
    keepWild,
    time: time === undefined ? 'auto' : time === false ? 'none' : { column: draft.column(time, '--time') },
  }
}

function flagName(flag: string, wanted: boolean): string {
  return `--${wanted ? '' : 'no-'}${flag}`
}

/** A plain word, or the name that the JSON has for it. */
function meaningOf<Name extends string>(word: string, words: Record<Name, string>, flag: string): Name {
  const entries = Object.entries(words) as [Name, string][]
  const found = entries.find((entry) => entry.includes(word.toLowerCase()))
  if (found) return found[0]
  throw new InputError(
    `${flag} takes ${listed(
      entries.map(([, plain]) => plain),
      'or',
    )}, not "${word}".`,
  )
}

function wishesOf(flags: EquationFlags, draft: SettingsDraft): ShapeWish[] {
  const wish = (
    flag: string,
    text: string,
    wanted: boolean,
    split: (value: string) => string[],
  ): ShapeWish => {
    const [effect, value] = draft.pair(text, flag)
    const causes = split(value).map((name) => draft.column(name.replaceAll('\\*', '*').trim(), flag))
    if (new Set([effect, ...causes]).size <= causes.length)
      throw new InputError(`${flag} names a column twice in "${text}".`)
    return { effect, causes, wanted }
  }
  const wishes = [
    ...(flags.curve ?? []).map((text) => wish('--curve', text, true, (value) => [value])),
    ...(flags.line ?? []).map((text) => wish('--line', text, false, (value) => [value])),
    ...(flags.interaction ?? []).map(({ text, wanted }) =>
      wish(flagName('interaction', wanted), text, wanted, (value) => {
        const names = value.split(/(?<!\\)\*/)
        if (names.length === 2 || names.length === 3) return names
        throw new InputError(
          `${flagName('interaction', wanted)} takes two or three causes, as in y=a*b, not "${text}".`,
        )
      }),
    ),
  ]
  const stated = new Map<string, boolean>()
  for (const { effect, causes, wanted } of wishes) {
    const key = JSON.stringify([effect, causes.toSorted()])
    if (stated.get(key) === !wanted)
      throw new InputError(
        `The flags both ask for and rule out a shape of ${listed(causes)} in ${effect}. Keep one.`,
      )
    stated.set(key, wanted)
  }
  return wishes
}
