import {
  app,
  type BrowserWindow,
  type ContextMenuParams,
  type Input,
  Menu,
  type MenuItemConstructorOptions,
} from 'electron'
import type { MenuCommand } from '#shared/tasks/protocol.ts'
import type { Entry } from './library.ts'
import type { SessionWindow } from './window.ts'

type Item = MenuItemConstructorOptions

const MAC = process.platform === 'darwin'
const SEPARATOR: Item = { type: 'separator' }

/** What the menu's commands act on. */
export interface Commands {
  readonly current: SessionWindow | undefined
  attempt(action: () => unknown): Promise<void>
  recent(): Entry[]
  clearRecent(): void
  newWindow(): unknown
  ask(from: SessionWindow | undefined, only?: 'data'): Promise<void>
  open(paths: string[], from?: SessionWindow): Promise<void>
  save(window: SessionWindow): Promise<void>
  saveAs(window: SessionWindow): Promise<boolean>
}

export function applicationMenu(desktop: Commands): Menu {
  const action = (id: string, label: string, accelerator: string | undefined, run: () => unknown): Item => ({
    id,
    label,
    accelerator,
    click: () => void desktop.attempt(run),
  })
  const inWindow = (run: (window: SessionWindow) => unknown) => (): unknown =>
    desktop.current && run(desktop.current)
  // The page gets Undo and Redo too: it knows whether they are meant for a text field or for the workspace.
  const command = (id: MenuCommand, label: string, accelerator: string): Item =>
    action(
      id,
      label,
      accelerator,
      inWindow((window) => window.send({ kind: 'menu', command: id })),
    )
  const recent = desktop
    .recent()
    .map(({ path, name, unsaved }, index) =>
      action(`recent-${index}`, name.replaceAll('&', '&&') + (unsaved ? ' (draft)' : ''), undefined, () =>
        desktop.open([path], desktop.current),
      ),
    )

  return Menu.buildFromTemplate([
    ...(MAC ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        action('new', '&New Session', 'CmdOrCtrl+N', () => desktop.newWindow()),
        action('open', '&Open…', 'CmdOrCtrl+O', () => desktop.ask(desktop.current)),
        {
          label: 'Open &Recent',
          enabled: recent.length > 0,
          submenu: [
            ...recent,
            SEPARATOR,
            action('clear-recent', 'Clear Menu', undefined, () => desktop.clearRecent()),
          ],
        },
        action('add-data', 'Add &Data…', 'CmdOrCtrl+I', () => desktop.ask(desktop.current, 'data')),
        SEPARATOR,
        action(
          'save',
          '&Save',
          'CmdOrCtrl+S',
          inWindow((window) => desktop.save(window)),
        ),
        action(
          'save-as',
          'Save &As…',
          'CmdOrCtrl+Shift+S',
          inWindow((window) => desktop.saveAs(window)),
        ),
        command('export', '&Export…', 'CmdOrCtrl+E'),
        SEPARATOR,
        { role: 'close' },
        ...(MAC ? [] : [{ role: 'quit' } as const]),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        command('undo', '&Undo', 'CmdOrCtrl+Z'),
        command('redo', '&Redo', process.platform === 'win32' ? 'Ctrl+Y' : 'CmdOrCtrl+Shift+Z'),
        SEPARATOR,
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' },
        SEPARATOR,
        command('find', '&Find a Variable', 'CmdOrCtrl+F'),
      ],
    },
    {
      label: '&View',
      submenu: [
        command('data', '&Data', 'CmdOrCtrl+1'),
        command('knowledge', '&Knowledge', 'CmdOrCtrl+2'),
        command('answers', '&Answers', 'CmdOrCtrl+Shift+A'),
        command('models', '&Models', 'CmdOrCtrl+3'),
        command('compare', '&Compare', 'CmdOrCtrl+4'),
        command('lab', '&Lab', 'CmdOrCtrl+5'),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
      ],
    },
    {
      label: '&Search',
      submenu: [
        command('search', '&Search for Models', 'CmdOrCtrl+Enter'),
        command('stop', 'S&top', 'CmdOrCtrl+.'),
      ],
    },
    MAC
      ? { role: 'windowMenu' }
      : { role: 'help', submenu: [action('about', '&About Sewall', undefined, () => app.showAboutPanel())] },
  ])
}

/**
 * Outside macOS, Chromium keeps these keys from the menu for as long as any text field has something to undo,
 * even one that has lost the focus. So they are taken before the page sees them.
 */
export function historyCommand({ type, key, control, shift, alt }: Input): 'undo' | 'redo' | undefined {
  if (MAC || type !== 'keyDown' || !control || alt) return undefined
  if (key.toLowerCase() === 'z') return shift ? 'redo' : 'undo'
  return key.toLowerCase() === 'y' ? 'redo' : undefined
}

/** The usual menu of a text field or of selected text. */
export function showTextMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
}
