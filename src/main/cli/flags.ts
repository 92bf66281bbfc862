import { InvalidArgumentError } from 'commander'

/** Parsers for the values of flags. */

export function numberFrom(least: number = -Infinity, most: number = Infinity): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text)
    if (!Number.isFinite(value)) throw new InvalidArgumentError('It must be a number.')
    if (value < least) throw new InvalidArgumentError(`It must be at least ${least}.`)
    if (value > most) throw new InvalidArgumentError(`It must be at most ${most}.`)
    return value
  }
}

export function integerFrom(
  least: number = Number.MIN_SAFE_INTEGER,
  most: number = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    const value = numberFrom(least, most)(text)
    if (!Number.isInteger(value)) throw new InvalidArgumentError('It must be a whole number.')
    return value
  }
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

/** For "A,B,C". The flag may be given several times, and `\,` is a comma within a name. */
export function commaList(text: string, earlier: string[] = []): string[] {
  const names = text.split(/(?<!\\),/).map((name) => name.replaceAll('\\,', ',').trim())
  return [...earlier, ...names.filter((name) => name !== '')]
}
