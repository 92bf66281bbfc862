/** `--what-if`: its request, and its table. */
import { valueText } from '#shared/data/columns/frame.ts'
import { InputError } from '#shared/errors.ts'
import type { Estimation } from '#shared/fit/estimated.ts'
import type { Fit } from '#shared/fit/result.ts'
import { extrapolates, leverOf, type WhatIf, whatIf } from '#shared/fit/what-if.ts'
import { resolveName } from '#shared/knowledge/names.ts'
import { averageText, dependenceText } from '#shared/present/summary.ts'
import { abridged, interval, significant } from '#shared/text.ts'
import { numberWithin } from './flags.ts'
import { titledTable } from './terminal.ts'

export interface Prediction extends Omit<WhatIf, 'lever' | 'value'> {
  variable: string
  from: string | number
  to: string | number
}

export function predict(text: string, estimation: Estimation, fit: Fit, warnings: string[]): Prediction {
  const { variables } = estimation.model
  // A name may itself hold "=", or end in a sign.
  const exact = variables.filter((name) => text.startsWith(`${name}=`)).sort((a, b) => b.length - a.length)[0]
  const [, name, sign, written = ''] = exact
    ? ['', exact, '', text.slice(exact.length + 1)]
    : (/^(.+?)([+-]?)=([^=]*)$/s.exec(text) ?? [])
  if (name === undefined)
    throw new InputError(`--what-if takes NAME=VALUE, NAME+=CHANGE or NAME-=CHANGE, not "${text}".`)
  const lever = leverOf(estimation, resolveName(name, variables, '--what-if names'))
  const { label: variable, baseline, levels, range } = lever
  const number = levels ? levels.indexOf(written) : numberWithin('--what-if', variable, written)
  if (levels && (number < 0 || sign))
    throw new InputError(`--what-if must set ${variable} to one of its levels: ${abridged(levels, 12)}.`)
  const value = sign === '' ? number : baseline + (sign === '+' ? number : -number)
  if (range && extrapolates(lever, value))
    warnings.push(
      `${variable} was only observed from ${significant(range[0])} to ${significant(range[1])}, so the data say nothing of ${significant(value)}.`,
    )
  const shown = (at: number): string | number => (levels ? valueText({ levels }, at) : at)
  const { changes, averagedOver, interactsWith, note } = whatIf(
    estimation,
    lever.variable,
    value,
    fit.effects,
  )
  if (note) warnings.push(note)
  return { variable, from: shown(baseline), to: shown(value), changes, averagedOver, interactsWith, note }
}

export function predictionText(prediction: Prediction): string {
  const { variable, from, to, changes } = prediction
  const [start, end] = [from, to].map((value) => (typeof value === 'string' ? value : significant(value)))
  const rows = changes.map(({ label, typical, change, lower, upper, range }) =>
    range
      ? [
          label,
          significant(typical),
          interval(...range),
          '',
          `depends on an undecided arc; ${significant(change)} as this model has it`,
        ]
      : [label, significant(typical), significant(change), interval(lower, upper)],
  )
  const table = titledTable(
    `What if ${variable} went from ${start} to ${end}`,
    ['Variable', 'From', 'Change', '95% interval'],
    rows,
    'lrrrl',
    'In this model it affects nothing.',
  )
  const notes = [averageText(prediction), dependenceText(prediction)].filter(Boolean)
  return rows.length > 0 ? `${table}\n\n  ${notes.join('\n  ')}` : table
}
