import { type RefObject, useLayoutEffect, useRef, useState } from 'react'

export interface Size {
  width: number
  height: number
}

/** An element's size, which is 0 by 0 until it is laid out. */
export function useSize<Target extends Element>(): [RefObject<Target | null>, Size] {
  const target = useRef<Target>(null)
  const [size, setSize] = useState<Size>({ width: 0, height: 0 })
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    )
    if (target.current) observer.observe(target.current)
    return () => observer.disconnect()
  }, [])
  return [target, size]
}
