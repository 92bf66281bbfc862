import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from 'react-aria-components'
import { Tip } from './Explain.tsx'

interface ButtonProps extends Omit<AriaButtonProps, 'className' | 'children'> {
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
    <AriaButton {...props} className={`button ${variant} ${small ? 'small' : ''}`}>
      {Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  )
}

interface IconButtonProps extends Omit<AriaButtonProps, 'className' | 'children'> {
  icon: LucideIcon
  /** Its accessible name and its tooltip. */
  label: string
  small?: boolean
}

/** For a toggle, pass `aria-pressed`. */
export function IconButton({ icon: Icon, label, small, ...props }: IconButtonProps): ReactElement {
  return (
    <Tip text={label}>
      <AriaButton {...props} aria-label={label} className={`button quiet icon ${small ? 'small' : ''}`}>
        <Icon aria-hidden />
      </AriaButton>
    </Tip>
  )
}
