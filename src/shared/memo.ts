export interface Memo<Owner, Value> {
  (owner: Owner, key: unknown, compute: () => Value): Value
  has(owner: Owner, key: unknown): boolean
}

/** Remembers the last few results for each owner, for as long as the owner lives. */
export function memo<Owner extends object, Value>(most: number): Memo<Owner, Value> {
  const owners = new WeakMap<Owner, Map<string, Value>>()
  const recall = (owner: Owner, key: unknown, compute: () => Value): Value => {
    const results = owners.get(owner) ?? new Map<string, Value>()
    owners.set(owner, results)
    const text = JSON.stringify(key)
    const value = results.has(text) ? results.get(text)! : compute()
    results.delete(text)
    results.set(text, value)
    if (results.size > most) results.delete(results.keys().next().value!)
    return value
  }
  recall.has = (owner: Owner, key: unknown): boolean => owners.get(owner)?.has(JSON.stringify(key)) ?? false
  return recall
}
