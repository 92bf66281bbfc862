import type { Arc, Model } from '#shared/graph/model.ts'

/** "a>b" is a cause and "a~b" a correlation. Without `variables`, those named, sorted. */
export function modelOf(text: string, variables?: string[]): Model {
  const arcs = (text.match(/\S+/g) ?? []).map((word): Arc => {
    const [from, to] = word.split(/[>~]/)
    return { from, to, kind: word.includes('>') ? 'cause' : 'correlation' }
  })
  return { variables: variables ?? [...new Set(arcs.flatMap(({ from, to }) => [from, to]))].sort(), arcs }
}
