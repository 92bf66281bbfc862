/** Input that the user must mend. The message names the cause and says what to do; the command exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
