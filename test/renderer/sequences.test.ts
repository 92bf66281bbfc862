/** Random sessions of edits, searches, undos and reloads. A failure names the seed's steps so far. */
import { endSearch, failSearches, NAMES, reload, settled } from './window.ts'
import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import type { DataRef } from '#shared/data/prepared.ts'
import { nameUnder } from '#shared/fit/units.ts'
import { switched, withConstraint } from '#shared/knowledge/edit.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { type Contents, modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { removeDataSet, renameColumn } from '../../src/renderer/data/edits.ts'
import { addSet, goBackTo } from '../../src/renderer/knowledge/sets.ts'
import {
  currentDataRef,
  currentDataSet,
  currentRuns,
  editKnowledge,
  showDataSet,
} from '../../src/renderer/state/data-sets.ts'
import {
  comparedRefs,
  currentModelRef,
  deleteDrawnModel,
  drawnRefs,
  keptRefs,
  labelModel,
  modelName,
  showModel,
  toggleCompared,
} from '../../src/renderer/state/model-list.ts'
import { provenanceOf } from '../../src/renderer/state/provenance.ts'
import { currentRun, deleteRuns, showRun } from '../../src/renderer/state/runs.ts'
import { runningHere, startSearch, useSearching } from '../../src/renderer/state/searching.ts'
import { redo, setView, undo } from '../../src/renderer/state/store.ts'
import { cause } from '../support/beliefs.ts'
import { append, draw, filter, now, open, ranked } from './user.ts'

const SEEDS = 25
const STEPS = 80

function oneOf<Item>(items: readonly Item[], random: Random): Item | undefined {
  return items[random.integer(Math.max(1, items.length))]
}

function inStrip(): ModelRef[] {
  const run = currentRun(now())
  return [...(run ? [0, 1, 2].map((index) => ranked(run.id, index)) : []), ...keptRefs(now())]
}

function nameOf(column: string): string {
  return nameUnder(column, defaultSettings(), currentDataSet(now())!.settings)
}

/** Each returns the parts of the contents that it names, as the starts of the keys of `partsOf`. */
const EDITS: Record<string, (random: Random, data: string, knowledge: string) => string[]> = {
  open: (random) => [
    `data ${open(`Log ${random.integer(1e9)}`)}`,
    `knowledge ${currentDataSet(now())!.knowledgeSetId}`,
  ],
  filter: (random, data) => (filter(random.integer(2)), [`${data} settings filters`]),
  append: (_, data) => (append(), [`${data} sourceId`, `${data} earlierSourceIds`]),
  rename(random, data) {
    const column = oneOf(NAMES, random)!
    renameColumn({ column, name: nameOf(column) }, column + '+'.repeat(random.integer(2)))
    const others = now().contents.dataSets.filter((each) => each !== currentDataSet(now()))
    const own = now().contents.knowledgeSets.filter(
      ({ id }) => !others.some((each) => each.knowledgeSetId === id),
    )
    return [`${data} settings columns`, `${data} knowledgeSetId`, ...own.map(({ id }) => `knowledge ${id}`)]
  },
  forbid(random, _, knowledge) {
    const belief = cause('forbidden', nameOf('a'), nameOf(oneOf(NAMES.slice(1), random)!))
    editKnowledge('forbid', (all) => switched(withConstraint(all, belief), belief, random.uniform() < 0.7))
    return [`${knowledge} constraints`]
  },
  note(random, _, knowledge) {
    editKnowledge('note', (all) => all.map((belief) => ({ ...belief, note: `Note ${random.integer(9)}` })))
    return [`${knowledge} constraints`]
  },
  newSet(_, data) {
    addSet(currentDataSet(now())!, 'Other', [])
    return [`${data} knowledgeSetId`, `knowledge ${currentDataSet(now())!.knowledgeSetId}`]
  },
  goBack(random, data) {
    const known = now().contents.knowledgeSets
    const run = oneOf(currentRuns(now()), random)
    if (run) goBackTo(run)
    const added = now().contents.knowledgeSets.filter(({ id }) => !known.some((set) => set.id === id))
    return [`${data} settings`, `${data} knowledgeSetId`, ...added.map(({ id }) => `knowledge ${id}`)]
  },
  draw: () => [modelKey(draw())],
  deleteDrawn(random) {
    const ref = oneOf(drawnRefs(now()), random)
    if (ref?.kind !== 'drawn') return []
    deleteDrawnModel(ref.id)
    return [modelKey(ref), `label ${modelKey(ref)}`]
  },
  star(random) {
    const ref = oneOf(inStrip(), random)
    if (ref) labelModel(ref, { starred: true })
    return ref ? [`label ${modelKey(ref)}`] : []
  },
  remove(_, data, knowledge) {
    const drawn = drawnRefs(now()).map(modelKey)
    if (now().contents.dataSets.length > 1) removeDataSet()
    return [data, knowledge, ...drawn, ...drawn.map((key) => `label ${key}`)]
  },
}

