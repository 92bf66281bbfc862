import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { scratchFiles } from './cli.ts'

/** Call at the top of a test file. `inR` runs R code whose last value is the answer. */
export function scratchR() {
  const file = scratchFiles()
  function inR(code: string) {
    const answer = file('answer.json')
    const script = `answer <- local({\n${code}\n})\nwriteLines(jsonlite::toJSON(answer, digits = NA, auto_unbox = TRUE), ${JSON.stringify(answer)})`
    execFileSync('Rscript', [file('script.R', script)], {
      stdio: 'pipe',
      env: { ...process.env, LC_ALL: 'C.UTF-8' },
    })
    return JSON.parse(readFileSync(answer, 'utf8'))
  }
  return { file, inR }
}
