/** The entry of the main process. */
import { join, resolve } from 'node:path'
import { app, Menu } from 'electron'
import { z } from 'zod'
import { serveBridge } from './bridge.ts'
import { Desktop } from './desktop.ts'
import { confineApp, servePage } from './safety.ts'

/** Under `electron [-r MODULE] APP FILE…`, the files follow the app's own folder. */
function filesAmong(argv: string[]): string[] {
  const words = argv.filter((word, index) => index > 0 && !word.startsWith('-') && argv[index - 1] !== '-r')
  return words.slice(process.defaultApp ? 1 : 0).map((word) => resolve(word))
}

async function start(files: string[]): Promise<void> {
  let desktop: Desktop | undefined = undefined
  const open = (paths: string[]): void => {
    if (!desktop) files.push(...paths)
    else void desktop.attempt(() => (paths.length > 0 ? desktop!.open(paths) : desktop!.newWindow()))
  }
  // A double click reaches a running Sewall as a second instance, or on macOS as an event.
  app.on('second-instance', (_event, _argv, _folder, paths) =>
    open(z.array(z.string()).catch([]).parse(paths)),
  )
  app.on('open-file', (event, path) => {
    event.preventDefault()
    open([path])
  })
  app.on('activate', () => desktop && !desktop.hasWindows && open([]))
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  app.setAboutPanelOptions({
    applicationName: 'Sewall',
    applicationVersion: app.getVersion(),
    copyright: 'MIT licence',
  })
  Menu.setApplicationMenu(null)
  confineApp()

  await app.whenReady()
  servePage(join(app.getAppPath(), 'out/renderer'))
  desktop = new Desktop()
  desktop.refreshMenu()
  serveBridge(desktop)
  open(files)
}

const files = filesAmong(process.argv)
if (app.requestSingleInstanceLock(files)) void start(files)
else app.quit()
