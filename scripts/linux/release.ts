/** What the Linux packages are made from. */
export interface Release {
  /** The app's reverse domain name, which its desktop entry, icon and file type are named after. */
  id: string
  version: string
  description: string
  authors: string
  /** The folder of the unpacked app, built for this machine's processor. */
  unpacked: string
  /** The folder to write packages to. */
  output: string
  /** Compress lightly, for a trial. */
  quick: boolean
}