/** None of these is an edit. */
const MOVES: Record<string, (random: Random) => unknown> = {
  search: (random) => startSearch({ method: oneOf(['auto', 'auto', 'fbd'] as const, random) }),
  finish: () => endSearch(),
  fail: () => endSearch('No model.'),
  page: (random) => setView({ page: oneOf(['data', 'models', 'knowledge'] as const, random) }),
  dataSet: (random) => showDataSet(oneOf(now().contents.dataSets, random)!.id),
  run: (random) => withOne(currentRuns(now()), random, ({ id }) => showRun(id)),
  model: (random) => withOne(inStrip(), random, showModel),
  tick: (random) => withOne(inStrip(), random, toggleCompared),
  deleteRun: (random) => withOne(currentRuns(now()), random, ({ id }) => deleteRuns([id])),
}

function withOne<Item>(items: readonly Item[], random: Random, act: (item: Item) => unknown): unknown {
  return items.length > 0 && act(oneOf(items, random)!)
}

/** Every value of the contents under a key of its own. A deleted run takes its labels along. */
function partsOf({ dataSets, knowledgeSets, drawnModels, labels }: Contents): Map<string, string> {
  const fields = (key: string, value: object) =>
    Object.entries(value).map(([field, part]) => [`${key} ${field}`, part] as const)
  const parts = [
    ...dataSets.flatMap(({ settings, ...rest }) => [
      ...fields(`data ${rest.id}`, rest),
      ...fields(`data ${rest.id} settings`, settings),
    ]),
    ...knowledgeSets.flatMap((set) => fields(`knowledge ${set.id}`, set)),
    ...drawnModels.flatMap((drawn) => fields(`drawn ${drawn.id}`, drawn)),
    ...labels.flatMap(({ model, ...label }) =>
      (
        model.kind === 'drawn'
          ? drawnModels.some(({ id }) => id === model.id)
          : now().runs.some(({ id }) => id === model.runId)
      )
        ? fields(`label ${modelKey(model)}`, label)
        : [],
    ),
  ]
  return new Map(parts.flatMap(([key, part]) => (part === undefined ? [] : [[key, JSON.stringify(part)]])))
}

function differences(one: Contents, other: Contents): string[] {
  const [before, after] = [one, other].map(partsOf)
  const parsed = (text = 'null'): unknown => JSON.parse(text)
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) =>
      before.get(key) !== after.get(key) &&
      !isDeepStrictEqual(parsed(before.get(key)), parsed(after.get(key))),
  )
}

/** By plain comparison, apart from the store's own. */
function isUpToDate(ref: ModelRef): boolean {
  const { runs, contents } = now()
  const request = ref.kind === 'drawn' ? undefined : runs.find(({ id }) => id === ref.runId)!.request
  const then = request?.data ?? contents.drawnModels.find(({ id }) => modelKey(ref) === `drawn ${id}`)!.data
  const owner = contents.dataSets.find((each) =>
    [each.sourceId, ...each.earlierSourceIds].includes(then.sourceId),
  )!
  const { constraints } = contents.knowledgeSets.find(({ id }) => id === owner.knowledgeSetId)!
  const plain = ({ sourceId, settings, knowledge }: DataRef): unknown =>
    JSON.parse(
      JSON.stringify([
        sourceId,
        { ...settings, linear: settings.linear || request?.options.method === 'fbd' },
        knowledge.map((belief) => ({ ...belief, note: '', off: Boolean(belief.off) })),
      ]),
    )
  return isDeepStrictEqual(plain(then), plain({ ...owner, knowledge: constraints }))
}

