import { Component, type ReactNode } from 'react'
import { messageOf } from '#shared/errors.ts'
import { Button } from './Button.tsx'
import { Empty } from './content.tsx'

interface GuardState {
  failure?: string
}

/** Keeps a view that fails from taking the window with it. */
export class Guard extends Component<{ children: ReactNode }, GuardState> {
  override state: GuardState = {}

  static getDerivedStateFromError(error: unknown): GuardState {
    return { failure: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children
    const retry = <Button onPress={() => this.setState({ failure: undefined })}>Try again</Button>
    return (
      <Empty title="This view could not be shown" actions={retry}>
        {this.state.failure} The session is unharmed: undo the last change, or try again.
      </Empty>
    )
  }
}
