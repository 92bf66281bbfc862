import { ChevronDown } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, type ReactNode, useId, useRef, useState } from 'react'
import { Input, Label, NumberField as AriaNumberField } from 'react-aria-components'
import { amend, type Step } from '../state/store.ts'
import { useMarkUnfinished } from '../state/typing.ts'

interface Labelled {
  label: string
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean
  disabled?: boolean
}

function labelClass(hideLabel: boolean | undefined): string {
  return hideLabel ? 'visually-hidden' : 'field-label'
}

function Field({
  id,
  label,
  hideLabel,
  children,
}: Labelled & { id: string; children: ReactNode }): ReactElement {
  return (
    <div className="field">
      <label htmlFor={id} className={labelClass(hideLabel)}>
        {label}
      </label>
      {children}
    </div>
  )
}

/** A value that is its own label, or a value with a label. */
export type Choice<Value extends string> = Value | { value: Value; label: string }

export function labelled<Value extends string>(choice: Choice<Value>): { value: Value; label: string } {
  return typeof choice === 'string' ? { value: choice, label: choice } : choice
}

interface SelectProps<Value extends string> extends Labelled {
  value: Value | undefined
  choices: readonly Choice<Value>[]
  /** Shown while there is no value. */
  placeholder?: string
  onChange(value: Value): void
}

/** The platform's own list, which stays quick with a thousand choices. */
export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const id = useId()
  return (
    <Field id={id} {...props}>
      <span className="select">
        <select
          id={id}
          className="input"
          disabled={props.disabled}
          value={props.value ?? ''}
          onChange={(event) => props.onChange(event.target.value as Value)}
        >
          {props.value === undefined && (
            <option value="" disabled>
              {props.placeholder ?? 'Choose…'}
            </option>
          )}
          {props.choices.map(labelled).map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <ChevronDown aria-hidden />
      </span>
    </Field>
  )
}

interface TextFieldProps extends Labelled {
  value: string
  placeholder?: string
  /** Makes it a text area of this many lines. */
  lines?: number
  autoFocus?: boolean
  /** On every key, for a form that keeps the text until its own button is pressed. */
  onChange?(value: string): void
  /** On every key, for words that the session saves as they are typed. One visit to the field is one step to undo. */
  onEdit?(value: string): void
  /** On Enter or on leaving the field, for a value that means nothing until it is whole. Escape takes it back. */
  onCommit?(value: string): void
}

export function TextField(props: TextFieldProps): ReactElement {
  const { value, lines, onChange, onEdit, onCommit } = props
  const id = useId()
  const [draft, setDraft] = useState<string>()
  const step = useRef<Step>(undefined)
  const unfinished = onCommit !== undefined && draft !== undefined && draft !== value
  useMarkUnfinished(unfinished)
  const commit = (): void => {
    if (unfinished) onCommit(draft)
    setDraft(undefined)
    step.current = undefined
  }
  const Tag = lines ? 'textarea' : 'input'
  return (
    <Field id={id} {...props}>
      <Tag
        id={id}
        className="input"
        rows={lines}
        value={draft ?? value}
        placeholder={props.placeholder}
        disabled={props.disabled}
        autoFocus={props.autoFocus}
        onChange={({ target }: { target: { value: string } }) => {
          if (onChange) onChange(target.value)
          else setDraft(target.value)
          if (onEdit) step.current = amend(step.current, () => onEdit(target.value))
        }}
        onBlur={commit}
        onKeyDown={(event: KeyboardEvent) => {
          if (event.key === 'Enter' && !lines) commit()
          if (event.key === 'Escape') setDraft(undefined)
        }}
      />
    </Field>
  )
}

interface NumberFieldProps extends Labelled {
  value: number | undefined
  min?: number
  max?: number
  integer?: boolean
  placeholder?: string
  /** On Enter or on leaving the field; undefined once it is emptied. */
  onChange(value: number | undefined): void
}

export function NumberField(props: NumberFieldProps): ReactElement {
  const [unfinished, setUnfinished] = useState(false)
  useMarkUnfinished(unfinished)
  return (
    <AriaNumberField
      className="field"
      value={props.value ?? NaN}
      minValue={props.min}
      maxValue={props.max}
      isDisabled={props.disabled}
      isWheelDisabled
      formatOptions={{ maximumFractionDigits: props.integer ? 0 : 15, useGrouping: false }}
      onInput={() => setUnfinished(true)}
      onBlur={() => setUnfinished(false)}
      onChange={(value) => {
        setUnfinished(false)
        props.onChange(Number.isNaN(value) ? undefined : value)
      }}
    >
      <Label className={labelClass(props.hideLabel)}>{props.label}</Label>
      <Input className="input" placeholder={props.placeholder} />
    </AriaNumberField>
  )
}

interface SliderProps extends Labelled {
  /** What a screen reader says, where the position is not the value. */
  valueText?: string
  value: number
  min: number
  max: number
  step: number
  onChange(value: number): void
}

export function Slider(props: SliderProps): ReactElement {
  const { value, min, max, step, disabled, onChange } = props
  const id = useId()
  return (
    <Field id={id} {...props}>
      <input
        id={id}
        type="range"
        className="slider"
        aria-valuetext={props.valueText}
        {...{ value, min, max, step, disabled }}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
    </Field>
  )
}
