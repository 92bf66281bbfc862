import { Download } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { type ResultTable, TABLE_FORMATS } from '#shared/present/formats/table.ts'
import type { ModelTable } from '#shared/present/tables/table.ts'
import { whole } from '#shared/text.ts'
import { fileName, saveFile } from '../export/saving.ts'
import { TableOf } from '../inspector/TableOf.tsx'
import { currentDataSet } from '../state/data-sets.ts'
import { notifyFailure, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'

const TITLES = {
  matters: 'What matters',
  routes: 'By which route',
  best: 'What to set',
  trust: 'How far to trust it',
  next: 'What to run next',
  runs: 'New runs',
}

type Topic = keyof typeof TITLES

const MOST_ROWS = 100

export function Contents({ children }: { children: ReactNode }): ReactElement {
  return (
    <div role="group" className="row answers-contents" aria-label="Questions">
      {Object.entries(TITLES).map(([topic, title]) => (
        <Button key={topic} small variant="quiet" onPress={() => goTo(topic as Topic)}>
          {title}
        </Button>
      ))}
      <span className="grow muted small clip">{children}</span>
    </div>
  )
}

function goTo(topic: Topic): void {
  const heading = document.getElementById(`answer-${topic}`)
  heading?.focus({ preventScroll: true })
  heading?.scrollIntoView()
}

export function Answer({
  topic,
  actions,
  children,
}: {
  topic: Topic
  actions?: ReactNode
  children: ReactNode
}): ReactElement {
  return (
    <section className="stack answer" aria-labelledby={`answer-${topic}`}>
      <div className="row wrap">
        <h2 id={`answer-${topic}`} className="grow" tabIndex={-1}>
          {TITLES[topic]}
        </h2>
        {actions}
      </div>
      {children}
    </section>
  )
}

/** The first is the answer, and the rest qualify it. */
export function Sentences({ sentences: [first, ...others] }: { sentences: readonly string[] }): ReactElement {
  return (
    <div className="stack tight">
      {first !== undefined && <p className="answer-lead">{first}</p>}
      {others.length > 0 && <p>{others.join(' ')}</p>}
    </div>
  )
}

/** It scrolls sideways where there are many settings. */
export function WideTable({ table }: { table: ModelTable }): ReactNode {
  if (table.rows.length === 0) return null
  const cut =
    table.rows.length > MOST_ROWS &&
    `These are the first ${MOST_ROWS} of ${whole(table.rows.length)} rows; export the table for all.`
  return (
    <div className="stack tight">
      <div className="answer-table" tabIndex={0} role="group" aria-label={table.title}>
        <TableOf table={{ ...table, notes: [] }} limit={MOST_ROWS} />
      </div>
      {(cut || table.notes.length > 0) && (
        <p className="muted small">{[...table.notes, cut || ''].join(' ')}</p>
      )}
    </div>
  )
}

export function ExportCsv({
  table,
  name,
  label,
}: {
  table: () => ResultTable
  name: string
  label: string
}): ReactElement {
  const save = (): void => {
    const dataName = currentDataSet(useStore.getState())?.name ?? ''
    saveFile(fileName([dataName, name], 'csv'), TABLE_FORMATS.csv.write(table())).catch(notifyFailure)
  }
  return (
    <Button small icon={Download} onPress={save}>
      {label}
    </Button>
  )
}
