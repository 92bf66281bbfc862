/** The order search's constants, set on simulated problems. Scores are in units of one coefficient's charge. */
export const TUNING = {
  /** A scan tries at most this many new causes at once, of those that would each gain this much. */
  scanWidth: 8,
  scanGain: 0.3,
  /** A slide gives up once it is this much worse than its best place: in a first descent, and after a kick. */
  firstReach: 2,
  reach: 1,
  /** After a soft kick, scans are skipped if slides leave a greater loss. */
  hope: 2,
  /** A soft kick moves one variable past up to `softSteps` neighbours; a hard kick moves up to `hardMoves` of them. */
  softSteps: 3,
  hardSteps: 10,
  hardMoves: 4,
  /** A model is rugged if this share of the pairs of its causes are linked, and so many more. */
  rugged: 0.22,
  ruggedSlack: 3,
  /** The share of kicks that are hard. */
  hardIfSmooth: 0.03,
  hardIfRugged: 0.35,
  /** The share of kicks that go to the corners of triangles. */
  suspicion: 0.3,
  /** A round has a restart for every 16 variables, within these bounds, and each has at least so many kicks. */
  leastRound: 8,
  mostRound: 32,
  kicksPerRestart: 8,
  /** A long search seldom gains, so its rounds grow to this share of the restarts so far, which keeps every thread busy. */
  longRound: { share: 1 / 8, most: 512 },
  /** Restarts from other first orders are for models of so few variables, or so few arcs for each. */
  small: 30,
  sparse: 3.5,
  /** So many restarts of a round, with so many kicks for each variable. */
  fresh: { restarts: 1, passes: 2 },
  longFresh: { restarts: 2, passes: 12 },
  smallEffort: 3,
  /** A smaller gain does not prolong the search. */
  gain: 0.02,
  /** After this much work for each variable, a gain must be worth a whole charge; after twice as much, four. */
  workForGain: 4e5,
  /** Where equations are more than plain regressions, it also ends after so many microseconds' worth of them, of which a restart has a share. */
  equationWork: { base: 1.5e6, perVariable: 1e4, restartShare: 0.25 },
  /** The search ends after so many kicks for each variable without a gain, but within these bounds, and one each at least. */
  idlePasses: 3,
  leastIdleKicks: 128,
  mostIdleKicks: 600,
  /** While the best model is rugged, it also takes so many for each variable, or this much work. */
  ruggedPasses: 150,
  ruggedWork: 8e6,
}
