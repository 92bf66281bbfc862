/** How each export begins, which tells it from a log and from another program's file of the same format. */
import { TABLE_FORMATS } from '#shared/present/formats/table.ts'
import { TABLE_HEADERS } from '#shared/present/tables/index.ts'
import type { OutputKind } from './outputs.ts'

const EFFECTS = ['Of', 'On', 'Direct', 'Indirect', 'Indirect SE', 'Total', 'Total SE', 'Standardised']

/** Those of tables that earlier releases wrote. */
const EARLIER_HEADERS = [EFFECTS, [...EFFECTS, 'Least', 'Greatest']]

const SCRIPT_START = /^# A path model exported by Sewall\./

function matching(name: string, pattern: RegExp): OutputKind {
  return { name, recognises: (start) => pattern.test(start) }
}

function tableKind(format: 'csv' | 'markdown'): OutputKind {
  const { label, write } = TABLE_FORMATS[format]
  const firstLine = (text: string): string => text.split(/\r?\n/, 1)[0]
  return {
    name: `a ${label} table`,
    recognises: (start) =>
      [...TABLE_HEADERS, ...EARLIER_HEADERS].some(
        (header) => firstLine(write({ title: '', header, rows: [] })) === firstLine(start),
      ),
  }
}

export const EXPORT_KINDS = {
  json: matching('a JSON result', /^\{"n":[\d.]+,"variables":\[.*\],"terms":/),
  lavaan: matching('a lavaan script', SCRIPT_START),
  r: matching('an R script', SCRIPT_START),
  dagitty: matching(
    'a DAGitty model',
    /^dag \{\n("[^"\n]+"( \[.*\])?\n)+(\}\n$|"[^"\n]+" <?-> "[^"\n]+" \[(beta|strength)="-?\d+\.\d{6}")/,
  ),
  tetrad: matching('a Tetrad graph', /^Graph Nodes:\n[^]*\nSewall Notes:\n/),
  dot: matching(
    'a DOT graph',
    /^digraph model \{\n(  \/\/ .*\n)*  rankdir=LR;\n  node \[shape=box, style=rounded,/,
  ),
  svg: matching('an SVG diagram', /^<svg [^>]* font-family="'Inter Variable', [^>]* role="img"/),
  html: matching(
    'a report',
    /^<!doctype html>\n.*\n.*"default-src 'none'; style-src 'unsafe-inline'; font-src data:">/,
  ),
  csv: tableKind('csv'),
  markdown: tableKind('markdown'),
  latex: matching('a LaTeX table', /^% Needs \\usepackage\{booktabs\}\.\n/),
} satisfies Record<string, OutputKind>

export type ExportFormat = keyof typeof EXPORT_KINDS
