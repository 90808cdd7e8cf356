// What a loss learns from points: the best constant, the best line, and the pseudo-residuals.
// Needs lab-search.js.
globalThis.riskminRegression = (() => {
  const { minimize, simplexSearch, byValue, boundary, spaced, roundest } = riskminSearch;

  const sorted = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
  const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
  const gapsBetween = (order) => order.slice(1).map((number, i) => number - order[i]);

  // The predictions f that would hit the targets.
  function exactFits(loss, y) {
    if (!loss.logLink) return y;
    const least = Math.min(1, ...y.filter((target) => target > 0));
    return y.map((target) => Math.log(Math.max(target, least / 2)));
  }

  function spreadOf(numbers) {
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    return { low, high, width: high - low || Math.max(1, Math.abs(low) / 100) };
  }

  // The empirical risk of the predictions a + b x.
  function riskOf({ value }, y, x = y.map(() => 0)) {
    return (a, b = 0) => {
      let sum = 0;
      for (let i = 0; i < y.length; i++) sum += value(y[i], a + b * x[i]);
      return sum / y.length;
    };
  }

  // A target and a prediction, in or near the range of the data, that the formula fails on.
  function undefinedAt(loss, y) {
    const fits = exactFits(loss, y);
    const { low, high, width } = spreadOf(fits);
    const margins = spaced(low - width / 4, high + width / 4, 18).map((f) =>
      roundest(f - width / 99, f + width / 99),
    );
    for (const f of [...fits, ...margins]) {
      const target = y.find((target) => Number.isNaN(loss.value(target, f)));
      if (target !== undefined) return { y: target, f };
    }
  }

  function refusal(loss, y) {
    const target = y.find((target) => loss.targets && !loss.targets.allows(target));
    if (target !== undefined) return { kind: "target", target };
  }

  function searchRange(fits, quick) {
    const order = sorted(fits);
    const { low, high, width } = spreadOf(order);
    const middles = gapsBetween(order).map((gap, i) => order[i] + gap / 2);
    const hints = [...order, ...(quick ? [] : middles), (low + high) / 2];
    return { low: low - width / 2, high: high + width / 2, hints, quick };
  }

  function bestConstant(loss, y, quick = false) {
    const result =
      refusal(loss, y) ?? minimize(riskOf(loss, y), searchRange(exactFits(loss, y), quick));
    return { ...result, undefinedAt: undefinedAt(loss, y) };
  }

  // Lines through two points each: all of them, or an even selection of about `most`.
  function linesThroughPairs(u, fits, most) {
    const lines = [];
    const stride = Math.ceil((u.length * (u.length - 1)) / 2 / most);
    let count = 0;
    for (let i = 0; i < u.length; i++) {
      for (let j = 0; j < i; j++) {
        if (u[i] === u[j] || count++ % stride) continue;
        const b = (fits[i] - fits[j]) / (u[i] - u[j]);
        lines.push([fits[i] - b * u[i], b]);
      }
    }
    return lines;
  }

  // In these units, x and the predictions both spread over about 1, as the simplex search needs.
  function inUnits(loss, x, y) {
    const [center, reach] = [mean(x), spreadOf(x).width];
    const fits = exactFits(loss, y);
    const [level, height] = [mean(fits), spreadOf(fits).width];
    const u = x.map((value) => (value - center) / reach);
    const raw = riskOf(loss, y, u);
    return {
      u,
      fits: fits.map((fit) => (fit - level) / height),
      risk(a, b) {
        const value = raw(level + height * a, height * b);
        return Number.isNaN(value) ? Infinity : value;
      },
      line({ at: [a, b] }) {
        const slope = (height * b) / reach;
        const intercept = level + height * a - slope * center;
        const tidy = (value, size) => (Math.abs(value) < 1e-7 * size ? 0 : value);
        return { intercept: tidy(intercept, height), slope: tidy(slope, height / reach) };
      },
    };
  }

  // A simplex can stall on a kink, so it starts again, turned, until that no longer helps.
  function settle(risk, start, rounds) {
    let best = simplexSearch(risk, start.at, 0.1, 0, rounds > 1 ? 250 : 70);
    for (let round = 1, idle = 0; round < rounds && idle < 2; round++) {
      const next = simplexSearch(risk, best.at, 0.1 ** (2 + (round % 3)), round);
      idle = next.value < best.value - 1e-14 * Math.abs(best.value) ? 0 : idle + 1;
      best = next;
    }
    return best;
  }

  // Other lines that are as good as `best`: turned as far as a tie allows, or moved up or down.
  function tiesAround({ u, fits, risk }, best, isTie) {
    const [a, b] = best.at;
    const levelFor = (slope) => {
      const hints = fits.map((fit, i) => fit - slope * u[i]);
      const { low, high } = searchRange([...hints, hints[0] + 1]);
      return minimize((level) => risk(level, slope), {
        low,
        high,
        hints: [a, ...hints.slice(0, 50)],
      });
    };
    const levels = levelFor(b);
    if (levels.kind !== "found") return { ...levels, ties: [] };
    const ties = levels.minimizers
      .flatMap(({ low, high, nearlyFlat }) => nearlyFlat ?? [low, high])
      .map((level) => ({ at: [Number.isFinite(level) ? level : a + Math.sign(level), b] }));
    let endless = false;
    for (const side of [-1, 1]) {
      const stillTies = (turn) => isTie(levelFor(b + side * turn).value);
      const fails = [1e-3, 0.03, 1, 30].findIndex((turn) => !stillTies(turn));
      if (fails === 0) continue;
      endless ||= fails < 0;
      const turn = fails < 0 ? 1 : boundary(stillTies, 1e-3, [0, 0.03, 1, 30][fails], 9);
      const [level] = levelFor(b + side * turn).minimizers ?? [];
      if (level) ties.push({ at: [level.at, b + side * turn] });
    }
    return { kind: "found", ties, endless };
  }

  const distance = ({ at: p }, { at: q }) => Math.hypot(p[0] - q[0], p[1] - q[1]);

  // The first lines, up to `most`, that are more than `least` away from each other.
  function apart(lines, least, most) {
    const kept = [];
    for (const line of lines) {
      if (kept.length < most && kept.every((other) => distance(line, other) > least))
        kept.push(line);
    }
    return kept;
  }

  // With `from`, the result for nearly the same points, the search is a quick one, for a drag.
  function bestLine(loss, x, y, from) {
    const refused = sorted(x).length < 2 ? { kind: "upright" } : refusal(loss, y);
    if (refused) return refused;
    const units = inUnits(loss, x, y);
    const { u, fits, risk } = units;
    const facts = { undefinedAt: undefinedAt(loss, y) };

    // The line with the least largest residual is the likeliest to have a finite risk.
    const largest = (a, b) =>
      fits.reduce((most, fit, i) => Math.max(most, Math.abs(fit - a - b * u[i])), 0);
    const snug = settle(largest, { at: [0, 0] }, from ? 1 : 9).at;
    const earlier = from?.start ? [from.start] : [];
    const aside = [-30, -3, -1, 1, 3, 30].map((shift) => [snug[0] + shift, snug[1]]);

    const starts = [
      ...earlier,
      snug,
      [0, 0],
      ...linesThroughPairs(u, fits, from ? 30 : 600),
      ...aside,
    ]
      .map((at) => ({ at, value: risk(...at) }))
      .filter(({ value }) => value < Infinity)
      .sort(byValue);
    if (!starts.length) return { ...facts, kind: "nowhere" };

    const tried = apart(starts, 0.03, from ? 1 : 12);
    const ends = tried.map((start) => settle(risk, start, from ? 1 : 12)).sort(byValue);
    const [best] = ends;
    const isFar = Math.hypot(...best.at) > 1e6;
    if (best.value === -Infinity || isFar) return { ...facts, kind: "falls" };
    const found = { ...facts, kind: "found", value: best.value, start: best.at };
    if (from) return { ...found, lines: [units.line(best)] };

    const size =
      Math.abs(best.value) + Math.min(1, Math.abs(starts.at(-1).value - best.value)) / 100;
    const isTie = (value) => value <= best.value + 2e-13 * size;
    const around = tiesAround(units, best, isTie);
    if (around.kind === "falls" || around.kind === "pole") return { ...facts, kind: "falls" };
    const others = [...ends, ...starts].filter(({ value }) => isTie(value));
    const lines = apart([best, ...around.ties, ...others], 5e-4, 12).map(units.line);
    const hasValleys = ends.some(
      (end) => distance(end, best) > 0.05 && end.value > best.value + 1e-4 * size,
    );
    const rise = (step) =>
      Math.max(...[-step, step].map((shift) => risk(best.at[0] + shift, best.at[1]))) - best.value;
    const jumps = rise(1e-10) > Math.max(1e-6 * size, 0.9 * rise(1e-7));
    return { ...found, lines, endless: around.endless, hasValleys, jumps };
  }

  // The usual distance between neighboring targets, which sets the step of a derivative.
  function stepFor(loss, y) {
    const gaps = gapsBetween(sorted(exactFits(loss, y))).sort((a, b) => a - b);
    return 1e-5 * Math.min(1, gaps[gaps.length >> 1] ?? 1);
  }

  // Minus the slope of the loss in f. At a kink it is the value nearest 0 between the two
  // one-sided slopes, as in the book. It is NaN where neither side has a finite slope.
  function pseudoResidual({ value }, y, f, step = 1e-5) {
    const h = step + 1e-8 * (Math.abs(y - f) + Math.abs(f) / 100);
    const slope = (h) => (4 * value(y, f + h) - 3 * value(y, f) - value(y, f + 2 * h)) / (2 * h);
    // Across a jump or at a cusp, a shorter step gives a steeper slope.
    const [left, right] = [-h, h].map((h) => {
      const [long, short] = [slope(h), slope(h / 8)];
      return Math.abs(short) > 1.5 * Math.abs(long) + 1e-3 ? short * Infinity : long;
    });
    if (left * right <= 0 || left === 0 || right === 0) return 0;
    const nearest = Math.abs(left) < Math.abs(right) || Number.isNaN(right) ? left : right;
    return Number.isFinite(nearest) ? -nearest : Number.NaN;
  }

  function pseudoResiduals(loss, y, predictions) {
    const step = stepFor(loss, y);
    return y.map((target, i) => pseudoResidual(loss, target, predictions[i], step));
  }

  return { bestConstant, bestLine, pseudoResidual, pseudoResiduals, riskOf, mean };
})();
