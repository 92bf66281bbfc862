import { PenLine } from 'lucide-react'
import type { ReactElement } from 'react'
import { blankModel } from '#shared/graph/edit.ts'
import { useDataRef } from '../state/data-sets.ts'
import { addDrawnModel } from '../state/model-list.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'

export function DrawFirstModel(): ReactElement {
  const data = useDataRef()
  const { value: summary } = useTask('summarize', data)
  return (
    <Button
      icon={PenLine}
      isDisabled={!summary}
      onPress={() => data && summary && addDrawnModel(blankModel(summary.variables), data)}
    >
      Draw a model
    </Button>
  )
}
