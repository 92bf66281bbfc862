import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from 'react-aria-components'
import { Tip } from './Explain.tsx'

interface PressProps extends Omit<AriaButtonProps, 'className' | 'children'> {
  /** Each click of a quick series counts, as for Undo or Zoom in. */
  repeats?: boolean
}

let clicks = 0
window.addEventListener('click', ({ detail }) => (clicks = detail), true)

/**
 * A double click is one press. Its second click would land on whatever the first has put there: Stop in the place of
 * Search, the next row's Remove, or a button of a dialog that has just opened.
 */
function pressedOnce({ repeats, onPress, ...props }: PressProps): AriaButtonProps {
  return {
    ...props,
    onPress: (event) => {
      if (repeats || event.pointerType !== 'mouse' || clicks < 2) onPress?.(event)
    },
  }
}

interface ButtonProps extends PressProps {
  variant?: 'plain' | 'primary' | 'quiet'
  small?: boolean
  icon?: LucideIcon
  children: ReactNode
}

export function Button({
  variant = 'plain',
  small,
  icon: Icon,
  children,
  ...props
}: ButtonProps): ReactElement {
  return (
    <AriaButton {...pressedOnce(props)} className={`button ${variant} ${small ? 'small' : ''}`}>
      {Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  )
}

interface IconButtonProps extends PressProps {
  icon: LucideIcon
  /** Its accessible name and its tooltip. */
  label: string
  small?: boolean
}

/** For a toggle, pass `aria-pressed`. */
export function IconButton({ icon: Icon, label, small, ...props }: IconButtonProps): ReactElement {
  return (
    <Tip text={label}>
      <AriaButton
        {...pressedOnce(props)}
        aria-label={label}
        className={`button quiet icon ${small ? 'small' : ''}`}
      >
        <Icon aria-hidden />
      </AriaButton>
    </Tip>
  )
}
