/** The figures here are those that Sewall 0.1.0 prints for the runs in format-1.sewall. */
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readRun } from '#main/session/record.ts'
import { Session } from '#main/session/session.ts'
import { assess } from '#shared/analysis/assessment.ts'
import { dataFor } from '#shared/analysis/given-model.ts'
import { statedModel } from '#shared/analysis/subject.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import type { Fit } from '#shared/fit/result.ts'
import { whatIf } from '#shared/fit/what-if.ts'
import { arcText } from '#shared/graph/model.ts'
import { arcCounts } from '#shared/search/explored.ts'
import { prepare } from '#shared/search/prepare.ts'
import { scratchFiles, sewall } from '../../support/cli.ts'
import { withSqlite } from '../../support/sessions.ts'

const SWEEP = 2
const file = scratchFiles()
const released = (name: string) =>
  file(name, readFileSync(new URL('../../fixtures/format-1.sewall', import.meta.url)))
const path = released('released.sewall')

async function opened(id: number) {
  const { run, source } = await readRun(path, id)
  const { settings, knowledge } = run.request.data
  return { run, knowledge, prepared: prepare(await source(), settings, knowledge) }
}

function expectSameFit(fit: Fit, stored: Fit) {
  expect(fit.indices.chisq).toBeCloseTo(stored.indices.chisq!, 4)
  for (const { from, to, estimate, se } of stored.coefficients.filter(({ kind }) => kind === 'cause'))
    expect(fit.coefficients.find((own) => own.from === from && own.to === to)).toMatchObject({
      estimate: expect.closeTo(estimate, 6),
      se: expect.closeTo(se!, 6),
    })
}

test.each([1, 2, 3, 4])('a refit of run %i gives its stored numbers', async (id) => {
  const { run, knowledge, prepared } = await opened(id)
  const [stored] = run.models
  const { fit } = assess(statedModel(stored), prepared, knowledge, run.request.options.fit)
  expectSameFit(fit, stored.fit)
  expect(stored.fit.arcs.map(({ strength }) => strength)).toEqual(
    fit.arcs.map(({ strength }) => expect.closeTo(strength, 4)),
  )
  expect(run.data.traits).toMatchObject(
    prepared.summary.traits.map(({ variable, kind, scale }) => ({ variable, kind, scale })),
  )
})

test('terms collapse to variables, with their shapes and joint strengths', async () => {
  const [{ arcs, fit }] = (await readRun(path, SWEEP)).run.models
  expect(arcs.map((arc, at) => `${arcText(arc)} ${fit.arcs[at].shapes}`.trim())).toEqual([
    'learningRate → trainLoss curve',
    'network → trainLoss',
    'dropout → validationLoss interaction',
    'network → validationLoss interaction',
    'trainLoss → validationLoss',
  ])
  const strengths = fit.effects
    .filter(({ to }) => to === 'validationLoss')
    .map((own) => [own.from, own.strength.toFixed(3)])
  expect(Object.fromEntries(strengths)).toEqual({
    trainLoss: '0.887',
    learningRate: '0.732',
    network: '0.583',
    dropout: '0.447',
  })
  const session = new Session(path, 'read')
  const counts = arcCounts(await session.explored(SWEEP))
  expect(counts[(await session.run(SWEEP)).models[0].exploredRow!]).toBe(5)
  session.close()
})

test('what-if and the exports are as they were', async () => {
  const { run, prepared } = await opened(SWEEP)
  const { changes } = whatIf(estimateModel(statedModel(run.models[0]), prepared), 'network', 1)
  expect(changes[1]).toMatchObject({
    change: expect.closeTo(0.228296, 5),
    lower: expect.closeTo(0.182322, 4),
  })
  const exported = (format: string) =>
    sewall('export', path, '--run', String(SWEEP), '--format', format).stdout
  expect(exported('html')).toMatch(
    /validationLoss against learningRate. lowest \(1.03\) at learningRate = 0.001[345]/,
  )
  expect(exported('dagitty')).toContain('"log(learningRate)^2" [formula="(log(learningRate) + 6.36)^2"]')
  expect(exported('lavaan')).toContain('library(lavaan)')
})

test('a drawn model with terms keeps its numbers, for readers and writers, and data sets get the new defaults', async () => {
  const { run, knowledge, prepared } = await opened(SWEEP)
  const { terms, arcs } = run.models[0].written!
  const edited = released('drawn.sewall')
  withSqlite(edited, (database) => {
    const workspace = JSON.parse(database.prepare('SELECT json FROM workspace').pluck().get() as string)
    const header = JSON.parse(
      database.prepare('SELECT header FROM runs WHERE id = ?').pluck().get(SWEEP) as string,
    )
    workspace.contents.drawnModels.push({
      id: 'curved',
      data: header.request.data,
      model: { variables: terms.map(({ name }) => name), arcs },
    })
    header.request.options.start = arcs
    database.prepare('UPDATE workspace SET json = ?').run(JSON.stringify(workspace))
    database.prepare('UPDATE runs SET header = ? WHERE id = ?').run(JSON.stringify(header), SWEEP)
  })
  const read = await readRun(edited, SWEEP)
  const { model, data } = read.workspace.contents.drawnModels[1]
  expect(model).toMatchObject({ variables: run.data.variables, written: { terms } })
  // Tidying changes nothing in this log, so the drawn model stays on its data set's settings.
  expect(dataFor(model, data)).toEqual({
    ...run.request.data,
    settings: { ...run.request.data.settings, tidy: true },
  })
  expectSameFit(assess(model, prepared, knowledge, {}).fit, run.models[0].fit)
  expect(read.run.request.options.start).toEqual(statedModel(run.models[0]).arcs)
  expect(read.workspace.contents.dataSets.filter(({ settings }) => settings.linear)).toEqual([])

  const session = new Session(edited)
  session.saveWorkspace(session.workspace())
  expect(session.workspace()).toEqual(read.workspace)
  session.close()
})
