import { Component, type ReactNode, useLayoutEffect, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { Button } from './Button.tsx'
import { Empty } from './content.tsx'

interface GuardProps {
  children: ReactNode
  /** For a view that the session would reopen: the store is told of a failure, and decides when to try again. */
  record?: { failed: boolean; onFailure(): void; onRetry(): void }
  /** Stands in for the usual message. */
  instead?(failure: string, retry: () => void): ReactNode
}

interface GuardState {
  failure?: string
}

/** Keeps a view that fails from taking anything around it along. */
export class Guard extends Component<GuardProps, GuardState> {
  override state: GuardState = {}

  static getDerivedStateFromError(error: unknown): GuardState {
    return {
      failure: `Your session is unharmed, and the other views still work. The error was: ${messageOf(error)}`,
    }
  }

  override componentDidCatch(): void {
    this.props.record?.onFailure()
  }

  override componentDidUpdate(before: GuardProps): void {
    if (before.record?.failed && !this.props.record?.failed) this.clear()
  }

  private readonly clear = (): void => this.setState({ failure: undefined })

  override render(): ReactNode {
    const { children, record, instead } = this.props
    const { failure } = this.state
    if (failure === undefined) return children
    const retry = record?.onRetry ?? this.clear
    if (instead) return instead(failure, retry)
    return (
      <Empty title="This view could not be shown" actions={<Button onPress={retry}>Try again</Button>}>
        {failure}
      </Empty>
    )
  }
}

/**
 * The key of the view that is on screen, which follows `wanted` before the next paint. In between, render the old
 * view's guard with nothing in it: an error of a view that is leaving goes to the nearest guard that stays.
 */
export function useOutgoing(wanted: string): string {
  const [outgoing, setOutgoing] = useState(wanted)
  useLayoutEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- The render in between is the purpose.
    setOutgoing(wanted)
  }, [wanted])
  return outgoing
}
