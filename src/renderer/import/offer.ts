import { create } from 'zustand'
import { call } from '../state/bridge.ts'
import { notifyFailure, useStore } from '../state/store.ts'

/** What the user asked for before there was a file to preview. */
export const useImportWish = create<{ append?: boolean; typing?: boolean }>(() => ({}))

export async function chooseData(append: boolean): Promise<void> {
  useImportWish.setState({ append }, true)
  await call('open', { only: 'data' }).catch(notifyFailure)
  if (!useStore.getState().offered) useImportWish.setState({}, true)
}

export function offerText(text: string): void {
  call('offerText', { name: 'Pasted table', text }).then(
    (file) => useStore.setState({ offered: [file] }),
    notifyFailure,
  )
}

export function closeImport(): void {
  useStore.setState({ offered: undefined })
  useImportWish.setState({}, true)
}

/** The reader's messages name its flags, where the window has controls. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--[^)]*\)/g, '')
}
