import type { Opening } from './first-orders.ts'

/** The order search's constants, set on simulated problems. Scores are in units of one coefficient's charge. */
export const TUNING = {
  /** A scan tries at most this many new causes at once, of those that would each gain this much. */
  scanWidth: 8,
  scanGain: 0.3,
  /** A slide gives up once it is this much worse than its best place: in a first descent, and after a kick. */
  firstReach: 6,
  reach: 2,
  /** After a soft kick, scans are skipped if slides leave a greater loss. */
  hope: 2,
  /** A soft kick moves one variable past up to `softSteps` neighbours; a hard kick moves up to `hardMoves` of them. */
  softSteps: 3,
  hardSteps: 10,
  hardMoves: 4,
  /** The share of kicks that are hard, where first orders agree and where they do not. */
  hardIfSmooth: 0.1,
  hardIfRugged: 0.7,
  openings: ['predictable', 'independent', 'dependent'] as Opening[],
  /** Beyond `large` variables fewer first orders are tried. */
  large: 120,
  largeOpenings: ['predictable', 'correlated'] as Opening[],
  /** First orders disagree if the second best ends this much behind, for each arc. */
  disagreement: 0.01,
  /** A smaller gain does not prolong the search. */
  gain: 0.02,
  /** The search ends after this many kicks for each variable without a gain, */
  idleKicks: 2,
  /** or on a rugged problem after this many, or this much work if that comes first. */
  ruggedKicks: 100,
  ruggedWork: 1e7,
  /** Up to this many variables, one restart in each round of a rugged problem starts from a random order. */
  fresh: 60,
  kicksPerRestart: 16,
}
