import type { Subject } from '../../analysis/fitted-model.ts'
import type { Effect } from '../../fit/result.ts'
import { scaleText } from '../../fit/units.ts'
import { abridged, interval, listed } from '../../text.ts'
import { strongestFirst } from '../drivers.ts'
import { GLOSSARY } from '../glossary.ts'
import { BLANK, type Columns, decimals, headerOf, measure, type ModelTable, remarks } from './table.ts'

export const EFFECT_COLUMNS: Columns = [
  ['Of'],
  ['On'],
  ['Direct', GLOSSARY.direct],
  ['Indirect', GLOSSARY.indirect],
  ['Indirect SE', GLOSSARY.se],
  ['Total', GLOSSARY.total],
  ['Total SE', GLOSSARY.se],
  ['2.5%', GLOSSARY.averagedInterval],
  ['97.5%', GLOSSARY.averagedInterval],
  ['Standardised', GLOSSARY.standardizedTotal],
  ['Least', GLOSSARY.range],
  ['Greatest', GLOSSARY.range],
  ['Remarks'],
]

/** The effects on the outcomes, or all of them where there are none. */
export function onOutcomes({ outcomes }: Pick<Subject, 'outcomes'>): (effect: Effect) => boolean {
  return ({ to }) => outcomes.length === 0 || outcomes.includes(to)
}

/** The coefficient table does not already give this effect in the data's units. */
export function addsToCoefficients({ indirect, range, between, interval: averaged }: Effect): boolean {
  return indirect !== 0 || range !== undefined || between !== undefined || averaged !== undefined
}

/**
 * One row for each pair, the strongest first for each variable that is affected. An effect that depends on an
 * undecided arc is given only as its range, unless the user drew the arc.
 */
export function effectsTable(
  { fit, data, drawn, written }: Pick<Subject, 'fit' | 'data' | 'drawn' | 'written'>,
  only: (effect: Effect) => boolean = () => true,
): ModelTable {
  const chosen = fit.effects.filter(only)
  const places = new Map([...new Set(chosen.map(({ to }) => to))].map((to, place) => [to, place]))
  const effects = chosen.sort(
    (one, other) => places.get(one.to)! - places.get(other.to)! || strongestFirst(one, other),
  )
  const rows = effects.map((effect) => {
    const { from, to, direct, indirect, indirectSe, total, totalSe, strength, shapes, range, between } =
      effect
    const open = range !== undefined && !drawn
    // The terms of a written curve or product cannot move one at a time.
    const sized = !open && !(written && shapes.some((shape) => shape !== 'category'))
    const sizes = [
      measure(direct, 4),
      measure(indirect, 4),
      indirect === 0 ? BLANK : measure(indirectSe),
      measure(total, 4),
      measure(totalSe),
    ]
    return [
      from,
      to,
      ...(sized ? sizes : sizes.map(() => BLANK)),
      ...(effect.interval?.map((end) => measure(end)) ?? [BLANK, BLANK]),
      open ? BLANK : decimals(strength, 3),
      ...(range ? range.map((end) => measure(end)) : [BLANK, BLANK]),
      remarks(
        range && 'depends on an undecided arc',
        !open && shapes.length > 0 && `joint strength (${listed(shapes)})`,
        sized && largestPart(effect),
        between && (sized || open) && `mean slope from ${interval(...between)}`,
      ),
    ]
  })
  // Classic path analysis gives lavaan's effects, which are on whatever scales the user stated.
  const scaled = data.traits.filter(
    ({ variable, scale }) =>
      data.linear &&
      scale.kind !== 'identity' &&
      effects.some(({ from, to }) => variable === from || variable === to),
  )
  const notes = [
    effects.length > 0 &&
      `Effects are in the data’s units${scaled.length > 0 ? `, but for ${abridged(scaled.map(scaleText))}` : ''}.`,
    effects.some((effect) => effect.interval) &&
      'The intervals are of the total, and include the doubt about which model is right.',
    effects.some(({ between }) => between) &&
      'A mean slope is the change for each unit of the cause as it goes between two values, averaged over the logged runs.',
    effects.some(({ shapes }) => shapes.length > 0) && `Joint strength: ${GLOSSARY.strength}`,
  ]
  return {
    title: 'Effects',
    ...headerOf(EFFECT_COLUMNS),
    rows,
    about: effects.map(({ from, to }) => ({ from, to, kind: 'cause' })),
    lead: { title: 'Effect', columns: 2, joiner: ' on ' },
    notes: notes.filter((note) => note !== false),
  }
}

/** Says which part the effect's own sizes are those of. */
function largestPart({ from, to, total, parts = [] }: Effect): string | undefined {
  const part = parts.find((own) => own.total === total)
  if (!part) return undefined
  const words = [
    part.term !== from && `of ${part.term}`,
    part.level !== undefined && `on ${to}=${part.level}`,
  ]
  const named = words.filter(Boolean).join(' ')
  return named ? `sizes ${named}` : undefined
}
