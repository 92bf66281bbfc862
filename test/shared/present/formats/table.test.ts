import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { type ResultTable, TABLE_FORMATS } from '#shared/present/formats/table.ts'

const tableOf = (...names: string[]): ResultTable => ({
  title: '100% of R²',
  header: ['Name', 'Value'],
  rows: names.map((name) => [name, { value: -0.123456789, text: '−0.12' }]),
})

test('CSV keeps numbers whole, and no text can start a formula', () => {
  const { data } = Papa.parse(TABLE_FORMATS.csv.write(tableOf('=1+1', ' @SUM(A1)', '-x\ny', 'a, "b"')).trim())
  expect(data.slice(1)).toEqual(
    ["'=1+1", "' @SUM(A1)", "'-x\ny", 'a, "b"'].map((name) => [name, '-0.123456789']),
  )
})

test('Markdown keeps text as text', () => {
  expect(TABLE_FORMATS.markdown.write(tableOf('<b>a|b</b>\n*c* ![d](http://e)'))).toBe(
    '| Name | Value |\n| --- | ---: |\n| \\<b\\>a\\|b\\</b\\> \\*c\\* \\!\\[d\\](http\\://e) | −0.12 |\n',
  )
})

test('LaTeX keeps text as text', () => {
  const latex = TABLE_FORMATS.latex.write(tableOf('\\input{x} & $a_b^2$ #~', '[1cm]'))
  expect(latex).toContain('\\caption{100\\% of R$^2$}')
  expect(latex).toContain(
    '\\textbackslash{}input\\{x\\} \\& \\$a\\_b\\textasciicircum{}2\\$ \\#\\textasciitilde{} & $-$0.12 \\\\\n    {[}1cm] &',
  )
})
