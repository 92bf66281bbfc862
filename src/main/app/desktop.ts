import { basename } from 'node:path'
import { app, BrowserWindow, dialog, Menu, type WebContents } from 'electron'
import { InputError, messageOf } from '#shared/errors.ts'
import { Session } from '../session/session.ts'
import { askForFiles, askWhereToSave, confirm } from './dialogs.ts'
import { type Entry, isSessionPath, Library, SESSION_EXTENSION } from './library.ts'
import { applicationMenu, historyCommand, showTextMenu } from './menu.ts'
import { SessionWindow } from './window.ts'

/** The open windows, and what opens, saves and closes them. */
export class Desktop {
  readonly library = new Library(app.getPath('userData'))
  private readonly windows = new Set<SessionWindow>()

  constructor() {
    app.on('quit', () => this.library.clearPasted())
  }

  get hasWindows(): boolean {
    return this.windows.size > 0
  }

  /** The window that a menu command is for. */
  get current(): SessionWindow | undefined {
    const focused = BrowserWindow.getFocusedWindow()
    return [...this.windows].find(({ browser }) => browser === focused) ?? [...this.windows].at(-1)
  }

  windowOf(contents: WebContents): SessionWindow | undefined {
    return [...this.windows].find(({ browser }) => !browser.isDestroyed() && browser.webContents === contents)
  }

  recent(): Entry[] {
    return this.library.entries((path) => this.windowAt(path) !== undefined)
  }

  newWindow(): SessionWindow {
    return this.addWindow(Session.openOrCreate(this.library.untitledPath()))
  }

  /** Runs what the user asked for outside the page, and shows any failure. */
  async attempt(action: () => unknown, window?: SessionWindow): Promise<void> {
    try {
      await action()
    } catch (error) {
      if (!(error instanceof InputError)) console.error(error)
      try {
        ;(window ?? this.current ?? this.newWindow()).report(error)
      } catch {
        dialog.showErrorBox('Sewall cannot open a window', messageOf(error))
        app.quit()
      }
    }
  }

  async ask(from: SessionWindow | undefined, only?: 'data'): Promise<void> {
    await this.open(await askForFiles(this.library, from?.browser, only), from)
  }

  /** Each session gets a window. Data files go to `from`, or to an empty window if they come from outside. */
  async open(paths: string[], from?: SessionWindow): Promise<void> {
    if (paths.length > 0) this.library.rememberFolderOf(paths[0])
    const data = paths.filter((path) => !isSessionPath(path))
    let opened: SessionWindow | undefined
    const failures: unknown[] = []
    for (const path of paths.filter(isSessionPath))
      opened = await this.openSession(path, from).catch((error) => void failures.push(error))
    if (data.length > 0) {
      const window = opened ?? from ?? this.vacantWindow() ?? this.newWindow()
      window.send({ kind: 'files', files: data.map((path) => window.offer(path)) })
      window.bringForward()
    }
    if (failures.length > 0) throw new InputError(failures.map(messageOf).join('\n'))
  }

  /** Returns false if the user cancels. */
  async saveAs(window: SessionWindow): Promise<boolean> {
    const name = window.info.name.replace(/\.(csv|tsv|txt|log|xlsx|ods|zip|jsonl?|parquet)(\.gz)?$/i, '')
    const path = await askWhereToSave(this.library, window.browser, name + SESSION_EXTENSION)
    if (path === undefined) return false
    await window.saveAs(path)
    this.remember(window.session.path)
    return true
  }

  /** Changes are saved as they are made, so this only names a draft, or retries after a failure. */
  async save(window: SessionWindow): Promise<void> {
    if (window.info.untitled) await this.saveAs(window)
    else {
      window.flush()
      window.send({ kind: 'saved', session: window.info })
    }
  }

  /** Deletes a draft, after asking, or takes any other session off the list. */
  async discard(path: string, from: SessionWindow): Promise<void> {
    const draft = this.recent().find((entry) => entry.path === path && entry.unsaved)
    const detail = 'It was never saved under a name. Its data, knowledge and runs will be lost.'
    if (draft && !(await confirm(from.browser, `Delete the draft "${draft.name}"?`, detail, 'Delete'))) return
    if (!this.windowAt(path)) this.library.discard(path)
    this.refreshMenu()
  }

  clearRecent(): void {
    this.library.clearRecent()
    app.clearRecentDocuments()
    this.refreshMenu()
  }

  refreshMenu(): void {
    Menu.setApplicationMenu(applicationMenu(this))
  }

  private async openSession(path: string, from?: SessionWindow): Promise<SessionWindow> {
    const existing = this.windowAt(path)
    existing?.bringForward()
    if (existing) return existing
    const session = await Session.openOrCopy(path, this.library.untitledPath())
    const vacant = from ? (from.vacant ? from : undefined) : this.vacantWindow()
    vacant?.replace(session)
    const window = vacant ?? this.addWindow(session)
    if (!session.isAt(path))
      window.report(
        `"${basename(path)}" or its folder is read-only, so this is a draft copy. Use Save As to name it.`,
      )
    session.tidy().catch((error) => window.report(error))
    window.bringForward()
    this.remember(session.path)
    return window
  }

  private addWindow(session: Session): SessionWindow {
    const window = new SessionWindow(session, this.library)
    const { browser } = window
    this.windows.add(window)
    browser.on('close', (event) => {
      try {
        window.flush()
      } catch (error) {
        event.preventDefault()
        void this.attempt(() => this.rescue(window, error), window)
        return
      }
      if (!window.holdsForm) return
      event.preventDefault()
      void this.attempt(() => this.abandonForm(window), window)
    })
    browser.once('closed', () => {
      this.windows.delete(window)
      this.refreshMenu()
    })
    browser.webContents.on('before-input-event', (event, input) => {
      const command = historyCommand(input)
      if (!command) return
      event.preventDefault()
      window.send({ kind: 'menu', command })
    })
    browser.webContents.on('context-menu', (_event, place) => showTextMenu(browser, place))
    browser.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit') void this.attempt(() => this.revive(window), window)
    })
    return window
  }

  /** The window is closing with changes that could not be written. */
  private async rescue(window: SessionWindow, error: unknown): Promise<void> {
    const { response } = await dialog.showMessageBox(window.browser, {
      type: 'warning',
      message: 'Your latest changes are not saved.',
      detail: messageOf(error),
      buttons: ['Save As…', 'Close Without Them', 'Cancel'],
      cancelId: 2,
    })
    if (response === 1 || (response === 0 && (await this.saveAs(window)))) window.browser.destroy()
  }

  private async abandonForm(window: SessionWindow): Promise<void> {
    const message = 'The words that you typed in the open dialog are not saved.'
    if (
      !(await confirm(
        window.browser,
        message,
        'Cancel, and finish the dialog, to keep them.',
        'Close Without Them',
      ))
    )
      return
    window.holdsForm = false
    window.browser.close()
  }

  private async revive(window: SessionWindow): Promise<void> {
    window.engine.close()
    window.holdsForm = false
    window.leaveView()
    if (await confirm(window.browser, 'This window stopped unexpectedly.', 'Your session is safe.', 'Reload'))
      window.load()
    else window.browser.close()
  }

  private remember(path: string): void {
    this.library.remember(path)
    if (!this.library.isUntitled(path)) app.addRecentDocument(path)
    this.refreshMenu()
  }

  private windowAt(path: string): SessionWindow | undefined {
    return [...this.windows].find(({ session }) => session.isAt(path))
  }

  private vacantWindow(): SessionWindow | undefined {
    return [...this.windows].find(({ vacant }) => vacant)
  }
}
