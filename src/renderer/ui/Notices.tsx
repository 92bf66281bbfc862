import type { ReactElement } from 'react'
import type { Notice } from '#shared/data/prepared.ts'
import { acceptOffer } from '../state/data-sets.ts'
import { Button } from './Button.tsx'
import { Callout } from './content.tsx'

/** Each offer is a button that changes the current data set, as one step to undo. */
export function Notices({ notices }: { notices: readonly Notice[] }): ReactElement {
  return (
    <>
      {notices.map(({ text, offers }) => (
        <Callout
          key={text}
          actions={
            offers.length > 0 &&
            offers.map((offer) => (
              <Button key={offer.label} small onPress={() => acceptOffer(offer)}>
                {offer.label}
              </Button>
            ))
          }
        >
          {text}
        </Callout>
      ))}
    </>
  )
}
