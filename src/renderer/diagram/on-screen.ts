import { useEffect } from 'react'
import { create } from 'zustand'
import { type Picture, pictureOf } from '#shared/diagram/picture.ts'
import type { Scene } from '#shared/diagram/scene.ts'

interface OnScreen {
  scene?: Scene
  title?: string
  note?: string
}

const useOnScreen = create<OnScreen>(() => ({}))

/** Makes a scene the one that is exported, for as long as the component is mounted. */
export function useExported(scene: Scene, title: string, note: string): void {
  useEffect(() => {
    useOnScreen.setState({ scene, title, note }, true)
    return () => useOnScreen.setState({}, true)
  }, [scene, title, note])
}

export function useHasPicture(): boolean {
  return useOnScreen(({ scene }) => scene !== undefined)
}

/** The diagram as it stands on screen, with its typeface embedded so that it looks the same in any viewer. */
export async function onScreenPicture(): Promise<Picture | undefined> {
  const { scene, title, note } = useOnScreen.getState()
  const { default: font } =
    await import('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline')
  return scene && pictureOf(scene, { title, note, font })
}
