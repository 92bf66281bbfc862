import { type ReactElement, type ReactNode } from 'react'
import { Checkbox } from '../ui/toggles.tsx'

/** Every tab of the Lab has its settings on the left and its results beside them. */
export function Bench({ settings, children }: { settings: ReactNode; children: ReactNode }): ReactElement {
  return (
    <div className="split">
      <div className="lab-settings stack scroll">{settings}</div>
      <section className="lab-results stack grow scroll" aria-label="Results" tabIndex={0}>
        {children}
      </section>
    </div>
  )
}

interface ChoicesProps<Value extends string> {
  label: string
  choices: readonly Value[]
  chosen: readonly Value[]
  onChange(chosen: Value[]): void
}

export function Choices<Value extends string>({
  label,
  choices,
  chosen,
  onChange,
}: ChoicesProps<Value>): ReactElement {
  return (
    <fieldset className="lab-choices">
      <legend className="field-label">{label}</legend>
      {choices.map((choice) => (
        <Checkbox
          key={choice}
          label={choice}
          value={chosen.includes(choice)}
          onChange={(on) =>
            onChange(choices.filter((other) => (other === choice ? on : chosen.includes(other))))
          }
        />
      ))}
    </fieldset>
  )
}
