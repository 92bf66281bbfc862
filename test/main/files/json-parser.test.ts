import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { JsonParser, LONG_TEXT, LongList } from '#main/files/json-parser.ts'
import { scratchReader } from '../../support/reading.ts'

const { read } = scratchReader()

test('long text gives what JSON.parse does, wherever its pieces end', () => {
  const longList = fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: 1 }).map((items) => {
    const unit = [...items, 'a "quoted", [bracketed] \\ {text}'.repeat(9)]
    return Array(Math.ceil((1.2 * LONG_TEXT) / JSON.stringify(unit).length))
      .fill(unit)
      .flat()
  })
  fc.assert(
    fc.property(longList, fc.integer({ min: 50, max: 70_000 }), (list, step) => {
      const text = JSON.stringify({
        a: 1,
        b: list,
        c: { d: [list, null] },
        e: [...Array(20).fill(0), list, 2],
      })
      const parser = new JsonParser()
      for (let at = 0; at < text.length; at += step) parser.write(text.slice(at, at + step))
      const value = parser.end()
      expect(value).toHaveProperty('b.length', list.length)
      expect(
        JSON.stringify(value, (_, inner) => (inner instanceof LongList ? [...inner] : inner)) === text,
      ).toBe(true)
    }),
    { seed: 1, numRuns: 4 },
  )
})

describe('a long document', () => {
  const a = Array.from({ length: 1_200 }, (_, row) => row / 4)
  const b = a.map((_, row) => (row % 3 ? 'x' : 'y').repeat(1_000))
  const records = a.map((value, row) => ({ a: value, b: b[row] }))
  const rows = a.map((value, row) => [value, b[row]])
  const list = JSON.stringify(records)

  test.each([
    ['a list with a null', JSON.stringify([...records, null], undefined, 1)],
    ['a list in a fence', `\`\`\`json\n${list}\n\`\`\`\n`],
    ['a list beside details', JSON.stringify({ few: [{ x: 1 }, { x: 2 }], report: { records } })],
    ['rows', JSON.stringify([['a', 'b'], ...rows])],
    ['columns', JSON.stringify({ a, b })],
    ["pandas' columns", JSON.stringify({ a: { ...a }, b: { ...b } })],
    ["pandas' split", JSON.stringify({ columns: ['a', 'b'], data: rows })],
  ])('is read as %s', async (_, content) => {
    expect((await read(content)).columns).toEqual({ a, b })
  })

  test.each([
    ['is cut short', list.slice(0, -1), /not valid JSON: Unexpected end/],
    ['closes with the wrong bracket', `${list.slice(0, -1)}}`, /not valid JSON/],
    ['has text after its end', `${list} x`, /not valid JSON/],
    ['lacks a comma', `${list.slice(0, -1)}{}]`, new RegExp(`near position ${list.length - 1}`)],
  ])('that %s is refused', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message)
  })
})
