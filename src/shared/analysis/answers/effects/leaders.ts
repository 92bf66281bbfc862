/** Which level of a category is best, along a number with which it interacts. */
import { leastOf } from '../../../numeric/least.ts'
import type { SettingValue } from '../aims.ts'
import { valueOf } from '../setting.ts'
import type { Coding } from './coding.ts'
import { valuesToCompare } from './contrasts.ts'
import type { Margins } from './margins.ts'
import type { OutcomeFit } from './outcome-fit.ts'
import { firstRows, groupMeans, groupRows, pick } from '../../../data/columns/rows.ts'

export interface Leaders {
  along: string
  end: 'lowest' | 'highest'
  stretches: { level: SettingValue; from: number }[]
}

const MOST_STRETCHES = 3

/** Undefined where one level leads throughout, or the lead changes too often to tell in a sentence. */
export function leadersOf(
  fit: OutcomeFit,
  of: Coding[],
  margins: Margins,
  isLogged: (values: number[]) => boolean,
): Leaders | undefined {
  const category = of.find(({ setting }) => setting.category)
  const number = of.find(({ setting }) => !setting.levels)
  if (!category || !number) return undefined
  const [marginAt, sign] = [margins.over(of), fit.outcome.better === 'lower' ? 1 : -1]
  const levels = valuesToCompare(category, fit, 5)
  const stretchesBy = (meanAt: (values: number[]) => number): Leaders['stretches'] =>
    (number.setting.tested ?? valuesToCompare(number, fit, 9))
      .map((from) => {
        const cost = (level: number): number =>
          sign * meanAt(of.map((coding) => (coding === category ? level : from)))
        return { level: valueOf(category.setting, leastOf(levels, cost)), from }
      })
      .filter(({ level }, at, all) => level !== all[at - 1]?.level)
  // With nothing else to allow for, the runs themselves place a change better than a smooth curve does.
  const alone = number.setting.tested !== undefined && fit.terms.length === 3
  const logged = alone ? stretchesBy(loggedMeans(fit, of)) : []
  const stretches =
    logged.length === 2 ? logged : stretchesBy((values) => (isLogged(values) ? marginAt(values).value : NaN))
  if (stretches.length < 2 || stretches.length > MOST_STRETCHES) return undefined
  return { along: number.setting.name, end: sign > 0 ? 'lowest' : 'highest', stretches }
}

/** NaN for a combination that was not run. */
function loggedMeans({ runs, observed }: OutcomeFit, of: readonly Coding[]): (values: number[]) => number {
  const columns = of.map(({ setting }) => pick(setting.values, runs))
  const cells = groupRows(columns)
  const means = groupMeans(observed, cells)
  const byKey = new Map(
    Array.from(firstRows(cells), (run, cell) => [String(columns.map((own) => own[run])), means[cell]]),
  )
  return (values) => byKey.get(String(values)) ?? NaN
}
