import type { ReactElement } from 'react'
import type { Notice } from '#shared/data/prepared.ts'
import { acceptOffer } from '../state/data-sets.ts'
import { Button } from './Button.tsx'
import { Callout } from './content.tsx'

export function Notices({ notices }: { notices: readonly Notice[] }): ReactElement {
  return (
    <>
      {notices.map(({ text, offers }) => (
        <Callout key={text} actions={offers.length > 0 && <Offers offers={offers} />}>
          {text}
        </Callout>
      ))}
    </>
  )
}

/** Each offer is a button that changes the current data set, as one step to undo. */
export function Offers({ offers }: Pick<Notice, 'offers'>): ReactElement[] {
  return offers.map((offer) => (
    <Button key={offer.label} small onPress={() => acceptOffer(offer)}>
      {offer.label}
    </Button>
  ))
}