/** What the window would get wrong, if it were drawn now. */
function untruths(): string[] {
  const state = now()
  const { sourceId, earlierSourceIds } = currentDataSet(state)!
  const isHere = (data: DataRef | undefined) =>
    !data || [sourceId, ...earlierSourceIds].includes(data.sourceId)
  const [shown, strip] = [currentModelRef(state), inStrip()]
  const keys = strip.map(modelKey)
  const checks: [string, boolean][] = [
    ['the shown model is of this data set', isHere(provenanceOf(state, shown)?.data)],
    [
      'and of the run in the heading',
      !shown || shown.kind === 'drawn' || shown.runId === currentRun(state)?.id,
    ],
    [
      'the shown search is of this data set',
      isHere(runningHere(state, useSearching.getState().running)?.request.data),
    ],
    ['every tick that counts is in sight', comparedRefs(state).every((ref) => keys.includes(modelKey(ref)))],
    ['no two cards share a name', new Set(strip.map((ref) => modelName(state, ref))).size === strip.length],
    ['all is saved', state.saving === 'saved'],
    ...strip.map((ref): [string, boolean] => [
      `${modelKey(ref)} is marked just if it is out of date`,
      (provenanceOf(state, ref)!.changed === undefined) === isUpToDate(ref),
    ]),
  ]
  return checks.flatMap(([claim, holds]) => (holds ? [] : claim))
}

test('nothing stale is shown as current, an edit changes only what it names, and undo restores all', async () => {
  const seen = { stale: 0, current: 0, undone: 0 }
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = randomSource(seed)
    await reload(true)
    open('Log')
    await reload()
    const steps = [`seed ${seed}`]
    // What undo and redo must lead through, and the place of the present in it.
    let [history, place] = [[now().contents], 0]
    const expectNone = (found: string[]) => expect(found, steps.join(', ')).toEqual([])
    for (let step = 0; step < STEPS; step++) {
      const before = now()
      const chance = random.uniform()
      const others = ['undo', 'undo', 'undo', 'redo', 'reload', 'search', 'finish', 'finish', 'finish']
      const name = oneOf(
        chance < 0.35 ? Object.keys(EDITS) : chance < 0.65 ? Object.keys(MOVES) : others,
        random,
      )!
      steps.push(name)
      if (name in EDITS) {
        const { id, knowledgeSetId } = currentDataSet(before)!
        const named = EDITS[name](random, `data ${id}`, `knowledge ${knowledgeSetId}`)
        expectNone(
          differences(before.contents, now().contents).filter(
            (key) => !named.some((start) => `${key} `.startsWith(`${start} `)),
          ),
        )
        if (now().past !== before.past) history = [...history.slice(0, ++place), now().contents]
      } else if (name === 'undo') {
        undo()
        place = Math.max(0, place - 1)
      } else if (name === 'redo') {
        redo()
        place = Math.min(history.length - 1, place + 1)
      } else if (name === 'reload') {
        await failSearches()
        const onScreen = () =>
          JSON.stringify([currentDataRef(now()), currentModelRef(now()), comparedRefs(now())])
        const left = onScreen()
        await reload()
        ;[history, place] = [[history[place]], 0]
        expectNone(isDeepStrictEqual(JSON.parse(onScreen()), JSON.parse(left)) ? [] : [left, onScreen()])
      } else await MOVES[name](random)
      await settled()
      expectNone([...differences(history[place], now().contents), ...untruths()])
      for (const ref of inStrip()) seen[isUpToDate(ref) ? 'current' : 'stale']++
    }
    for (; place > 0; place--, seen.undone++) undo()
    expectNone(differences(history[0], now().contents))
    expect(now().past).toEqual([])
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50)
})
