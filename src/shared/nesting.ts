import { InputError } from './errors.ts'

export const MOST_NESTING = 32

/** Refuses JSON that is too deep for the recursion that checks it. `subject` starts the message. */
export function checkNesting(json: string, subject: string): void {
  let depth = 0
  let inString = false
  for (let at = 0; at < json.length; at++) {
    const character = json[at]
    if (character === '"') inString = !inString
    else if (inString) at += Number(character === '\\')
    else if (character === ']' || character === '}') depth--
    else if ((character === '[' || character === '{') && ++depth > MOST_NESTING)
      throw new InputError(
        `${subject} is past the limit of ${MOST_NESTING} levels of nesting. Check that it is the file that you meant.`,
      )
  }
}
