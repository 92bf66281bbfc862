import { type ReactElement, type ReactNode, useEffect, useState } from 'react'
import { isTyping } from '../shell/commands.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { TextField } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { ImportDialog } from './ImportDialog.tsx'
import { closeImport, offerText, useImportWish } from './offer.ts'

/** Previews the files on offer, and offers a table that is pasted anywhere outside a field. */
export function Import(): ReactNode {
  const offered = useStore((state) => state.offered)
  const typing = useImportWish((wish) => wish.typing)
  useEffect(() => {
    const paste = ({ clipboardData }: ClipboardEvent): void => {
      const text = clipboardData?.getData('text/plain') ?? ''
      if (/\S\s*[\r\n]\s*\S/.test(text) && !isTyping() && !document.querySelector('[role=dialog]'))
        offerText(text)
    }
    document.addEventListener('paste', paste)
    return () => document.removeEventListener('paste', paste)
  }, [])
  if (offered) return <ImportDialog key={offered[0].token} files={offered} />
  return typing && <TypeDialog />
}

function TypeDialog(): ReactElement {
  const [text, setText] = useState('')
  const footer = (
    <>
      <Button onPress={closeImport}>Cancel</Button>
      <Button variant="primary" isDisabled={!text.trim()} onPress={() => offerText(text)}>
        Preview
      </Button>
    </>
  )
  return (
    <Dialog
      title="Paste a table or a matrix"
      wide
      typedIn={text !== ''}
      footer={footer}
      onClose={closeImport}
    >
      <TextField
        label="Cells from a spreadsheet, or correlations from a paper"
        placeholder={'n = 164\nability grades output\n1\n.62 1\n.25 .09 1'}
        lines={14}
        autoFocus
        value={text}
        onChange={setText}
      />
    </Dialog>
  )
}
