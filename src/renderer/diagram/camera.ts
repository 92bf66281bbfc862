import { select, zoom, type D3ZoomEvent, zoomIdentity, type ZoomTransform, zoomTransform } from 'd3'
import { useState } from 'react'
import type { Box, Point, Size } from '#shared/present/diagram/geometry.ts'

/** Zoom and pan. Views that share a camera move together. It works on the page directly, so nothing re-renders. */
export interface Camera {
  /** Without `wheel`, the wheel scrolls the page, and zooms only with Ctrl or a pinch. Returns how to detach. */
  attach(svg: SVGSVGElement, stage: SVGGElement, wheel: boolean): () => void
  /** Keeps `bounds` in view, unless the user has moved the camera. */
  follow(bounds: Box): void
  fit(): void
  zoomBy(factor: number): void
  /** Pans, and zooms in far enough to read, if the box is out of view or too small. */
  reveal(box: Box): void
}

const MOVE_MILLISECONDS = 320
export const ZOOM_STEP = 1.3
const PADDING = 4
const LARGEST_FIT = 1.45
const READABLE = 0.6

/** As they were last laid out. Asking the element would lay the page out in the middle of drawing it. */
const sizes = new WeakMap<SVGSVGElement, Size>()

function sizeOf(svg: SVGSVGElement): Size {
  return sizes.get(svg) ?? svg.getBoundingClientRect()
}

export function useCamera(): Camera {
  return useState(createCamera)[0]
}

function createCamera(): Camera {
  const stages = new Map<SVGSVGElement, SVGGElement>()
  const wheeled = new WeakSet<Element>()
  let target: Box | undefined
  let moved = false
  let relaying = false

  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.03, 5])
    .extent(function (): [[number, number], [number, number]] {
      const { width, height } = sizeOf(this)
      return [
        [0, 0],
        [width, height],
      ]
    })
    .clickDistance(4)
    .filter(function (event: MouseEvent) {
      return event.type === 'wheel'
        ? event.ctrlKey || (wheeled.has(this) && !inScrollingPage(this))
        : event.button === 0 && !event.ctrlKey
    })
    .on('zoom', function ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) {
      stages.get(this)?.setAttribute('transform', String(transform))
      if (sourceEvent) moved = true
      if (relaying) return
      relaying = true
      for (const other of stages.keys())
        if (other !== this) select(other).call(behaviour.transform, transform)
      relaying = false
    })

  const lead = (): SVGSVGElement | undefined => stages.keys().next().value

  function goTo(svg: SVGSVGElement, transform: ZoomTransform, animate: boolean): void {
    if (animate && !matchMedia('(prefers-reduced-motion: reduce)').matches)
      select(svg).transition().duration(MOVE_MILLISECONDS).call(behaviour.transform, transform)
    else select(svg).call(behaviour.transform, transform)
  }

  function frame(resized: boolean): void {
    const svg = lead()
    if (!svg || !target || moved || !sizes.has(svg)) return
    const [now, wanted] = [zoomTransform(svg), fitted(svg, target)]
    // A small change, such as one more curve, is not worth moving every variable for.
    if (resized || !shows(svg, now, target) || wanted.k > 1.12 * now.k) goTo(svg, wanted, !resized)
  }

  return {
    attach(svg, stage, wheel) {
      const first = lead()
      stages.set(svg, stage)
      if (wheel) wheeled.add(svg)
      select(svg).call(behaviour).on('dblclick.zoom', null)
      if (first) goTo(svg, zoomTransform(first), false)
      const observer = new ResizeObserver(([{ contentRect }]) => {
        sizes.set(svg, contentRect)
        frame(true)
      })
      observer.observe(svg.parentElement!)
      return () => {
        observer.disconnect()
        stages.delete(svg)
        select(svg).interrupt().on('.zoom', null)
      }
    },
    follow(bounds) {
      target = bounds
      frame(false)
    },
    fit() {
      moved = false
      const svg = lead()
      if (svg && target) goTo(svg, fitted(svg, target), true)
    },
    zoomBy(factor) {
      moved = true
      const svg = lead()
      if (svg) select(svg).call(behaviour.scaleBy, factor)
    },
    reveal(box) {
      const svg = lead()
      if (!svg) return
      const now = zoomTransform(svg)
      if (shows(svg, now, box) && now.k >= READABLE / 2) return
      moved = true
      goTo(svg, centred(svg, box, Math.max(now.k, READABLE)), true)
    },
  }
}

/** A page that fills a large window may scroll in a small one. */
function inScrollingPage(element: Element): boolean {
  const parent = element.parentElement
  if (!parent) return false
  const scrolls =
    parent.scrollHeight > parent.clientHeight + 1 && getComputedStyle(parent).overflowY === 'auto'
  return scrolls || inScrollingPage(parent)
}

function centred(svg: SVGSVGElement, { x, y }: Point, scale: number): ZoomTransform {
  return zoomIdentity
    .translate(sizeOf(svg).width / 2, sizeOf(svg).height / 2)
    .scale(scale)
    .translate(-x, -y)
}

function fitted(svg: SVGSVGElement, bounds: Box): ZoomTransform {
  const across = (sizeOf(svg).width - 2 * PADDING) / bounds.width
  const down = (sizeOf(svg).height - 2 * PADDING) / bounds.height
  return centred(svg, bounds, Math.max(0.01, Math.min(LARGEST_FIT, across, down)))
}

function shows(svg: SVGSVGElement, transform: ZoomTransform, { x, y, width, height }: Box): boolean {
  const [left, top] = transform.apply([x - width / 2, y - height / 2])
  const [right, bottom] = transform.apply([x + width / 2, y + height / 2])
  return left >= 0 && top >= 0 && right <= sizeOf(svg).width && bottom <= sizeOf(svg).height
}
