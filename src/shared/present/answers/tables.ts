/** The answers' tables. */
import type { Batch } from '../../analysis/answers/choose/batch.ts'
import type { Advice } from '../../analysis/answers/choose/best.ts'
import type { Proposal, Setup } from '../../analysis/answers/choose/proposal.ts'
import type { OutcomeEffects, Verdict } from '../../analysis/answers/effects/index.ts'
import type { Predictions } from '../../analysis/answers/predict.ts'
import type { SettingRoutes } from '../../analysis/answers/routes.ts'
import { fixed, pValue, whole } from '../../text.ts'
import type { Cell, ResultTable } from '../formats/table.ts'
import { BLANK, cell, type Columns, count, headerOf, type ModelTable, remarks } from '../tables/table.ts'
import { proposalRemarks } from './advice-text.ts'
import { moveText } from './effects-text.ts'
import { amount, effectName, rangeText, settingValueText, shareText } from './words.ts'
import { probabilityText } from '../../graph/probability.ts'
import type { Predicted } from '../../analysis/answers/forecast.ts'

const VERDICTS: Record<Verdict, string> = {
  real: 'clear',
  possible: 'may be chance',
  none: 'not clear',
  untested: 'not testable',
}

function amountCell(value: number | null | undefined, neighbour?: number): Cell {
  return value === undefined ? BLANK : cell(value, () => amount(value, neighbour))
}

export function settingEffectsTable({ label, effects }: OutcomeEffects): ModelTable {
  const columns: Columns = [
    ['Effect', 'A setting, or an interaction: what one of them does depends on the others.'],
    ['Share', 'Of the outcome’s variance, beyond what the other effects explain.'],
    ['Largest change', 'In the outcome’s units, averaged over the other settings as they were run.'],
    ['95% interval'],
    ['As it goes'],
    ['F', 'Its variance over that of the error.'],
    ['df', 'The degrees of freedom of the effect, and of the error.'],
    ['p', 'The chance of so large an effect if there were none.'],
    ['Verdict', 'An interaction is clear only if it passes after allowing for how many were tested.'],
    ['Same as', 'The effects that these runs cannot tell from it.'],
  ]
  const rows = effects.map(({ of, share, largest, f, df, errorDf, p, verdict, block, aliases }): Cell[] => [
    effectName(of),
    cell(share, () => shareText(share)),
    amountCell(largest?.effect),
    largest ? rangeText(largest.lower, largest.upper) : '',
    largest ? of.map((_, at) => moveText(largest, at)).join('; ') : '',
    cell(f, (own) => (f !== null && f >= 1e6 ? amount(f) : fixed(own, 2))),
    `${df},\u00A0${Number.isInteger(errorDf) ? errorDf : fixed(errorDf, 1)}`,
    cell(p, pValue),
    remarks(VERDICTS[verdict], block && 'a block'),
    aliases.map(effectName).join(', '),
  ])
  return { title: `Effects on ${label}`, ...headerOf(columns), rows, notes: [] }
}

export function routesTable(routes: readonly SettingRoutes[]): ModelTable {
  const columns: Columns = [
    ['Setting'],
    ['On'],
    ['Through'],
    ['Change', 'What is lost of the setting’s effect if this is held still.'],
    ['95% interval'],
  ]
  const rows = routes.flatMap(({ setting, outcome, total, through, rest }): Cell[][] => [
    [
      `${setting} ${moveText(total)}`,
      outcome,
      'every route',
      amountCell(total.effect),
      rangeText(total.lower, total.upper),
    ],
    ...through.map(({ mediator, value, lower, upper }) => [
      '',
      '',
      mediator,
      amountCell(value),
      rangeText(lower, upper),
    ]),
    ['', '', 'nothing measured', amountCell(rest), ''],
  ])
  return {
    title: 'Routes',
    ...headerOf(columns),
    rows,
    notes: ['A route that passes through several variables counts for each.'],
  }
}

function setupCells(setup: Setup): Cell[] {
  return setup.map(({ value }) =>
    typeof value === 'number' ? { value, text: settingValueText(value) } : (value ?? BLANK),
  )
}

function predictedCells({ value, lower, upper, chance }: Proposal['predicted'][number]): Cell[] {
  return chance
    ? [cell(value, () => probabilityText(value)), '']
    : [amountCell(value, lower), rangeText(lower, upper)]
}

function predictedColumns(outcome: string): Columns {
  return [
    [outcome, 'What a run is expected to give.'],
    ['95% interval', `Where ${outcome} will lie in 95 runs of 100.`],
  ]
}

