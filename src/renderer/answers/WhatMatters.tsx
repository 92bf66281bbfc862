import { type ReactElement, useState } from 'react'
import type { OutcomeEffects, SettingEffect } from '#shared/analysis/answers/effects/index.ts'
import {
  effectSentence,
  headline,
  leadingEffects,
  methodNotes,
  PLOT_NOTE,
  quietText,
} from '#shared/present/answers/effects-text.ts'
import { settingEffectsTable } from '#shared/present/answers/tables.ts'
import { effectName, shareText } from '#shared/present/answers/words.ts'
import { whole } from '#shared/text.ts'
import { Fold } from '../inspector/parts.tsx'
import { openTab, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Badge } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { MeansChart } from '../ui/MeansChart.tsx'
import { Answer, ExportCsv, WideTable } from './parts.tsx'

const FIRST_SHOWN = 6
const MOST_BARS = 8

interface Props {
  effects: OutcomeEffects[]
  /** They are those of the data before the latest change. */
  stale: boolean
  /** What to set, in a sentence. */
  best?: string
}

export function WhatMatters({ effects, stale, best }: Props): ReactElement {
  const chosen = useStore((state) => state.view.tabs.answers)
  const outcome = effects.find((each) => each.outcome === chosen) ?? effects[0]
  const picker = effects.length > 1 && (
    <Select
      label="Outcome"
      hideLabel
      value={outcome.outcome}
      choices={effects.map((each) => ({ value: each.outcome, label: `For ${each.label}` }))}
      onChange={(name) => openTab('answers', name)}
    />
  )
  return (
    <Answer topic="matters" actions={picker}>
      <div className="stack awaited" aria-busy={stale} inert={stale}>
        <Effects key={outcome.outcome} outcome={outcome} best={best} />
      </div>
    </Answer>
  )
}

function Effects({ outcome, best }: { outcome: OutcomeEffects; best?: string }): ReactElement {
  const [all, setAll] = useState(false)
  const leading = leadingEffects(outcome)
  const shown = all ? leading : leading.slice(0, FIRST_SHOWN)
  const table = settingEffectsTable(outcome)
  return (
    <>
      <div className="answer-opening">
        <Shares effects={leading.toSorted((one, other) => other.share - one.share).slice(0, MOST_BARS)} />
        <div className="stack tight">
          <p className="answer-lead">{headline(outcome)}</p>
          {best !== undefined && <p>{best}</p>}
        </div>
      </div>
      <div className="answer-cards">
        {shown.map((effect) => (
          <figure key={JSON.stringify(effect.of)} className="card stack tight">
            <div className="row">
              <h3 className="grow clip">{effectName(effect.of)}</h3>
              <VerdictBadge effect={effect} />
            </div>
            {effect.plot && <MeansChart plot={effect.plot} />}
            <figcaption>{effectSentence(effect, outcome)}</figcaption>
          </figure>
        ))}
      </div>
      {leading.length > FIRST_SHOWN && (
        <div className="row">
          <Button small onPress={() => setAll(!all)}>
            {all ? `Show the first ${FIRST_SHOWN}` : `Show all ${whole(leading.length)}`}
          </Button>
        </div>
      )}
      <p>{quietText(outcome)}</p>
      <p className="muted small">{[PLOT_NOTE, ...methodNotes(outcome)].join(' ')}</p>
      <Fold title="The statistics" note={`${whole(outcome.effects.length)} tested`}>
        <WideTable table={table} />
        <div className="row">
          <ExportCsv table={() => table} name="effects" label="Export the effects…" />
        </div>
      </Fold>
    </>
  )
}

function VerdictBadge({ effect: { verdict, block, share } }: { effect: SettingEffect }): ReactElement {
  if (block) return <Badge>a block</Badge>
  if (verdict === 'real') return <Badge tone="accent">{shareText(share)}</Badge>
  return <Badge>{verdict === 'untested' ? 'not testable' : 'not clear'}</Badge>
}

/** Each bar is a share of the whole variance. One that may be chance is hollow. */
function Shares({ effects }: { effects: readonly SettingEffect[] }): ReactElement {
  const longest = Math.max(0.25, ...effects.map(({ share }) => share))
  return (
    <dl className="answer-bars" aria-label="Shares of the variance">
      {effects.map(({ of, share, verdict, block }) => (
        <div key={JSON.stringify(of)}>
          <dt className="clip">{effectName(of)}</dt>
          <dd>
            <span
              className={verdict === 'real' && !block ? 'bar' : 'bar hollow'}
              style={{ width: `${(78 * share) / longest}%` }}
            />
            {shareText(share)}
          </dd>
        </div>
      ))}
    </dl>
  )
}
