import { type ReactElement, useRef } from 'react'
import { Popover } from 'react-aria-components'
import type { Point } from '#shared/present/diagram/geometry.ts'
import { type MenuGroup, MenuList } from '../ui/overlays.tsx'

export interface OpenMenu {
  label: string
  groups: MenuGroup[]
  /** In the window's coordinates. */
  at: Point
}

export function ContextMenu({ label, groups, at, onClose }: OpenMenu & { onClose(): void }): ReactElement {
  const anchor = useRef<HTMLSpanElement>(null)
  return (
    <>
      <span ref={anchor} style={{ position: 'fixed', left: at.x, top: at.y }} />
      <Popover
        className="popover"
        aria-label={label}
        triggerRef={anchor}
        placement="bottom start"
        offset={2}
        isOpen
        onOpenChange={onClose}
      >
        <MenuList label={label} groups={groups} onClose={onClose} />
      </Popover>
    </>
  )
}
