// What a loss for two classes learns: the minimizers of its conditional risk, and whether it is
// proper or classification-calibrated. Needs lab-search.js.
globalThis.riskminClassification = (() => {
  const { minimize, spaced } = riskminSearch;

  const RANGES = {
    margin: { low: -6, high: 6, hints: [0, -1, 1] },
    probability: { low: 0, high: 1, hints: [0, 1], walls: true },
  };
  // The values of η that are tried: a grid, and more near 0, 1/2 and 1, where losses tend to fail.
  const ETAS = [...spaced(0, 50, 50).map((k) => k / 50), 0.001, 0.499, 0.501, 0.999].sort(
    (a, b) => a - b,
  );

  // A class that never occurs costs nothing, even where its loss is infinite.
  function conditionalRisk({ value, family }, eta) {
    const negative = family === "margin" ? -1 : 0;
    return (f) =>
      (eta > 0 ? eta * value(1, f) : 0) + (eta < 1 ? (1 - eta) * value(negative, f) : 0);
  }

  function undefinedAt({ value, family }) {
    const isMargin = family === "margin";
    const places = isMargin
      ? spaced(0, 80, 80).flatMap((k) => [k / 4, -k / 4])
      : spaced(0, 100, 100).map((k) => k / 100);
    for (const f of places) {
      const y = [1, isMargin ? -1 : 0].find((y) => Number.isNaN(value(y, f)));
      if (y !== undefined) return { y, f };
    }
  }

  function leastRisk(loss, eta) {
    const range = RANGES[loss.family];
    const hints = range.walls ? [...range.hints, eta] : range.hints;
    return { ...minimize(conditionalRisk(loss, eta), { ...range, hints }), eta };
  }

  const bestPrediction = (loss, eta) => ({
    ...leastRisk(loss, eta),
    undefinedAt: undefinedAt(loss),
  });

  const isNoWorse = (value, least) =>
    value <= least.value + (least.tolerance ?? 1e-11 * (1 + Math.abs(least.value)));

  // Of the cases that fail, the one with the plainest η makes the best example.
  function plainest(cases) {
    const oddness = ({ eta }) => String(eta).length + Math.abs(eta - 0.7) + (eta % 1 ? 0 : 9);
    return cases.toSorted((a, b) => oddness(a) - oddness(b))[0];
  }

  // Proper: reporting η is a minimizer, for every η. Strictly proper: it is the only one.
  function properness(loss, sweep) {
    const beaten = sweep.filter(
      (least) => !isNoWorse(conditionalRisk(loss, least.eta)(least.eta), least),
    );
    if (beaten.length) return { kind: "improper", example: plainest(beaten) };
    const tied = sweep.filter(
      ({ minimizers }) => minimizers.length > 1 || minimizers[0].low < minimizers[0].high,
    );
    return tied.length ? { kind: "proper", example: plainest(tied) } : { kind: "strictly proper" };
  }

  // Calibrated: for every η but 1/2, scores with (2η - 1) f ≤ 0 stay above the least risk.
  function calibration(loss, sweep) {
    const failures = sweep.filter((least) => {
      if (least.eta === 0.5) return false;
      const risk = conditionalRisk(loss, least.eta);
      const wrongSide = minimize(
        (f) => risk(least.eta > 0.5 ? -Math.abs(f) : Math.abs(f)),
        RANGES.margin,
      );
      return isNoWorse(wrongSide.value, least);
    });
    return failures.length
      ? { kind: "uncalibrated", example: plainest(failures) }
      : { kind: "calibrated" };
  }

  // Returns the verdict's kind, an `example` for a negative one, and the `sweep` over η.
  function judge(loss) {
    const sweep = ETAS.map((eta) => leastRisk(loss, eta));
    if (undefinedAt(loss)) return { kind: "undefined", sweep };
    if (sweep.some(({ value }) => value === -Infinity)) return { kind: "bottomless", sweep };
    if (sweep.some(({ kind }) => kind === "nowhere")) return { kind: "infinite", sweep };
    return { ...(loss.family === "margin" ? calibration : properness)(loss, sweep), sweep };
  }

  return { conditionalRisk, bestPrediction, judge };
})();
