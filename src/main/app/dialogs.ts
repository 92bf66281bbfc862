import { existsSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { type BrowserWindow, dialog, type FileFilter, type OpenDialogOptions } from 'electron'
import { type Library, SESSION_EXTENSION } from './library.ts'

const SESSIONS = { name: 'Sewall sessions', extensions: [SESSION_EXTENSION.slice(1)] }
const DATA = {
  name: 'Logs and tables',
  extensions: [
    'csv',
    'tsv',
    'tab',
    'txt',
    'dat',
    'log',
    'gz',
    'xlsx',
    'xlsm',
    'ods',
    'zip',
    'lvm',
    'md',
    'json',
    'jsonl',
    'ndjson',
    'parquet',
  ],
}
const ALL = { name: 'All files', extensions: ['*'] }

export async function askForFiles(
  library: Library,
  parent: BrowserWindow | undefined,
  only?: 'data',
): Promise<string[]> {
  const both = { name: 'Logs and sessions', extensions: [...DATA.extensions, ...SESSIONS.extensions] }
  return askToOpen(library, parent, {
    title: only ? 'Add data' : 'Open a log or a session',
    properties: ['openFile', 'multiSelections'],
    filters: only ? [DATA, ALL] : [both, DATA, SESSIONS, ALL],
  })
}

export async function askForFile(
  library: Library,
  parent: BrowserWindow,
  title: string,
): Promise<string | undefined> {
  const path = (await askToOpen(library, parent, { title, properties: ['openFile'] })).at(0)
  if (path !== undefined) library.rememberFolderOf(path)
  return path
}

/** Without a folder to start in, Electron starts in Downloads every time. */
async function askToOpen(
  library: Library,
  parent: BrowserWindow | undefined,
  wanted: OpenDialogOptions,
): Promise<string[]> {
  const options = { ...wanted, defaultPath: library.lastFolder() }
  const { filePaths } = await (parent
    ? dialog.showOpenDialog(parent, options)
    : dialog.showOpenDialog(options))
  return filePaths
}

/** The suggestion comes from the session, so it is reduced to a bare name. The answer gets its extension. */
export async function askWhereToSave(
  library: Library,
  parent: BrowserWindow,
  suggestion: string,
): Promise<string | undefined> {
  const name = suggestion
    .replace(/[\\/:*?"<>|\p{Cc}\p{Cf}]/gu, '-')
    .replace(/^\.+/, '')
    .slice(-200)
  const extension = extname(name)
  const isSession = extension === SESSION_EXTENSION
  const filters: FileFilter[] = extension
    ? [isSession ? SESSIONS : { name: extension.slice(1).toUpperCase(), extensions: [extension.slice(1)] }]
    : []
  const { canceled, filePath } = await dialog.showSaveDialog(parent, {
    defaultPath: join(library.lastFolder() ?? '', name),
    filters,
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  })
  if (canceled || !filePath) return undefined
  library.rememberFolderOf(filePath)
  const chosen = extname(filePath).toLowerCase()
  if (chosen === extension.toLowerCase() || (chosen !== '' && !isSession)) return filePath
  // The dialog asked about replacing the name that was typed, not this one.
  const path = filePath + extension
  const free =
    !existsSync(path) ||
    (await confirm(parent, `Replace "${basename(path)}"?`, 'It already exists.', 'Replace'))
  return free ? path : undefined
}

export async function confirm(
  parent: BrowserWindow,
  message: string,
  detail: string,
  action: string,
): Promise<boolean> {
  const buttons = [action, 'Cancel']
  const answer = await dialog.showMessageBox(parent, {
    type: 'warning',
    message,
    detail,
    buttons,
    defaultId: 1,
    cancelId: 1,
  })
  return answer.response === 0
}
