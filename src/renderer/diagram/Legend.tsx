import type { ReactElement, ReactNode } from 'react'
import type { Figure } from '#shared/present/diagram/figure.ts'
import { legendOf } from '#shared/present/diagram/legend.ts'
import { Explain } from '../ui/Explain.tsx'
import { Drawing, SCREEN } from './Drawing.tsx'

/** The children follow the entries, as a note. */
export function Legend({ figure, children }: { figure: Figure; children?: ReactNode }): ReactElement {
  return (
    <ul className="diagram-legend" aria-label="Legend">
      {legendOf(figure, SCREEN).map(({ text, meaning, swatch, width }) => (
        <li key={text}>
          <svg width={width} height={16} viewBox={`${-width / 2} -8 ${width} 16`} aria-hidden>
            <Drawing shapes={[swatch]} />
          </svg>
          <Explain text={meaning}>{text}</Explain>
        </li>
      ))}
      {children && <li>{children}</li>}
    </ul>
  )
}
