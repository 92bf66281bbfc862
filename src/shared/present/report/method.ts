import { settingsFlags, valueFlag } from '../../data/flag.ts'
import { writeModelJson } from '../formats/model-file.ts'
import { knowledgeJson } from '../../knowledge/file.ts'
import type { MethodName, SearchOptions } from '../../search/options.ts'
import { counted, fixed, whole } from '../../text.ts'
import type { Article } from './article.ts'
import type { Details, Subject } from './subject.ts'

const METHODS: Record<MethodName, string> = {
  auto: 'Sewall chose the search for causes by the size of the problem, and then looked for hidden common causes',
  exact: 'An exact search went through the models of causes',
  order: 'A search over causal orders, with restarts, went through the models of causes',
  'best-first':
    'The best-first search of Cohen et al. (1993) grew models arc by arc, and ranked them by its own weighted evaluation',
  fbd: 'FBD (Ballesteros 1994) built the model backwards from the outcomes',
  stepwise: 'Stepwise regression built the model backwards from the outcomes',
}

export function methodSection(article: Article, { search, fit, data, settings }: Subject): void {
  article.section('Method')
  if (search) {
    const { search: report } = search.result
    const { penalty } = search.options
    article.paragraph(
      `${METHODS[report.method]}. It explored ${counted(report.explored, 'model')}${report.stopped ? ' before it was stopped' : ''}.`,
      report.optimal
        ? 'The first model is proven best among models of causes.'
        : 'The models are the best that were found; none is proven best.',
      `A model’s score is −2 log-likelihood plus ${penalty === undefined ? 'ln n + 2 ln p' : `${penalty} ln n`} for each coefficient,`,
      `with n = ${whole((data.scoreMoments ?? data.moments).n)} and p = ${whole(data.variables.length)} variables; lower is better.`,
      'Models that would fit any data equally are ranked once, and a direction counts as decided only if all of them that honour the knowledge share it.',
    )
  } else article.paragraph('This model was drawn by hand, not found by a search.')
  const { method } = fit
  const shaped = data.terms.some(({ kind }) => kind !== 'plain' && kind !== 'indicator')
  article.paragraph(
    method?.estimator === 'cohen1993'
      ? 'Coefficients are estimated by the rule of Cohen et al. (1993).'
      : `Coefficients are ${method?.incomplete ? 'full-information ' : ''}maximum-likelihood estimates.`,
    method?.errors === 'robust' && 'Standard errors are robust to non-normality, and the χ² is scaled.',
    method?.errors === 'clustered' &&
      `Standard errors allow for agreement within ${counted(method.clusters ?? 0, 'unit')}, and the χ² is scaled by ${fixed(method.scaling)}.`,
    shaped &&
      'Set variables were screened for logarithms, squares and products, and the terms that earned their penalty were kept.',
    !shaped &&
      (settings.curves && data.hasRows
        ? 'No curve or interaction is in the model.'
        : 'Curves and interactions were not screened.'),
  )
}

function searchFlags(options: SearchOptions): string[] {
  const { method, top, penalty, restarts, timeLimit, seed, fbd, stepwise } = options
  const { weights, ...bestFirst } = options.bestFirst
  const own = { 'best-first': bestFirst, fbd: { omega: fbd.threshold, minBeta: fbd.leastBeta }, stepwise }
  const values = { method, top, penalty, restarts, timeLimit, seed, ...own[method as keyof typeof own] }
  const weighted = Object.entries((method === 'best-first' && weights) || {})
  return [
    ...Object.entries(values).flatMap(([key, value]) =>
      value === undefined
        ? []
        : valueFlag(
            key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
            String(value),
          ),
    ),
    ...weighted.map(([name, weight]) => valueFlag('weight', `${name}=${weight}`)),
  ]
}

export function reproductionSection(
  article: Article,
  subject: Subject,
  details: Details,
  version: string,
): void {
  const { search, settings, knowledge, fitOptions, data } = subject
  article.section('Reproducing this analysis')
  const files = [
    ...(knowledge.length > 0
      ? [{ flag: 'knowledge', name: 'knowledge.json', text: knowledgeJson(knowledge) }]
      : []),
    ...(search?.rank === undefined
      ? [
          {
            flag: 'model',
            name: 'model.json',
            text: writeModelJson({ model: subject.model, terms: data.terms }),
          },
        ]
      : []),
  ]
  const words = [
    `sewall ${search?.rank === undefined ? 'fit' : 'search'} DATA`,
    ...files.map(({ flag, name }) => valueFlag(flag, name)),
    ...settingsFlags(settings),
    ...(search?.rank === undefined ? [] : searchFlags(search.options)),
    ...(fitOptions.robust ? ['--robust'] : []),
    ...(fitOptions.estimator === 'ml' ? [] : [valueFlag('estimator', fitOptions.estimator)]),
  ]
  article.paragraph(
    `Run this with Sewall ${version}, where DATA is the file of the data set “${subject.dataName}”, with ${counted(details.rowsRead, 'row')} and ${counted(details.columns.length, 'column')}.`,
    search?.result.search.stopped
      ? 'The search was stopped early, so another run may get further or less far.'
      : 'The result is the same with any number of threads.',
  )
  article.code(words.join(' '))
  if (search?.rank !== undefined && search.options.start)
    article.paragraph('The search started from a given model, which only its session keeps: rerun it there.')
  for (const { name, text } of files) {
    article.paragraph(`Save this as ${name}:`)
    const entries = Object.entries(JSON.parse(text) as object).map(
      ([key, value]) => `  "${key}": ${JSON.stringify(value)}`,
    )
    article.code(`{\n${entries.join(',\n')}\n}`)
  }
}
