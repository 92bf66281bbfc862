export interface Random {
  /** Uniform on the open interval (0, 1). */
  uniform(): number
  normal(): number
  /** A whole number from 0 up to, not including, `bound`. */
  integer(bound: number): number
}

/** A seeded SplitMix32 stream. The benchmark problems depend on its exact sequence. */
export function randomSource(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  const uniform = (): number => {
    state = (state + 0x9e3779b9) | 0
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97)
    return (((z ^ (z >>> 15)) >>> 0) + 0.5) / 2 ** 32
  }
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
    integer: (bound) => Math.floor(uniform() * bound),
  }
}
