/** The channels between the preload script and the main process. */
export const CHANNELS = { call: 'sewall:call', drop: 'sewall:drop', event: 'sewall:event' } as const
