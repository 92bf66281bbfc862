import { plot, type PlotOptions } from '@observablehq/plot'
import { type ReactElement, useEffect, useRef } from 'react'
import { useSize } from './size.ts'

interface ChartProps {
  /** What it shows, for screen readers. */
  label: string
  /** Memoise it: a new value redraws. Colours may be tokens, such as `var(--accent)`. */
  options: PlotOptions
  /** A click on the datum that a pointer or tip mark has picked. */
  onPick?(datum: unknown): void
}

/** An Observable Plot as wide as its parent. */
export function Chart({ label, options, onPick }: ChartProps): ReactElement {
  const [frame, { width }] = useSize<HTMLDivElement>()
  const picked = useRef<unknown>(null)
  useEffect(() => {
    if (width === 0) return undefined
    const figure = plot({ width, height: 200, ...options })
    // The content security policy forbids inline styles; `.plot` has the same rules.
    for (const style of figure.querySelectorAll('style')) style.remove()
    figure.ariaHidden = 'true'
    figure.addEventListener('input', () => (picked.current = figure.value))
    frame.current?.append(figure)
    return () => figure.remove()
  }, [frame, options, width])
  return (
    <div
      ref={frame}
      className="plot"
      role="img"
      aria-label={label}
      style={{ minHeight: options.height ?? 200 }}
      onPointerDownCapture={() => picked.current !== null && onPick?.(picked.current)}
    />
  )
}
