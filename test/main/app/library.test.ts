import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { Library } from '#main/app/library.ts'
import { scratchFiles } from '../../support/cli.ts'

const file = scratchFiles()

test('listing the drafts names one of an older format, and leaves it as it is', () => {
  const library = new Library(file('.'))
  const fixture = readFileSync(new URL('../../fixtures/format-1.sewall', import.meta.url))
  const path = file('untitled/draft.sewall', fixture)
  expect(library.entries(() => false)).toMatchObject([{ name: 'blau-duncan', unsaved: true }])
  expect(readFileSync(path).equals(fixture)).toBe(true)
})
