import { describeSettings } from '../settings-text.ts'
import { escaped } from '../diagram/markup.ts'
import { diagramSvg } from '../diagram/svg.ts'
import { AFTER_SEARCH, GLOSSARY } from '../glossary.ts'
import { doubts, findings, fitVerdict, rowsText } from '../summary.ts'
import { constraintText } from '../../knowledge/sentence.ts'
import { responseSentences } from '../best-setting.ts'
import { arcChanges } from '../../graph/changes.ts'
import { CLOSE_CALL } from '../../search/close-calls.ts'
import { abridged, counted, fixed, listed } from '../../text.ts'
import { Article } from './article.ts'
import { methodSection, reproductionSection } from './method.ts'
import { responseSvg } from './response-svg.ts'
import { REPORT_STYLE } from './style.ts'
import type { Details, Subject } from './subject.ts'
import { TABLES } from './tables.ts'

/** The report draws this many other models, if they score within a close call. */
const MOST_RIVALS = 2

export interface Imprint {
  version: string
  date: Date
  /** The typeface of tables and diagrams, as a data URL. */
  font?: string
}

/** The subject's diagram, as its session shows it. */
export function subjectSvg(subject: Subject, font?: string): string {
  const { view, drawn, name, model, arcs, fit, data, knowledge, outcomes, tentative } = subject
  const drawing = { arcs, fit, data, knowledge, outcomes, tentative, variables: model.variables }
  return diagramSvg({ ...view, ...drawing, drawn, title: `Path diagram of ${name}`, font })
}

/** One HTML file that needs no other, runs no script and makes no request. */
export function reportHtml(subject: Subject, details: Details, { version, date, font }: Imprint): string {
  const { dataName, name, fit, data, outcomes } = subject
  const title =
    outcomes.length > 0 && outcomes.length <= 3
      ? `What drives ${listed(outcomes)}?`
      : `A path model of ${dataName}`
  const day = date.toLocaleDateString('en-GB', { day: 'numeric', month: 'long', year: 'numeric' })
  const article = new Article()
  article.opening(title, `A path analysis of ${dataName} · ${name} · Sewall ${version} · ${day}`, [
    `The analysis covers ${counted(data.variables.length, 'variable')} in ${rowsText(fit)}.`,
    ...(fit.converged ? [...findings(subject), ...doubts(subject)] : []),
    fitVerdict(fit).text,
  ])
  article.figure(
    subjectSvg(subject),
    name,
    'Causes run from left to right, and R² is the share of a variable’s variance that its causes explain.',
  )
  dataSection(article, subject, details)
  knowledgeSection(article, subject)
  methodSection(article, subject)
  findingsSection(article, subject, details)
  rivalsSection(article, subject)
  reproductionSection(article, subject, details, version)
  const face = font
    ? `@font-face { font-family: 'Inter Variable'; font-weight: 100 900; src: url(${font}); }`
    : ''
  return [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; font-src data:">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escaped(title)}</title>`,
    `<style>${REPORT_STYLE}${face}</style></head>`,
    `<body><main>\n${article.html}\n</main></body></html>\n`,
  ].join('\n')
}

function dataSection(article: Article, subject: Subject, details: Details): void {
  const { data, settings } = subject
  const { rowsRead, columns } = details
  const all = data.moments.n === rowsRead && data.variables.length === columns.length
  const used = all
    ? 'them all'
    : `${counted(data.moments.n, 'row')} and ${counted(data.variables.length, 'column')}`
  article.section('Data')
  article.paragraph(
    data.hasRows
      ? `The data have ${counted(rowsRead, 'row')} and ${counted(columns.length, 'column')}; the analysis uses ${used}.`
      : `The data are a published matrix of ${counted(columns.length, 'variable')}, from ${counted(rowsRead, 'case')}.`,
    ...describeSettings(settings).map((sentence) => `${sentence}.`),
  )
  article.list(data.notices.filter(({ topic }) => topic !== 'set-aside').map(({ text }) => text))
  article.table(TABLES.columns(subject, details), 'Means and standard deviations are after any transform.')
}

