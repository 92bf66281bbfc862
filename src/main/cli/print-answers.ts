import type { Answers } from '#shared/analysis/answers/answers.ts'
import type { OutcomeEffects } from '#shared/analysis/answers/effects/index.ts'
import {
  batchSentences,
  bestNotes,
  bestSentence,
  NO_ROUTES,
  routeSentence,
  trustSentence,
} from '#shared/present/answers/advice-text.ts'
import {
  effectSentence,
  headline,
  leadingEffects,
  methodNotes,
  quietText,
} from '#shared/present/answers/effects-text.ts'
import {
  bestRunsTable,
  nextRunsTable,
  settingEffectsTable,
  tradeOffsTable,
} from '#shared/present/answers/tables.ts'
import type { ModelTable } from '#shared/present/tables/table.ts'
import { modelTableText } from './print-table.ts'
import { outcomeNoun } from '#shared/present/answers/words.ts'

function section(title: string, ...parts: (readonly (string | undefined)[] | ModelTable)[]): string {
  const texts = parts.map((part) =>
    'rows' in part
      ? part.rows.length > 0 && modelTableText(part)
      : part.flatMap((sentence) => (sentence ? `  ${sentence}` : [])).join('\n'),
  )
  return [title, ...texts.filter(Boolean)].join('\n\n')
}

function effectsText(outcome: OutcomeEffects, statistics: boolean): string {
  const sentences = leadingEffects(outcome).map((effect) => effectSentence(effect, outcome))
  return section(
    `What matters for ${outcomeNoun(outcome)}`,
    [headline(outcome)],
    [...sentences, quietText(outcome)],
    methodNotes(outcome),
    statistics ? settingEffectsTable(outcome) : [],
  )
}

export function answersText({ effects, routes, advice, batch }: Answers, statistics: boolean): string {
  const best =
    advice.lack === 'goal'
      ? 'Say which way is better with --minimize or --maximize, and Sewall will name the best configuration.'
      : bestSentence(advice)
  return [
    ...effects.map((outcome) => effectsText(outcome, statistics)),
    routes && section('By which route', routes.length > 0 ? routes.map(routeSentence) : [NO_ROUTES]),
    section(
      'What to set',
      [best, ...bestNotes(advice, effects)],
      tradeOffsTable(advice),
      bestRunsTable(advice),
    ),
    section('How far to trust it', advice.trust.map(trustSentence)),
    batch.asked > 0 && section('What to run next', batchSentences(batch), nextRunsTable(batch)),
  ]
    .filter(Boolean)
    .join('\n\n')
}
