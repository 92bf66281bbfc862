import { call } from '../state/bridge.ts'
import { notify } from '../state/store.ts'

/** A name to suggest, which every file system accepts. */
export function fileName(words: readonly string[], extension: string): string {
  return `${words
    .join(' ')
    .replace(/[\\/:*?"<>|\p{C}]+/gu, '-')
    .slice(0, 100)}.${extension}`
}

function announce(saved: string | undefined, notes: readonly string[]): boolean {
  if (saved !== undefined) notify([`Saved ${saved}.`, ...notes].join(' '))
  return saved !== undefined
}

/** Asks where to save. False if the user cancels. */
export async function saveFile(
  name: string,
  content: string | Uint8Array<ArrayBuffer>,
  notes: readonly string[] = [],
): Promise<boolean> {
  return announce(await call('saveFile', { name, content }), notes)
}

export async function savePdf(name: string, html: string): Promise<boolean> {
  return announce(await call('savePdf', { name, html }), [])
}
