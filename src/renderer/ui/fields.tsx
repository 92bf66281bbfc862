import { ChevronDown } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from 'react'
import { numberIn, type Typed, typedNumber } from '#shared/data/source/typed.ts'
import { amend, notify, type Step } from '../state/store.ts'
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

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

interface TypedFieldProps<Value> extends Labelled {
  /** The present value, as text. */
  text: string
  placeholder?: string
  /** Hands over each text that can be read as it is typed, and not only on Enter or on leaving the field. */
  live?: boolean
  read(text: string): Typed<Value>
  /** The text that an arrow key leads to. */
  stepped?(text: string, by: number): string | undefined
  onChange(value: Value): void
}

/** For text that stands for a value. One that cannot be read stays, changes nothing, and says why, until Escape takes it back. */
export function TypedField<Value>(props: TypedFieldProps<Value>): ReactElement {
  const { text, live, read, stepped, onChange } = props
  const id = useId()
  const [typed, setTyped] = useState<{ over: string; text: string; problem?: string }>()
  // A change from elsewhere, such as an undo, replaces what was typed.
  const draft = live || typed?.over === text ? typed : undefined
  useMarkUnfinished(!live && draft !== undefined && !draft.problem)
  // A form that closes takes the field's own message with it.
  const farewell = useRef<string>(undefined)
  useEffect(() => {
    const problem = draft && !live ? read(draft.text).problem : undefined
    farewell.current = problem && `${props.label} is unchanged. ${problem}`
  })
  useEffect(() => () => void (farewell.current && notify(farewell.current)), [])
  const commit = (written: string): void => {
    const { value, problem } = read(written)
    setTyped(problem || live ? { over: text, text: written, problem } : undefined)
    if (problem === undefined && !live && written !== text) onChange(value)
  }
  const type = (written: string): void => {
    setTyped({ over: text, text: written })
    const { value, problem } = read(written)
    if (live && problem === undefined) onChange(value)
  }
  return (
    <Field id={id} {...props}>
      <input
        id={id}
        ref={(input) => input?.setCustomValidity(draft?.problem ?? '')}
        className="input"
        autoComplete="off"
        spellCheck={false}
        value={draft?.text ?? text}
        placeholder={props.placeholder}
        disabled={props.disabled}
        aria-invalid={draft?.problem !== undefined}
        aria-describedby={draft?.problem && `${id}-problem`}
        onChange={({ target }) => type(target.value)}
        onBlur={() => draft && commit(draft.text)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && draft) commit(draft.text)
          if (event.key === 'Escape' && !live && draft?.problem) setTyped(undefined)
          const by = event.key === 'ArrowUp' ? 1 : event.key === 'ArrowDown' ? -1 : 0
          const next = by === 0 ? undefined : stepped?.(draft?.text ?? text, by)
          if (next === undefined) return
          event.preventDefault()
          if (live) type(next)
          else commit(next)
        }}
      />
      {draft?.problem && (
        <p id={`${id}-problem`} ref={reveal} role="alert" className="field-problem">
          {draft.problem}
        </p>
      )}
    </Field>
  )
}

/** Whether a field within this holds text that could not be read. If so, that field takes the focus. */
export function showMistyped(within: HTMLElement | null): boolean {
  const field = within?.querySelector<HTMLElement>('[aria-invalid=true]')
  field?.focus()
  return Boolean(field)
}

interface NumberFieldProps extends Labelled {
  value: number | undefined
  min?: number
  max?: number
  integer?: boolean
  /** A number that is typed in another unit of the same quantity is converted to this one. */
  unit?: string
  placeholder?: string
  /** For a form whose button depends on the number: it is handed over as it is typed. */
  live?: boolean
  /** On Enter or on leaving the field; undefined once it is emptied. */
  onChange(value: number | undefined): void
}

export function NumberField({ value, min, max, integer, unit, ...field }: NumberFieldProps): ReactElement {
  const wanted = { min, max, unit, whole: integer }
  const stepped = (text: string, by: number): string | undefined =>
    typedNumber(String(Number((numberIn(text, unit) + by).toPrecision(15))), wanted).value?.toString()
  return (
    <TypedField<number | undefined>
      {...field}
      text={value === undefined ? '' : String(Number(value.toPrecision(15)))}
      read={(text) => (text.trim() === '' ? { value: undefined } : typedNumber(text, wanted))}
      stepped={stepped}
    />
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
