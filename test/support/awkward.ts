/** Names that break careless exports. */
export const AWKWARD_NAMES = [
  'run time',
  'run-time',
  'run_time',
  'R&D "cost"',
  '温度',
  '湿度',
  '__proto__',
  'constructor',
  '<b>x</b>',
  '=1+1',
  'node',
  'if',
  "it's; (a, b)",
  'back\\slash',
  '2nd # 50%',
  'two\nlines',
]