function proposalsTable(
  title: string,
  proposals: readonly Proposal[],
  lead?: (proposal: Proposal) => string | false,
): ModelTable {
  const { setup = [], predicted = [] } = proposals.at(0) ?? {}
  const columns: Columns = [
    ...setup.map(({ name }) => [name] as const),
    ...predicted.flatMap(({ outcome }) => predictedColumns(outcome)),
    ['Note'],
  ]
  const rows = proposals.map((proposal) => [
    ...setupCells(proposal.setup),
    ...proposal.predicted.flatMap(predictedCells),
    remarks(lead?.(proposal), ...proposalRemarks(proposal)),
  ])
  return { title, ...headerOf(columns), rows, notes: [] }
}

export function tradeOffsTable({ tradeOffs, best }: Advice): ModelTable {
  const isBest = ({ setup }: Proposal): boolean => JSON.stringify(setup) === JSON.stringify(best?.setup)
  return proposalsTable(
    'Trade-offs',
    tradeOffs.length > 1 ? tradeOffs : [],
    (proposal) => isBest(proposal) && 'balanced',
  )
}

export function nextRunsTable({ runs }: Batch): ModelTable {
  return proposalsTable('Runs to make next', runs)
}

/** The best configuration, if there is one, over the best runs that were made. */
export function bestRunsTable({ best, bestRuns }: Advice): ModelTable {
  const { setup = [], results = [] } = bestRuns.at(0) ?? {}
  const columns: Columns = [
    ['Run'],
    ...results.map(({ outcome }) => [outcome] as const),
    ...setup.map(({ name }) => [name] as const),
  ]
  const made = bestRuns.map((run) => [
    remarks(`row ${run.row + 1}`, run.wild && 'wild'),
    ...run.results.map(({ value }) => cell(value, () => settingValueText(value))),
    ...setupCells(run.setup),
  ])
  const advised =
    best && made.length > 0
      ? [
          [
            'advised, as predicted',
            ...best.predicted.map((predicted) => predictedCells(predicted)[0]),
            ...setupCells(best.setup),
          ],
        ]
      : []
  const notes =
    advised.length > 0
      ? ['Where results scatter, the best run was also lucky, and a repeat of it will seldom do as well.']
      : []
  return { title: 'The best runs made', ...headerOf(columns), rows: [...advised, ...made], notes }
}

/** In the file's own columns, so that it can be appended once the results are added. */
export function batchFile({ runs }: Batch): ResultTable {
  return {
    title: 'Runs to make next',
    header: runs.at(0)?.cells.map(({ column }) => column) ?? [],
    rows: runs.map(({ cells }) => setupCells(cells)),
  }
}

/** Of the first `most` runs. */
export function predictionsTable({ runs, checks }: Predictions, most: number = Infinity): ModelTable {
  const { setup = [] } = runs.at(0) ?? {}
  const outcomes =
    runs.find(({ predicted }) => predicted.length > 0)?.predicted.map(({ outcome }) => outcome) ?? []
  const isChecked = (outcome: string): boolean => checks.some((check) => check.outcome === outcome)
  const columns: Columns = [
    ['Row'],
    ...setup.map(({ name }) => [name] as const),
    ...outcomes.flatMap((outcome): Columns => [
      [`Predicted ${outcome}`, 'What a run is expected to give.'],
      [
        outcomes.length > 1 ? `Lower ${outcome}` : 'Lower',
        'The ends of where it will lie in 95 runs of 100.',
      ],
      [outcomes.length > 1 ? `Upper ${outcome}` : 'Upper'],
      ...(isChecked(outcome) ? [[`Actual ${outcome}`] as const] : []),
    ]),
    ['Note'],
  ]
  const rows = runs.slice(0, most).map((run) => [
    count(run.row + 1),
    ...setupCells(run.setup),
    ...outcomes.flatMap((outcome, at) => {
      const { value, actual, chance, ...ends } = run.predicted.at(at) ?? {}
      const { lower, upper }: Partial<Predicted> = chance ? {} : ends
      return [
        amountCell(value, lower),
        amountCell(lower, upper),
        amountCell(upper, lower),
        ...(isChecked(outcome) ? [amountCell(actual, value)] : []),
      ]
    }),
    remarks(
      run.predicted.length === 0 && 'lacks a setting',
      run.outside.length > 0 && `extrapolates ${run.outside.join(', ')}`,
      ...proposalRemarks(run),
      run.predicted.some(
        ({ actual, lower, upper }) => actual !== undefined && (actual < lower || actual > upper),
      ) && 'outside its interval',
    ),
  ])
  const notes =
    runs.length > most
      ? [`These are the first ${whole(most)} of ${whole(runs.length)} runs; export the table for all.`]
      : []
  return { title: 'Predictions', ...headerOf(columns), rows, notes }
}
