/** The report's whole style sheet: a journal article, on screen and on paper. */
export const REPORT_STYLE = `
@page { size: A4; margin: 20mm 18mm; }
:root { color-scheme: light; }
body { margin: 0; background: #fff; color: #1a1a1a; font: 16px/1.5 Charter, 'Bitstream Charter', 'Sitka Text', Cambria, Georgia, serif; }
main { max-width: 760px; margin: 0 auto; padding: 56px 24px 72px; overflow-wrap: break-word; }
h1, h2, h3, table, figcaption, .byline, svg { font-family: 'Inter Variable', Inter, 'Helvetica Neue', Arial, sans-serif; }
h1 { margin: 0; font-size: 1.85em; line-height: 1.2; font-weight: 650; letter-spacing: -0.015em; }
.byline { margin: 0.6em 0 0; color: #59636b; font-size: 0.82em; }
h2 { margin: 2.1em 0 0.5em; font-size: 1.15em; font-weight: 650; }
h3 { margin: 1.6em 0 0.3em; font-size: 0.95em; font-weight: 650; }
h2, h3, caption { break-after: avoid; }
h2 span { margin-right: 0.6em; color: #0c6e66; }
p, ul { margin: 0.6em 0; orphans: 3; widows: 3; }
ul { padding-left: 1.3em; }
.summary { margin-top: 1.6em; padding: 0.5em 0 0.6em; border-top: 2px solid #1a1a1a; border-bottom: 1px solid #c3c9cd; }
.summary h2 { margin: 0.5em 0 0; font-size: 0.75em; letter-spacing: 0.08em; text-transform: uppercase; color: #0c6e66; }
figure { margin: 1.6em 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; margin: 0 auto; }
figcaption, caption { color: #444; font-size: 12.5px; line-height: 1.45; text-align: left; }
figcaption { margin-top: 0.6em; }
figcaption b, caption b { color: #1a1a1a; font-weight: 650; }
.panels { display: grid; grid-template-columns: 1fr 1fr; gap: 0 28px; }
.panels figure { margin: 0.8em 0; }
.table { margin: 1.6em 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; line-height: 1.35; font-variant-numeric: tabular-nums; }
caption { padding-bottom: 0.5em; }
thead { border-top: 1.5px solid #1a1a1a; border-bottom: 0.75px solid #1a1a1a; }
tbody { border-bottom: 1.5px solid #1a1a1a; }
tr { break-inside: avoid; }
th, td { padding: 0.32em 0.5em; text-align: left; vertical-align: baseline; }
th { font-weight: 600; }
th:first-child, td:first-child { padding-left: 0; }
th:last-child, td:last-child { padding-right: 0; }
.number { text-align: right; }
td.number { white-space: nowrap; }
pre { margin: 0.8em 0; padding: 0.8em 1em; background: #f5f6f6; font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
.references { font-size: 0.85em; }
@media print {
  body { font-size: 10.5pt; }
  main { max-width: none; padding: 0; }
  figure svg { max-height: 200mm; }
  .table { overflow: visible; }
  table, pre { font-size: 8pt; }
  figcaption, caption { font-size: 8.5pt; }
}
`
