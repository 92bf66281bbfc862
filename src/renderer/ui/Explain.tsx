import type { ReactElement, ReactNode } from 'react'
import { Focusable, Tooltip, TooltipTrigger } from 'react-aria-components'

interface TipProps {
  text: string
  children: ReactNode
}

/** A tooltip on a control that can take focus. */
export function Tip({ text, children }: TipProps): ReactElement {
  return (
    <TooltipTrigger delay={350} closeDelay={0}>
      {children}
      <Tooltip className="tooltip" offset={6}>
        {text}
      </Tooltip>
    </TooltipTrigger>
  )
}

/** A word with a one-line explanation, on hover and on focus. */
export function Explain({ text, children }: TipProps): ReactElement {
  return (
    <Tip text={text}>
      <Focusable>
        <span className="explained" role="button" tabIndex={0}>
          {children}
        </span>
      </Focusable>
    </Tip>
  )
}

/** One figure in a `<dl className="stats">`. */
export function Stat({ label, text, children }: TipProps & { label: string }): ReactElement {
  return (
    <div>
      <dt>
        <Explain text={text}>{label}</Explain>
      </dt>
      <dd>{children}</dd>
    </div>
  )
}
