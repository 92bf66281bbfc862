import type { ReactElement } from 'react'

/** The smallest path diagram with a direct and an indirect route. */
export function Logo({ size }: { size: number }): ReactElement {
  return (
    <svg className="logo" width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      <path d="M4 18 12 6 20 18Z" fill="none" stroke="currentColor" strokeWidth="1.6" />
      <g fill="var(--panel)" stroke="currentColor" strokeWidth="1.6">
        <circle cx="4" cy="18" r="2.8" />
        <circle cx="12" cy="6" r="2.8" />
        <circle cx="20" cy="18" r="2.8" fill="currentColor" />
      </g>
    </svg>
  )
}
