// The noise density exp(-L(r)) / Z that a loss implies, or why there is none.
// Needs lab-search.js.
//
// implied(loss) returns { kind: "density", logZ, pdf, range }, or only a kind:
//   "general"    the loss does not depend on the residual alone.
//   "undefined"  the formula has no value at the residual `at`.
//   "falls", "bounded", "slow"  the integral is infinite, because toward the side `direction`
//                the loss falls, levels off, or grows no faster than log |r|.
//   "undecided"  the search cannot tell.
globalThis.riskminDensity = (() => {
  const { minimize, spaced } = riskminSearch;
  const OCTAVES = 40; // The integral goes out to a residual of 2^40.

  // Simpson's rule, on halves of the interval for as long as they disagree with the whole.
  function integral(f, a, b, depth = 0, [fa, fm, fb] = [f(a), f((a + b) / 2), f(b)]) {
    const m = (a + b) / 2;
    const [left, right] = [f((a + m) / 2), f((m + b) / 2)];
    const whole = ((b - a) / 6) * (fa + 4 * fm + fb);
    const halves = ((b - a) / 12) * (fa + 4 * left + 2 * fm + 4 * right + fb);
    const differs = Math.abs(halves - whole) > 1e-7 * halves + 1e-14;
    const isJump = Math.max(fa, fb) > 0 && (fa === left || right === fb);
    if (depth > 1 && (!differs || depth > (isJump ? 30 : 6))) return halves;
    return (
      integral(f, a, m, depth + 1, [fa, left, fm]) + integral(f, m, b, depth + 1, [fm, right, fb])
    );
  }

  // What lies beyond the last octave on one side, judged by how fast the mass has been falling.
  function tail(height, loss, direction) {
    const at = (octave) => loss(direction * 2 ** octave);
    let last = OCTAVES;
    while (last > 8 && !(at(last) < Infinity)) last--; // The formula may overflow.
    if (at(last) < at(last - 4) - 1) return { kind: "falls", direction };
    const rise = (octaves) => at(last) - at(last - octaves);
    if (rise(1) < 1e-3 && rise(4) < 1e-3 && rise(8) < 2) return { kind: "bounded", direction };
    const isFaint = height(direction * 2 ** last) < 1e-100;
    if (last < OCTAVES || rise(5) > 50) return isFaint ? { beyond: 0 } : { kind: "undecided" };

    // The mass of five octaves, in units of the density at the last one.
    const relative = (r) => Math.exp(at(last) - loss(direction * r));
    const mass = (end) =>
      spaced(end - 5, end - 1, 4).reduce(
        (sum, k) => sum + integral(relative, 2 ** k, 2 ** (k + 1)),
        0,
      );
    const [earlier, ratio] = [last - 15, last].map((end) => mass(end) / mass(end - 5));
    if (ratio > 0.99999) return { kind: "slow", direction };
    if (!(ratio < 0.1 || Math.abs(ratio - earlier) < 1e-4)) return { kind: "undecided" };
    return { beyond: (height(direction * 2 ** last) * mass(last) * ratio) / (1 - ratio) };
  }

  function implied({ value, ofResidual }) {
    if (!ofResidual) return { kind: "general" };
    const loss = (r) => value(r, 0);
    const probes = spaced(0, 160, 160).flatMap((k) => [k / 4, -k / 4]);
    const at = probes.find((r) => Number.isNaN(loss(r)));
    if (at !== undefined) return { kind: "undefined", at };

    const least = minimize(loss, { low: -10, high: 10, hints: [0] });
    if (least.bottomless) return { kind: "falls", direction: least.directions[0] };
    if (least.kind === "falls") return { kind: "bounded", direction: least.directions[0] };
    if (least.kind !== "found") return { kind: "undecided" };
    const height = (r) => Math.exp(least.value - loss(r)) || 0;
    const tails = [-1, 1].map((direction) => tail(height, loss, direction));
    const fault =
      tails.find(({ kind }) => kind && kind !== "undecided") ?? tails.find(({ kind }) => kind);
    if (fault) return fault;

    // The pieces are short near each valley of the loss, where the density has a peak.
    const peaks = [...least.minimizers.map(({ at }) => at), ...least.valleys.map(({ x }) => x)];
    const around = (peak) =>
      spaced(-30, OCTAVES, 30 + OCTAVES).flatMap((k) => [peak - 2 ** k, peak + 2 ** k]);
    const cuts = [0, ...peaks.slice(0, 4)]
      .flatMap(around)
      .filter((r) => Math.abs(r) <= 2 ** OCTAVES);
    const ends = [...new Set(cuts)].sort((a, b) => a - b);
    const masses = ends.slice(1).map((end, i) => integral(height, ends[i], end));
    const within = masses.reduce((sum, mass) => sum + mass);
    const total = within + tails[0].beyond + tails[1].beyond;
    if (!(total > 1e-7 && total < Infinity)) return { kind: "undecided" };

    // The range to draw is where the density is above a fiftieth of its peak.
    const high = ends.filter((r) => height(r) > 0.02);
    const range = [
      ends[ends.indexOf(high[0]) - 1] ?? high[0],
      ends[ends.indexOf(high.at(-1)) + 1] ?? high.at(-1),
    ];
    return {
      kind: "density",
      logZ: Math.log(total) - least.value,
      pdf: (r) => height(r) / total,
      range,
    };
  }

  return { implied };
})();
