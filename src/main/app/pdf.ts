import { randomUUID } from 'node:crypto'
import { BrowserWindow, session } from 'electron'
import { SAFE_PREFERENCES } from './safety.ts'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"

const pages = new Map<string, string>()

/** Prints a self-contained page in a hidden window that runs no script. */
export async function printToPdf(html: string): Promise<Uint8Array> {
  const printing = session.fromPartition('printing')
  if (!printing.protocol.isProtocolHandled('sewall'))
    printing.protocol.handle(
      'sewall',
      ({ url }) =>
        new Response(pages.get(url), {
          headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': POLICY },
        }),
    )
  const url = `sewall://print/${randomUUID()}`
  pages.set(url, html)
  const window = new BrowserWindow({
    show: false,
    webPreferences: { ...SAFE_PREFERENCES, javascript: false, session: printing },
  })
  try {
    await window.loadURL(url)
    return await window.webContents.printToPDF({ preferCSSPageSize: true, printBackground: true })
  } finally {
    pages.delete(url)
    window.destroy()
  }
}
