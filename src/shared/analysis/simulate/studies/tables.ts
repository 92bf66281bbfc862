import { counted, fixed, listed, percent, pValue, whole } from '../../../text.ts'
import { type Heading, type Tabulation, TRUTH_HEADINGS } from '../score-table.ts'
import type { Figures, Measure, MethodFigures, Spread } from './figures.ts'
import type { StudyResult } from './index.ts'

/** The papers' own figures. */
export const PAPERS = {
  /** Cohen et al. (1993), section 6.2 and Table 2: mean and standard deviation where the true model was found, then where it was not. */
  'four-variables': {
    found: 109,
    table2: {
      models: [174.6, 93.3, 86.962, 72.77],
      bestScore: [0.974, 0.027, 0.954, 0.018],
      trueScore: [0.847, 0.258, 0.708, 0.417],
      pathRecall: [0.612, 0.202, 0.565, 0.133],
      linkRecall: [0.542, 0.193, 0.501, 0.144],
    } as Partial<Record<Measure, number[]>>,
  },
  /** Ballesteros (1994). */
  'hidden-causes': {
    fbd: { causesKept: 0.88, decoysRejected: 0.82 },
    stepwise: { causesKept: 0.93, decoysRejected: 0.25 },
  },
  'nothing-hidden': {},
}

const MEASURE_HEADINGS: Record<Measure, Required<Heading>> = {
  models: { label: 'Models explored', explanation: 'How many models the search scored.' },
  bestScore: { label: 'Best model score', explanation: 'The score of the first model.' },
  trueScore: { label: 'True model score', explanation: 'The score of the true model on the same data.' },
  ...TRUTH_HEADINGS,
}
const MEASURES = Object.keys(MEASURE_HEADINGS) as Measure[]

const METHOD: Heading = { label: 'Method' }
const RECOVERY: Measure[] = ['linkRecall', 'linkPrecision', 'classDistance']

function means({ measures }: Figures, wanted: Measure[]): string[] {
  return wanted.map((measure) => fixed(measures[measure].mean))
}

function share(value: number | null): string {
  return value === null ? fixed(value) : `${fixed(100 * value, 1)}%`
}

/** How much was run, as a sentence. */
export function extentText({ methods, seeds, exact, complete, trialsPerSeed }: StudyResult): string {
  const trials = counted(Math.min(...methods.map((figures) => figures.trials)), 'trial')
  const inRow = seeds.length > 2 && seeds.every((seed, at) => seed === seeds[0] + at)
  const named = inRow ? `${seeds[0]} to ${seeds.at(-1)}` : listed(seeds.map(String))
  const drawn = `${seeds.length === 1 ? 'seed' : 'seeds'} ${named}${exact ? ', with exact correlations' : ''}`
  return complete
    ? `${trials} for each method, on ${drawn}.`
    : `Stopped after ${trials} of ${whole(trialsPerSeed * seeds.length)} for each method, on ${drawn}. These are the first of the design, not a fair sample of it.`
}

/** All methods in one table, beside the paper's figures. */
export function summaryTable({ study, methods, trialsPerSeed, complete }: StudyResult): Tabulation {
  const recovery = RECOVERY.map((measure) => MEASURE_HEADINGS[measure])
  const rows = (cells: (figures: MethodFigures) => string[]): Tabulation['rows'] =>
    methods.map((figures) => ({ cells: [figures.method, ...cells(figures), ...means(figures, RECOVERY)] }))
  if (study === 'four-variables') {
    // A stopped study has not run the trials that a count would speak of.
    const count = (value: number | null): string =>
      complete && value !== null ? fixed(value * trialsPerSeed, 1) : share(value)
    const { found, table2 } = PAPERS[study]
    const recall =
      (table2.linkRecall![0] * found + table2.linkRecall![2] * (trialsPerSeed - found)) / trialsPerSeed
    return {
      title: `Trials ${complete ? `in ${trialsPerSeed} ` : ''}that find the true model`,
      header: [
        METHOD,
        {
          label: 'Found',
          explanation:
            'Best-first explored the true model itself, as the paper counts; any other method listed its class.',
        },
        { label: 'In first ten', explanation: 'The true model’s class is among the first ten.' },
        { label: 'First', explanation: 'The true model’s class is ranked first.' },
        ...recovery,
      ],
      rows: [
        ...rows((figures) => [figures.found, figures.inFirstTen, figures.first].map(count)),
        {
          cells: [
            '1993 paper',
            complete ? String(found) : share(found / trialsPerSeed),
            '–',
            '–',
            fixed(recall),
            '–',
            '–',
          ],
          fromPaper: true,
        },
      ],
    }
  }
  if (study === 'hidden-causes')
    return {
      title: 'Causes of the outcome',
      header: [
        METHOD,
        {
          label: 'True causes kept',
          explanation: 'The share of the two real causes that point at the outcome in the best model.',
        },
        {
          label: 'Decoys rejected',
          explanation: 'The share of the two decoys that do not point at the outcome in the best model.',
        },
        ...recovery,
      ],
      rows: [
        ...rows(({ causesKept, decoysRejected }) => [share(causesKept), share(decoysRejected)]),
        ...Object.entries(PAPERS[study]).map(([method, { causesKept, decoysRejected }]) => ({
          cells: [`1994 paper: ${method}`, percent(causesKept), percent(decoysRejected), '–', '–', '–'],
          fromPaper: true,
        })),
      ],
    }
  return {
    title: 'False hidden causes',
    header: [
      METHOD,
      {
        label: 'False hidden cause',
        explanation: 'The share of trials whose best model has a correlation arc.',
      },
      ...recovery,
    ],
    rows: rows(({ withCorrelation }) => [share(withCorrelation)]),
  }
}

