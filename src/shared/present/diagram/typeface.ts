/** The diagrams' typeface as a data URL, to embed in exports. Only the bundler can load it. */
export async function typeface(): Promise<string> {
  return (await import('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline')).default
}