function knowledgeSection(article: Article, { knowledge }: Subject): void {
  article.section('Knowledge')
  const stated = knowledge.filter(({ off }) => !off)
  article.paragraph(
    stated.length > 0
      ? 'These were taken as known. The findings hold only as far as they do.'
      : 'Nothing was taken as known. Data alone often point arrows the wrong way.',
  )
  article.list(stated.map((one) => `${constraintText(one)}${one.note ? ` (${one.note})` : ''}.`))
}

function findingsSection(article: Article, subject: Subject, details: Details): void {
  const { fit, search, outcomes } = subject
  const coefficients = TABLES.coefficients(subject)
  article.section('Findings')
  article.paragraph(...(fit.converged ? findings(subject) : [fitVerdict(fit).text]), search && AFTER_SEARCH)
  article.list([...new Set([...(search?.result.warnings ?? []), ...fit.warnings])])
  article.table(
    {
      ...coefficients,
      header: coefficients.header.map((title) => (title === 'Standardised' ? 'Std.' : title)),
    },
    'An estimate is the change in the effect for one more unit of the cause, with its other causes held still; for ↔ it is a covariance. Std. is the same in standard deviations.',
  )
  const onOutcomes = fit.effects.filter(({ to }) => outcomes.length === 0 || outcomes.includes(to))
  if (onOutcomes.some(({ indirect, range }) => indirect !== 0 || range))
    article.table(
      TABLES.effects({ ...subject, fit: { ...fit, effects: onOutcomes } }),
      'In the data’s units, after any transform. An indirect effect passes through other variables.',
      onOutcomes.some(({ range }) => range) && 'One that depends on an undecided arc is given as a range.',
    )
  if (details.responses.length > 0) {
    article.subsection('Curves, interactions and categories')
    article.paragraph(
      'The terms of one variable act together, so their coefficients are best read from these plots.',
      subject.outcomes.length > 0
        ? 'Lines show the effect on the outcome by every route.'
        : 'Lines show one arc alone.',
      'Points are rows, less what other causes explain; rings mark the extremes that the captions name.',
    )
    article.panels(() => {
      for (const response of details.responses)
        article.figure(
          responseSvg(response),
          `${response.to} against ${response.from}`,
          ...responseSentences(response),
        )
    })
  }
  article.table(TABLES.terms(subject))
  article.subsection('Fit')
  article.paragraph(fitVerdict(fit).text)
  const { title, rows } = TABLES.fit(subject)
  const header = rows.map(([measure]) => (measure === 'Degrees of freedom' ? 'df' : String(measure)))
  article.table(
    { title, header: header.slice(1), rows: [rows.slice(1).map(([, value]) => value)] },
    `RMSEA: ${GLOSSARY.rmsea}${fit.method?.scaling ? ' The χ² and the RMSEA here are scaled; the robust RMSEA has that undone.' : ''}`,
  )
  article.table(TABLES.explained(subject))
}

function rivalsSection(article: Article, subject: Subject): void {
  const { search, score, data } = subject
  const models = search?.result.models ?? []
  if (models.length < 2) return
  article.section('Other models')
  article.paragraph(
    ...doubts(subject),
    `A gap of less than ${CLOSE_CALL} points is a close call: the data hardly prefer either model.`,
  )
  article.table(TABLES.ranking(subject))
  const rivals = models
    .map((model, rank) => ({ ...model, rank, changes: arcChanges(subject.arcs, model.arcs, data.terms) }))
    .filter((model) => model.changes.length > 0 && model.score - score < CLOSE_CALL)
  for (const { arcs, fit, rank, changes, score: own } of rivals.slice(0, MOST_RIVALS)) {
    const name = `Model ${rank + 1}`
    const gap = `${fixed(Math.abs(own - score), 1)} points ${own < score ? 'better' : 'worse'}`
    article.figure(
      subjectSvg({ ...subject, name, arcs, fit }),
      name,
      `It scores ${gap} than ${subject.name}: ${abridged(changes)}.`,
    )
  }
}
