import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { pathToFileURL } from 'node:url'
import { recordRun } from '#main/session/record.ts'
import { analysed } from '../support/sessions.ts'
import { ELECTRON_ONLY, expect, test } from './support.ts'

/** Counts whatever reaches one loopback port, by TCP or UDP. */
async function listen() {
  const server = createServer((_request, response) => response.end())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  const socket = createSocket('udp4')
  await once(socket.bind(port, '127.0.0.1'), 'listening')
  const listener = { host: `127.0.0.1:${port}`, contacts: 0 }
  server.on('connection', () => listener.contacts++).unref()
  socket.on('message', () => listener.contacts++).unref()
  return listener
}

test(
  'nothing reaches the network, even from a page without its content policy',
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    const listener = await listen()
    const url = `http://${listener.host}/`
    const app = await launch(`--log-net-log=${file('net.json')}`)
    const { page } = app

    await test.step('ordinary use, with misspelt words', async () => {
      await app.openSample()
      await app.menu('find')
      await page.keyboard.type('teh wnid ')
      await app.chooseSavePath(file('report.pdf'))
      const html = `<link rel="stylesheet" href="${url}"><link rel="preconnect" href="${url}"><img src="${url}"><iframe src="${url}"></iframe>`
      await app.call('savePdf', { name: 'report.pdf', html })
      expect(await app.inMain(({ session }) => session.defaultSession.isSpellCheckerEnabled())).toBe(false)
      await expect(page.evaluate((address) => fetch(address), url)).rejects.toThrow()
      expect(app.errors.join()).toContain('Content Security Policy')
    })

    await test.step('a page that tries every way out', async () => {
      const devtools = await page.context().newCDPSession(page)
      await devtools.send('Page.setBypassCSP', { enabled: true })
      await page.reload()
      const outcomes = await page.evaluate(
        async ({ host, secret }) => {
          const address = `http://${host}/`
          navigator.sendBeacon(address)
          for (const rel of ['preconnect', 'prefetch'])
            document.head.append(Object.assign(document.createElement('link'), { rel, href: address }))
          const servers = [
            { urls: [`stun:${host}`, `turn:${host}?transport=tcp`], username: 'a', credential: 'b' },
          ]
          const peer = new RTCPeerConnection({ iceServers: servers })
          peer.createDataChannel('')
          await peer.setLocalDescription()
          const failed = (target: EventTarget) =>
            new Promise((_resolve, reject) => target.addEventListener('error', reject))
          const attempts = await Promise.allSettled([
            fetch(address, { mode: 'no-cors' }),
            fetch(secret, { mode: 'no-cors' }),
            failed(Object.assign(new Image(), { src: address })),
            failed(new WebSocket(`ws://${host}/`)),
            navigator.clipboard.readText(),
          ])
          await new Promise((resolve) => setTimeout(resolve, 1000))
          return [
            ...attempts.map(({ status }) => status),
            window.open(address),
            await Notification.requestPermission(),
          ]
        },
        { host: listener.host, secret: pathToFileURL(file('secret.txt', 'secret')).href },
      )
      expect(outcomes).toEqual([...Array(5).fill('rejected'), null, 'denied'])
      await page.evaluate((address) => void (location.href = address), url)
      const shown = () =>
        app.inMain(({ BrowserWindow }) =>
          BrowserWindow.getAllWindows().map(
            ({ webContents }) => !webContents.isLoading() && webContents.getURL(),
          ),
        )
      await expect.poll(shown).toEqual(['sewall://app/index.html'])
    })

    await test.step('a spell checker that is told to fetch a dictionary from this server', async () => {
      await app.inMain(async ({ session }, address) => {
        const fresh = session.fromPartition('spelling')
        fresh.setSpellCheckerDictionaryDownloadURL(`${address}dictionaries/`)
        fresh.setSpellCheckerEnabled(true)
        fresh.setSpellCheckerLanguages(['en-GB'])
        if (process.platform === 'linux')
          await new Promise((resolve) => fresh.once('spellcheck-dictionary-download-failure', resolve))
      }, url)
    })

    await app.quit()
    app.errors.length = 0
    expect(listener.contacts).toBe(0)
    // Chromium's own log has every request, to whatever address, and those that were stopped too.
    const requested = readFileSync(file('net.json'), 'utf8').match(/(?<="url":")(http|ws)[^"]+/g) ?? []
    expect(requested.filter((address) => !address.includes(listener.host))).toEqual([])
    expect(requested.some((address) => address.includes('dictionaries'))).toBe(process.platform === 'linux')
    await fetch(url)
    expect(listener.contacts).toBe(1)
  },
)

test(
  "the page can name no path, and a stranger's names stay text",
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    const markup = '<img src=x onerror=alert(1)>'
    await recordRun(file('stranger.sewall'), {
      ...(await analysed()),
      name: `../../${markup}`,
      notes: [markup],
    })
    const app = await launch(file('stranger.sewall'))
    const { page } = app
    const secret = file('secret.csv', 'a,b\n1,2\n')

    await test.step('the page has the bridge and nothing of Node', async () => {
      expect(await page.evaluate('[typeof require, typeof process, Object.keys(sewall).sort()]')).toEqual([
        'undefined',
        'undefined',
        ['call', 'drop', 'listen'],
      ])
      const status = (path: string) =>
        app.inMain(async ({ net }, address) => (await net.fetch(address)).status, `sewall://app/${path}`)
      expect(await status('index.html')).toBe(200)
      for (const path of ['../../package.json', 'assets/..%2f..%2fmain%2fcli.js'])
        expect(await status(path)).toBe(404)
    })

    await test.step('calls are checked, and files go by token', async () => {
      await expect(app.call('constructor' as never, undefined as never)).rejects.toThrow('does not answer')
      await expect(app.call('loadRun', { runId: '1 OR 1' } as never)).rejects.toThrow('is not valid')
      await expect(app.call('previewFiles', { tokens: [secret], options: {} })).rejects.toThrow(
        'not one that you chose',
      )
      await expect(app.call('openRecent', { token: secret })).rejects.toThrow('not one that you chose')
      await app.call('offerText', { name: `../../../../../..${file('planted.txt')}`, text: 'a' })
      expect(existsSync(file('planted.txt'))).toBe(false)
      await page.evaluate(`sewall.drop([new File([], ${JSON.stringify(secret)})])`)
      await app.call('loadSession', undefined)
      await expect(page.getByRole('dialog')).toHaveCount(0)
    })

    await test.step('a suggested file name has no folder in it', async () => {
      await app.inMain(({ dialog }) => {
        dialog.showSaveDialog = async (...args: unknown[]) => {
          throw new Error(`Suggested ${(args[1] as Electron.SaveDialogOptions).defaultPath}`)
        }
      })
      await expect(app.call('saveFile', { name: '../../.profile', content: '' })).rejects.toThrow(
        `Suggested ${file('-..-.profile')}`,
      )
    })

    await test.step('another window with the same preload script gets no answer', async () => {
      const reply = await app.inMain(async ({ app: electron, BrowserWindow }) => {
        const window = new BrowserWindow({
          show: false,
          webPreferences: { preload: `${electron.getAppPath()}/out/preload/preload.cjs` },
        })
        await window.loadURL('data:text/html,')
        return window.webContents
          .executeJavaScript("sewall.call('loadSession')")
          .finally(() => window.destroy())
      })
      expect(reply).toMatchObject({ ok: false })
    })

    await app.menu('data')
    await expect(page.getByText(markup).first()).toBeVisible()
    await expect(page.locator('img[src=x]')).toHaveCount(0)
  },
)
