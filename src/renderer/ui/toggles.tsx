import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import {
  Checkbox as AriaCheckbox,
  Switch as AriaSwitch,
  ToggleButton,
  ToggleButtonGroup,
} from 'react-aria-components'
import { type Choice, labelled } from './fields.tsx'

interface ToggleProps {
  label: string
  hideLabel?: boolean
  disabled?: boolean
  value: boolean
  onChange(value: boolean): void
}

export function Switch({ label, hideLabel, disabled, value, onChange }: ToggleProps): ReactElement {
  return (
    <AriaSwitch
      className="switch"
      aria-label={label}
      isDisabled={disabled}
      isSelected={value}
      onChange={onChange}
    >
      <span className="indicator" />
      {!hideLabel && label}
    </AriaSwitch>
  )
}

export function Checkbox({ label, hideLabel, disabled, value, onChange }: ToggleProps): ReactElement {
  return (
    <AriaCheckbox
      className="checkbox"
      aria-label={label}
      isDisabled={disabled}
      isSelected={value}
      onChange={onChange}
    >
      <span className="indicator">
        <Check aria-hidden />
      </span>
      {!hideLabel && label}
    </AriaCheckbox>
  )
}

interface SegmentedProps<Value extends string> {
  label: string
  value: Value
  choices: readonly Choice<Value>[]
  onChange(value: Value): void
}

/** Two to four choices, all in view. Each has the role `radio`. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactElement {
  return (
    <ToggleButtonGroup
      className="segmented"
      aria-label={props.label}
      disallowEmptySelection
      selectedKeys={[props.value]}
      onSelectionChange={([key]) => props.onChange(key as Value)}
    >
      {props.choices.map(labelled).map(({ value, label }) => (
        <ToggleButton key={value} id={value}>
          {label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  )
}