/** The closer look at one method that each paper takes. */
export function methodTables({ study }: StudyResult, figures: MethodFigures): Tabulation[] {
  if (study === 'nothing-hidden') return []
  if (study === 'four-variables') return [table2(figures), sizeTable(figures)]
  const { method, bySize } = figures
  return [
    {
      title: `${method}: the effect of sample size`,
      header: [{ label: 'Measure' }, ...bySize.map(({ rows }) => ({ label: counted(rows, 'row') }))],
      rows: [
        { cells: ['True causes kept', ...bySize.map(({ causesKept }) => share(causesKept))] },
        { cells: ['Decoys rejected', ...bySize.map(({ decoysRejected }) => share(decoysRejected))] },
      ],
    },
  ]
}

function decimalsOf(measure: Measure): number {
  return measure === 'models' ? 1 : 2
}

function scoreNote(method: string): string {
  return method === 'best-first'
    ? 'Scores are best-first’s evaluation, higher for better models, as in the paper, which does not give its weights.'
    : 'Scores are Sewall’s, lower for better models and growing with the rows. The paper’s are on a scale of its own, with 1 best.'
}

function table2({ method, whenFound, whenMissed }: MethodFigures): Tabulation {
  const cells = (measure: Measure): string[] => {
    const text = ({ mean, sd }: Spread, decimals: number): string =>
      mean === null ? '–' : `${fixed(mean, decimals)} (${fixed(sd, decimals)})`
    const [mean = null, sd = null, missedMean = null, missedSd = null] =
      PAPERS['four-variables'].table2[measure] ?? []
    return [
      MEASURE_HEADINGS[measure].label,
      text(whenFound.measures[measure], decimalsOf(measure)),
      text(whenMissed.measures[measure], decimalsOf(measure)),
      text({ mean, sd }, decimalsOf(measure)),
      text({ mean: missedMean, sd: missedSd }, decimalsOf(measure)),
    ]
  }
  return {
    title: `${method}: the paper’s Table 2`,
    header: [
      { label: 'Mean (s.d.)' },
      { label: `Found (${whenFound.trials})`, explanation: 'The trials that found the true model.' },
      { label: `Not found (${whenMissed.trials})`, explanation: 'The trials that did not.' },
      { label: 'Paper: found' },
      { label: 'Paper: not found' },
    ],
    rows: MEASURES.map((measure) => ({ cells: cells(measure) })),
    note: scoreNote(method),
  }
}

function sizeTable({ method, bySize, sizeEffect }: MethodFigures): Tabulation {
  return {
    title: `${method}: the effect of sample size`,
    header: [
      { label: 'Mean' },
      ...bySize.map(({ rows }) => ({ label: counted(rows, 'row') })),
      { label: 'F', explanation: 'A one-way analysis of variance by sample size, as in the paper.' },
      { label: 'p', explanation: 'The chance of so large an F if sample size made no difference.' },
    ],
    rows: [
      { cells: ['True model found', ...bySize.map(({ found }) => percent(found)), '–', '–'] },
      ...MEASURES.map((measure) => ({
        cells: [
          MEASURE_HEADINGS[measure].label,
          ...bySize.map(({ measures }) => fixed(measures[measure].mean, decimalsOf(measure))),
          fixed(sizeEffect[measure].f, 1),
          pValue(sizeEffect[measure].p),
        ],
      })),
    ],
    note: 'The paper found an effect on the true model’s score only.',
  }
}
