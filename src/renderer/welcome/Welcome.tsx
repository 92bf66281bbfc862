import './welcome.css'
import { FileClock, FolderOpen, X } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { samples } from '#shared/present/samples/index.ts'
import { dateText } from '#shared/text.ts'
import { call } from '../state/bridge.ts'
import { addDataSet } from '../state/data-sets.ts'
import { startSearch } from '../state/searching.ts'
import { useStore } from '../state/store.ts'
import { runTask } from '../state/tasks.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'

async function openSample(id: string): Promise<void> {
  addDataSet({ ...(await runTask('openSample', { id }).result), rolesConfirmed: true })
  startSearch()
}

export function Welcome(): ReactElement {
  const [failure, setFailure] = useState<string>()
  const [busy, setBusy] = useState(false)
  // One thing at a time, so that a double click opens one copy.
  const attempt = (action: () => Promise<unknown>): void => {
    if (busy) return
    setBusy(true)
    action()
      .catch((error) => setFailure(messageOf(error)))
      .finally(() => setBusy(false))
  }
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
          <Button variant="primary" icon={FolderOpen} onPress={() => attempt(() => call('open', {}))}>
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
              <button key={id} type="button" className="card" onClick={() => attempt(() => openSample(id))}>
                <strong>{title}</strong>
                <span className="muted small grow">{description}</span>
                <Badge>{simulated ? 'Simulated data' : 'Published data'}</Badge>
              </button>
            ))}
          </div>
        </section>
        <Recent attempt={attempt} />
      </div>
    </div>
  )
}

async function discard(token: string): Promise<void> {
  useStore.setState({ recent: await call('discardRecent', { token }) })
}

function Recent({ attempt }: { attempt(action: () => Promise<unknown>): void }): ReactNode {
  const recent = useStore((state) => state.recent)
  if (recent.length === 0) return null
  return (
    <section className="section">
      <h3>Recent sessions</h3>
      <div>
        {recent.map(({ token, name, folder, modifiedAt, unsaved }) => (
          <div key={token} className="row">
            <button
              type="button"
              className="row grow welcome-recent"
              onClick={() => attempt(() => call('openRecent', { token }))}
            >
              <FileClock aria-hidden />
              <strong className="clip">{name}</strong>
              {unsaved && <Badge tone="warning">Draft</Badge>}
              <span className="muted small grow clip">{unsaved ? '' : folder}</span>
              <span className="muted small">{dateText(modifiedAt)}</span>
            </button>
            <IconButton
              icon={X}
              small
              label={unsaved ? 'Delete this draft' : 'Remove from this list'}
              onPress={() => attempt(() => discard(token))}
            />
          </div>
        ))}
      </div>
    </section>
  )
}
