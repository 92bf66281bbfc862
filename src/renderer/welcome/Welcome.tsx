import './welcome.css'
import { FileClock, FolderOpen } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { samples } from '#shared/samples/index.ts'
import { call } from '../state/bridge.ts'
import { addDataSet } from '../state/data-sets.ts'
import { startSearch } from '../state/searching.ts'
import { useStore } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'

async function openSample(id: string): Promise<void> {
  addDataSet({ ...(await runTask('openSample', { id }).result), rolesConfirmed: true })
  startSearch()
}

export function Welcome(): ReactElement {
  const [failure, setFailure] = useState<string>()
  const attempt = (action: Promise<unknown>): void =>
    void action.catch((error) => setFailure(messageOf(error)))
  return (
    <div className="scroll grow welcome">
      <div className="welcome-column">
        <div>
          <h2 className="welcome-title">What drives your outcome, and by which routes?</h2>
          <p className="muted">
            Open an experiment log, say what you already know, and get ranked path diagrams. Nothing leaves
            this computer.
          </p>
        </div>
        <div className="welcome-drop">
          <Button variant="primary" icon={FolderOpen} onPress={() => attempt(call('open', {}))}>
            Open a log or a session…
          </Button>
          <p className="muted">Or drop files here, or paste a table from a spreadsheet.</p>
          <p className="muted small">
            CSV and other delimited text, Excel, JSON, Parquet, or a correlation matrix
          </p>
        </div>
        {failure && <Callout tone="error">{failure}</Callout>}
        <section className="section">
          <h3>Try a sample</h3>
          <div className="welcome-samples">
            {samples.map(({ id, title, description, simulated }) => (
              <button key={id} type="button" className="card" onClick={() => attempt(openSample(id))}>
                <strong>{title}</strong>
                <span className="muted small grow">{description}</span>
                <Badge>{simulated ? 'Simulated data' : 'Published data'}</Badge>
              </button>
            ))}
          </div>
        </section>
        <Recent onOpen={(token) => attempt(call('openRecent', { token }))} />
      </div>
    </div>
  )
}

function Recent({ onOpen }: { onOpen(token: string): void }): ReactNode {
  const recent = useStore((state) => state.recent)
  if (recent.length === 0) return null
  return (
    <section className="section">
      <h3>Recent sessions</h3>
      <div className="welcome-recent">
        {recent.map(({ token, name, folder, modifiedAt, unsaved }) => (
          <button key={token} type="button" className="row" onClick={() => onOpen(token)}>
            <FileClock aria-hidden />
            <strong className="clip">{name}</strong>
            {unsaved && <Badge tone="warning">Draft</Badge>}
            <span className="muted small grow clip">{unsaved ? '' : folder}</span>
            <span className="muted small">
              {new Date(modifiedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
            </span>
          </button>
        ))}
      </div>
    </section>
  )
}
