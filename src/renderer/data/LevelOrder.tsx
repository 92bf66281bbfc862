import { ArrowDown, ArrowUp } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ColumnOverview } from '#shared/tasks/data.ts'
import { counted } from '#shared/text.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { editColumn } from './edits.ts'

export function LevelOrder({ column }: { column: ColumnOverview }): ReactElement {
  const { levels = [], levelCount = 0 } = column
  if (levelCount > levels.length)
    return (
      <p className="muted">
        {counted(levelCount, 'level')} are too many to order here, so they keep their sorted order.
      </p>
    )
  const order = (next: string[]): void => editColumn(column, 'order', { kind: 'ordered', levels: next })
  const move = (from: number, to: number): void =>
    order(levels.toSpliced(from, 1).toSpliced(to, 0, levels[from]))
  return (
    <Section
      title="Order, lowest first"
      actions={
        column.problem && (
          <Button small onPress={() => order(levels)}>
            Use this order
          </Button>
        )
      }
    >
      <ol className="data-list">
        {levels.map((level, at) => (
          <li key={level} className="row">
            <span className="grow clip">{level}</span>
            <IconButton
              small
              icon={ArrowUp}
              label={`Move ${level} up`}
              isDisabled={at === 0}
              onPress={() => move(at, at - 1)}
            />
            <IconButton
              small
              icon={ArrowDown}
              label={`Move ${level} down`}
              isDisabled={at === levels.length - 1}
              onPress={() => move(at, at + 1)}
            />
          </li>
        ))}
      </ol>
    </Section>
  )
}
