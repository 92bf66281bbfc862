import { Play, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import type { TrialProgress } from '#shared/analysis/simulate/trials.ts'
import type { TaskInput, TaskOutput } from '#shared/tasks/index.ts'
import { whole } from '#shared/text.ts'
import { runTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Progress } from '../ui/content.tsx'

type TrialTask = 'study' | 'recoveryCurves'

export interface TrialRun<Name extends TrialTask> {
  input?: TaskInput<Name>
  output?: TaskOutput<Name>
  error?: string
  progress?: TrialProgress
  /** Present while it runs. */
  stop?: () => void
  start(input: TaskInput<Name>): void
}

/** Trials take a while, so their state lives outside the tab and they go on while the user looks elsewhere. */
export function trialRun<Name extends TrialTask>(name: Name): UseBoundStore<StoreApi<TrialRun<Name>>> {
  return create<TrialRun<Name>>((set) => ({
    start(input) {
      const { result, stop } = runTask(name, input, (progress) =>
        set({ progress: progress as TrialProgress }),
      )
      set({ input, stop, output: undefined, error: undefined, progress: undefined })
      result.then(
        (output) => set({ output, stop: undefined }),
        (error) => set({ error: messageOf(error), stop: undefined }),
      )
    },
  }))
}

interface TrialControlsProps {
  label: string
  run: Pick<TrialRun<TrialTask>, 'error' | 'progress' | 'stop'>
  /** Undefined while the settings are incomplete. */
  onStart: (() => void) | undefined
}

export function TrialControls({
  label,
  run: { error, progress, stop },
  onStart,
}: TrialControlsProps): ReactElement {
  return (
    <>
      <Button
        variant={stop ? 'plain' : 'primary'}
        icon={stop ? Square : Play}
        isDisabled={!stop && !onStart}
        onPress={stop ?? onStart}
      >
        {stop ? 'Stop the trials' : label}
      </Button>
      {stop && (
        <div className="stack tight">
          <Progress label="Searches finished" done={progress && progress.finished / progress.total} />
          <p className="muted small">
            {progress ? `${whole(progress.finished)} of ${whole(progress.total)} searches` : 'Starting…'}
          </p>
        </div>
      )}
      {error && <Callout tone="error">{error}</Callout>}
    </>
  )
}
