import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { basename, extname, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { app, BrowserWindow, nativeTheme, screen, utilityProcess } from 'electron'
import { InputError, messageOf } from '#shared/errors.ts'
import type { OfferedFile, SessionInfo, WindowEvent } from '#shared/tasks/protocol.ts'
import { pageInsteadOf, type Workspace } from '#shared/present/workspace.ts'
import { Engine, type EngineProcess } from '../engine/client.ts'
import { replaceFile } from '../session/replace-file.ts'
import type { Session } from '../session/session.ts'
import { CHANNELS } from './channels.ts'
import type { Library } from './library.ts'
import { PAGE_URL, SAFE_PREFERENCES } from './safety.ts'

/** A new window sits this far below and to the right of the one before. */
const CASCADE = 28

/** One window, with its session, its engine and the files that its page may name. */
export class SessionWindow {
  readonly browser: BrowserWindow
  readonly engine: Engine
  session: Session
  /** The latest workspace, until it is on the disk. */
  unsaved?: Workspace
  /** A dialog in the page holds typed words. */
  holdsForm = false
  private readonly library: Library
  private readonly paths = new Map<string, string>()
  /** Events wait here until the page has loaded the session. */
  private early?: WindowEvent[] = []
  private saving?: Promise<void>

  constructor(session: Session, library: Library) {
    this.library = library
    this.session = session
    this.engine = new Engine(
      spawnEngine,
      () => this.session,
      (jobId, progress) => this.send({ kind: 'progress', jobId, progress }),
    )
    const { width, height } = screen.getPrimaryDisplay().workAreaSize
    const [x, y] =
      BrowserWindow.getFocusedWindow()
        ?.getPosition()
        .map((place) => place + CASCADE) ?? []
    this.browser = new BrowserWindow({
      x,
      y,
      width: Math.min(1440, width),
      height: Math.min(900, height),
      minWidth: 900,
      minHeight: 560,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#15181b' : '#ffffff',
      icon: join(app.getAppPath(), 'resources/icon.png'),
      webPreferences: { ...SAFE_PREFERENCES, preload: join(app.getAppPath(), 'out/preload/preload.cjs') },
    })
    this.browser.on('page-title-updated', (event) => event.preventDefault())
    this.browser.once('closed', () => {
      this.engine.close()
      this.release()
    })
    this.showTitle()
    this.load()
  }

  get info(): SessionInfo {
    return { name: this.library.nameOf(this.session), untitled: this.library.isUntitled(this.session.path) }
  }

  /** Nothing has been done in it, so another session may take its place. */
  get vacant(): boolean {
    return (
      this.info.untitled && this.session.isEmpty() && !this.unsaved && !this.holdsForm && !this.engine.busy
    )
  }

  load(): void {
    this.early ??= []
    // A load is rejected if the window closes first.
    this.browser.loadURL(PAGE_URL).catch(() => {})
  }

  send(event: WindowEvent): void {
    if (this.early) this.early.push(event)
    else if (!this.browser.isDestroyed()) this.browser.webContents.send(CHANNELS.event, event)
  }

  report(error: unknown): void {
    this.send({ kind: 'problem', message: messageOf(error) })
  }

  /** The page asks for its session. Returns the data files that have been waiting for it. */
  pageLoaded(): OfferedFile[] {
    const events = this.early ?? []
    this.holdsForm = false
    this.early = undefined
    setImmediate(() => {
      if (this.browser.isDestroyed()) return
      for (const event of events) if (event.kind !== 'files') this.send(event)
      this.engine.start()
    })
    return events.flatMap((event) => (event.kind === 'files' ? event.files : []))
  }

  /** For a vacant window, whose engine is idle and can go on. */
  replace(session: Session): void {
    this.release()
    this.session = session
    this.showTitle()
    if (this.early) return
    this.send({ kind: 'replaced' })
    this.early = []
  }

  /** Changes that arrive together, as in a drag, take one transaction. */
  async save(workspace: Workspace): Promise<void> {
    if (this.early) throw new InputError('The window now holds another session.')
    this.unsaved = workspace
    this.saving ??= nextTurn().then(() => {
      this.saving = undefined
      this.flush()
    })
    await this.saving
  }

  flush(): void {
    if (!this.unsaved) return
    this.session.saveWorkspace(this.unsaved)
    this.unsaved = undefined
    this.showTitle()
  }

  /** After the page has crashed: what it showed may be the cause, so the session reopens somewhere else. */
  leaveView(): void {
    const { contents, view } = this.unsaved ?? this.session.workspace()
    this.unsaved = { contents, view: { ...view, page: pageInsteadOf(view.page), tabs: {} } }
  }

  async saveAs(path: string): Promise<void> {
    const before = this.session.path
    await this.session.saveAs(path)
    if (this.library.isUntitled(before) && !this.session.isAt(before)) this.library.discard(before)
    this.flush()
    this.showTitle()
    this.send({ kind: 'saved', session: this.info })
  }

  offer(path: string): OfferedFile {
    const token = randomUUID()
    this.paths.set(token, path)
    return { token, name: basename(path) }
  }

  /** Pasted text goes through the same reader as a file. Its name plays no part in where it is kept. */
  async offerText(name: string, text: string): Promise<OfferedFile> {
    const { pasteFolder } = this.library
    const path = join(pasteFolder, randomUUID() + (/^\.\w{1,8}$/.exec(extname(name)) ?? '.txt'))
    await mkdir(pasteFolder, { recursive: true })
    await replaceFile(path, text)
    return { ...this.offer(path), name }
  }

  pathOf(token: string): string {
    const path = this.paths.get(token)
    if (path === undefined) throw new InputError('That file is not one that you chose. Open it again.')
    return path
  }

  bringForward(): void {
    if (this.browser.isMinimized()) this.browser.restore()
    this.browser.focus()
  }

  private showTitle(): void {
    if (this.browser.isDestroyed()) return
    const { name, untitled } = this.info
    this.browser.setTitle(`${name}${untitled && !this.session.isEmpty() ? ' (draft)' : ''} – Sewall`)
    this.browser.setRepresentedFilename(untitled ? '' : this.session.path)
  }

  private release(): void {
    try {
      if (this.unsaved) this.session.saveWorkspace(this.unsaved)
    } catch (error) {
      // The user has chosen to close without these changes.
      console.error(messageOf(error))
    }
    const disposable = this.library.isUntitled(this.session.path) && this.session.isEmpty()
    this.unsaved = undefined
    this.session.close()
    if (disposable) this.library.discard(this.session.path)
  }
}

function spawnEngine(): EngineProcess {
  const child = utilityProcess.fork(join(app.getAppPath(), 'out/main/engine.js'), [], {
    serviceName: 'Sewall engine',
  })
  // Without a listener, a fatal error in the engine would be thrown here too. Its exit follows.
  child.on('error', (type, location) => console.error(`The engine had a ${type} in ${location}.`))
  return {
    postMessage: (message) => child.postMessage(message),
    listen: (listener) => child.on('message', listener),
    onExit: (listener) => child.once('exit', listener),
    kill: () => void (child.kill() || child.once('spawn', () => child.kill())),
  }
}
