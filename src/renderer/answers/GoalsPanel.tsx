import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Goal, SettingValue } from '#shared/analysis/answers/aims.ts'
import { settingValueText } from '#shared/present/answers/words.ts'
import type { Outline } from '#shared/tasks/answers.ts'
import { IconButton } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { NumberField, Select } from '../ui/fields.tsx'
import { Segmented } from '../ui/toggles.tsx'
import { editAims, useAims } from './aims.ts'
import { SideTable } from './SideTable.tsx'

const WAYS = [
  { value: 'lower', label: 'Lower' },
  { value: 'higher', label: 'Higher' },
  { value: 'either', label: 'Either' },
] as const

export function GoalsPanel({ outline: { outcomes, settings } }: { outline: Outline }): ReactElement {
  const { goals, fixed } = useAims()
  const held = settings.flatMap((setting) =>
    fixed.flatMap(({ setting: name, value }) => (name === setting.name ? { setting, value } : [])),
  )
  const free = settings.filter((setting) => !held.some((own) => own.setting === setting))
  return (
    <aside className="side stack scroll answer-goals" aria-label="What you want">
      <h2>What you want</h2>
      {outcomes.map(({ name, better }) => (
        <GoalFields
          key={name}
          goal={goals.find(({ outcome }) => outcome === name) ?? { outcome: name, better }}
        />
      ))}
      <Section title="Held fixed">
        {held.map(({ setting, value }) => (
          <FixedField key={setting.name} setting={setting} value={value} />
        ))}
        {free.length > 0 && (
          <Select
            label="Fix a setting"
            hideLabel
            placeholder="Fix a setting…"
            value={undefined}
            choices={free.map(({ name }) => name)}
            onChange={(name) => {
              const { choices, range } = free.find((setting) => setting.name === name)!
              fix(name, choices?.[0] ?? range[0])
            }}
          />
        )}
      </Section>
      <Section title="What can be run">
        <p className="muted small">
          Any mix of the tested levels and ranges, unless you list the configurations that are possible.
        </p>
        <SideTable use="candidates" />
      </Section>
    </aside>
  )
}

function GoalFields({ goal }: { goal: Goal }): ReactElement {
  const { outcome, better, atLeast, atMost } = goal
  const change = (own: Partial<Goal>): void =>
    editAims(`change the goal for ${outcome}`, ({ goals }) => ({
      goals: [...goals.filter((other) => other.outcome !== outcome), { ...goal, ...own }],
    }))
  return (
    <div className="section" role="group" aria-label={`Goal for ${outcome}`}>
      <h3 className="clip">{outcome}</h3>
      <Segmented
        label={`Which ${outcome} is better`}
        value={better ?? 'either'}
        choices={WAYS}
        onChange={(way) => change({ better: way === 'either' ? undefined : way })}
      />
      <div className="answer-bounds">
        <NumberField
          label="At least"
          value={atLeast}
          onChange={(value) => value !== atLeast && change({ atLeast: value })}
        />
        <NumberField
          label="At most"
          value={atMost}
          onChange={(value) => value !== atMost && change({ atMost: value })}
        />
      </div>
    </div>
  )
}

function fix(setting: string, value: SettingValue | undefined): void {
  editAims(`${value === undefined ? 'free' : 'fix'} ${setting}`, ({ fixed }) => ({
    fixed: [
      ...fixed.filter((other) => other.setting !== setting),
      ...(value === undefined ? [] : [{ setting, value }]),
    ],
  }))
}

function FixedField({
  setting: { name, choices },
  value,
}: {
  setting: Outline['settings'][number]
  value: SettingValue
}): ReactElement {
  return (
    <div className="row answer-fixed">
      {choices ? (
        <Select
          label={name}
          value={choices.includes(value) ? String(choices.indexOf(value)) : undefined}
          choices={choices.map((choice, at) => ({ value: String(at), label: settingValueText(choice) }))}
          onChange={(at) => fix(name, choices[Number(at)])}
        />
      ) : (
        <NumberField label={name} value={Number(value)} onChange={(own) => own !== value && fix(name, own)} />
      )}
      <IconButton icon={X} label={`Free ${name}`} onPress={() => fix(name, undefined)} />
    </div>
  )
}
