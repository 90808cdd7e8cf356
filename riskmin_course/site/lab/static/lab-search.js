// Find the minimizers of a function of one number. docs/lab.md explains the method.
//
// minimize(risk, { low, high }) returns { kind, value, minimizers, valleys }, where kind is
//   "found"    `minimizers` holds each { low, high, at }: a point, an interval or a half-line.
//   "falls"    the risk keeps falling in `directions` (-1, +1 or both), and is `bottomless` or not.
//   "pole"     the risk falls without bound near the point `at`.
//   "nowhere"  the risk was infinite or undefined wherever the search looked.
globalThis.riskminSearch = (() => {
  const STEPS = 120; // Of the grid between `low` and `high`.
  const FAR = 1e6; // The search goes this far beyond it, and this many times its width.
  const MOST_VALLEYS = 16;
  const ROUNDING = 2e-14; // Relative to the size of the risk.
  const TIE = 1000; // Valleys tie if they differ by less than this many roundings.

  const spaced = (low, high, steps) =>
    Array.from({ length: steps + 1 }, (_, i) => low + ((high - low) * i) / steps);

  const byValue = (p, q) => (p.value < q.value ? -1 : Number(p.value > q.value));

  const lowest = (points, height = (point) => point.value) =>
    points.reduce((best, point) => (height(point) < height(best) ? point : best));
  const falls = (directions, value, bottomless) => ({
    kind: "falls",
    directions,
    value,
    bottomless,
  });
  const pole = (at) => ({ kind: "pole", at, value: -Infinity });

  // The number with the fewest digits between two others.
  function roundest(low, high) {
    if (low <= 0 && high >= 0) return 0;
    const middle = (low + high) / 2;
    for (let digits = 1; digits < 17; digits++) {
      const rounded = Number(middle.toPrecision(digits));
      if (rounded >= low && rounded <= high) return rounded;
    }
    return middle;
  }

  // Golden-section search, from a point `best` that is no higher than the two ends.
  function descend(sample, low, best, high, steps) {
    for (let step = 0; step < steps; step++) {
      const x = best.x + 0.381966 * ((high - best.x > best.x - low ? high : low) - best.x);
      if (x === best.x) break;
      const trial = sample(x);
      const [better, worse] = trial.value < best.value ? [trial, best] : [best, trial];
      if (worse.x < better.x) low = worse.x;
      else high = worse.x;
      best = better;
    }
    return best;
  }

  // The last place on the way from `inside` to `outside` where `holds` is true.
  function boundary(holds, inside, outside, steps = 55) {
    for (let step = 0; step < steps; step++) {
      const middle = (inside + outside) / 2;
      if (holds(middle)) inside = middle;
      else outside = middle;
    }
    return inside;
  }

  // Far out, a formula may overflow, so the samples end with the last finite one.
  function farSamples(sample, start, width, direction) {
    const steps = Math.ceil(Math.log(FAR / Math.min(1, width)) / Math.log(1.5));
    const far = spaced(1, steps, steps - 1).map((k) =>
      sample(start + direction * width * (1.5 ** k - 1.4)),
    );
    return far.slice(0, far.findLastIndex(({ value }) => value < Infinity) + 1);
  }

  function lowestValleys(points) {
    const isValley = (i) => {
      const [left, here, right] = [i - 1, i, i + 1].map((j) => points[j].value);
      return here <= Math.min(left, right) && here < Math.max(left, right);
    };
    return [...points.keys()]
      .filter((i) => i > 0 && i < points.length - 1 && isValley(i))
      .sort((i, j) => points[i].value - points[j].value)
      .slice(0, MOST_VALLEYS);
  }

  // Whether a sequence falls as fast at its end as before, and so seems to have no limit.
  const keepsFalling = ([first, second, third]) =>
    first - second > 1e-8 * Math.abs(first) && second - third >= 0.9 * (first - second);

  // Whether the risk falls without bound on the way to `best`, from either side.
  function isPole(risk, best, width) {
    return [-1, 1].some((side) => {
      const values = [1e-5, 1e-8, 1e-11].map((step) => risk(best.x + side * step * width));
      return keepsFalling(values) && values[2] - best.value > (values[0] - values[1]) / 10;
    });
  }

  // Where the risk leaves its least value. Rounding hides that place, so we find where the risk
  // has risen by three small amounts, and extrapolate to a rise of zero. If the three places do
  // not close in on a point, the risk only approaches its least value, as exp(-v) approaches 0.
  function edge({ points, risk, rounding }, start, direction) {
    const places = [1, 1e2, 1e4].map((rise) => {
      const isLow = (value, x) => value <= points[start].value + rise * rounding(x);
      let i = start;
      while (points[i + direction] && isLow(points[i + direction].value, points[i + direction].x)) {
        i += direction;
      }
      if (!points[i + direction]) return direction * Infinity;
      return boundary((x) => isLow(risk(x), x), points[i].x, points[i + direction].x);
    });
    const [seen] = places;
    if (!Number.isFinite(places[2])) return { seen, at: seen, blur: 0, sharp: true };
    const [blur, next] = [1, 2].map((k) => Math.abs(places[k] - places[k - 1]));
    if (blur <= 1e-13 * (1 + Math.abs(seen))) return { seen, at: seen, blur, sharp: true };
    const sharp = next > 1.5 * blur;
    return { seen, at: sharp ? seen - (direction * blur) / (next / blur - 1) : seen, blur, sharp };
  }

  // Describe the minimizers around points[start], which is one of them.
  function minimizerAt(search, start) {
    const { points, risk, rounding, hints, width } = search;

    const { x, value } = points[start];
    const isLeast = (x) => risk(x) <= value + TIE * rounding(x);
    const tidy = (x, blur) => {
      const near = (hint) => Math.abs(hint - x) <= blur;
      return Number.isFinite(x) ? (hints.find(near) ?? roundest(x - blur, x + blur)) : x;
    };

    const isLeastBeside = (side) => isLeast(x + side * 1e-4 * width);
    const isInside = points[start - 1] && points[start + 1];
    if (search.quick && isInside && ![-1, 1].some(isLeastBeside)) {
      const at = tidy(x, 1e-9 * width);
      if (isLeast(at)) return { low: at, high: at, at };
    }

    const [left, right] = [-1, 1].map((direction) => edge(search, start, direction));
    const ends = [left.seen, right.seen].filter((end) => !Number.isFinite(end));
    const beyond = ends.length === 1 ? Math.sign(ends[0]) : 0;
    const inner = beyond > 0 ? left : right;
    const wentFar = beyond && (inner.seen - points.at(beyond > 0 ? -4 : 3).x) * beyond > 0;
    if (beyond && (!inner.sharp || wentFar)) return { falls: beyond };

    const seen = right.seen - left.seen;
    const middle = (left.seen + right.seen) / 2;
    const slack = 1e-14 * (width + Math.abs(x));
    if (!(left.sharp && right.sharp) && seen > 1e-5 * width) {
      const at = tidy(middle, 1e-4 * seen);
      return { low: at, high: at, at, nearlyFlat: [left.seen, right.seen] };
    }
    if (
      ends.length ||
      right.at - left.at > Math.max(seen / 2, left.blur + right.blur, 99 * slack)
    ) {
      const [low, high] = [left, right].map(({ at, blur }) => tidy(at, blur / 99 + slack));
      const finite = [low, high].filter(Number.isFinite);
      const open = finite.filter((end) => !isLeast(end));
      const at = finite.reduce((sum, end) => sum + end / finite.length, 0);
      return { low, high, at, open };
    }
    // At a jump, the risk may approach its least value and never take it.
    const center = Math.max(left.seen, Math.min(right.seen, (left.at + right.at) / 2));
    const at = tidy(center, Math.min(seen, 1e-7 * width) + slack);
    const beside = Math.min(...[-1, 1].map((side) => risk(at + side * 1e-9 * width))) - value;
    return { low: at, high: at, at, approached: !isLeast(at) && risk(at) - value > 100 * beside };
  }

  // `hints` are places to try, such as the data. With `walls`, the search stays within its range.
  // A `quick` search has a coarser grid, and overlooks a flat stretch too short to be seen.
  function minimize(formula, { low, high, hints = [], walls = false, quick = false }) {
    const width = high - low;
    const risk = (x) => {
      const value = walls && (x < low || x > high) ? Infinity : formula(x);
      return Number.isNaN(value) ? Infinity : value;
    };
    const sample = (x) => ({ x, value: risk(x) });
    const byPlace = (a, b) => a.x - b.x;

    const grid = spaced(low, high, quick ? STEPS / 4 : STEPS).filter((x) =>
      hints.every((hint) => Math.abs(hint - x) > 1e-9 * width),
    );
    const near = [...new Set([...grid, ...hints])].map(sample);
    const far = walls
      ? [sample(low - width), sample(high + width)]
      : [...farSamples(sample, low, width, -1), ...farSamples(sample, high, width, 1)];
    const coarse = [...near, ...far].sort(byPlace);
    const bottoms = lowestValleys(coarse).map((i, rank) =>
      descend(sample, coarse[i - 1].x, coarse[i], coarse[i + 1].x, quick && rank ? 15 : 75),
    );
    const points = [...new Set([...coarse, ...bottoms])].sort(byPlace);

    const least = lowest(points);
    if (least.value === Infinity) return { kind: "nowhere" };

    const end = (direction, back = 0) => coarse.at(direction > 0 ? -1 - back : back);
    if (least.value === -Infinity) {
      const directions = [-1, 1].filter((direction) => end(direction).value === -Infinity);
      if (directions.length) return falls(directions, -Infinity, true);
      return pole(least.x);
    }

    // Rounding errors grow with the risk's size, and with the distance from the data.
    const rises = near.map(({ value }) => value - least.value).filter((rise) => rise > 0);
    const size =
      Math.abs(least.value) + Math.min(1, rises.sort((a, b) => a - b)[rises.length >> 2] ?? 1);
    const rounding = (x) =>
      ROUNDING * size * (1 + Math.max(0, low - x, x - high) / Math.max(1, width));
    const cautious = ({ x, value }) => value + rounding(x);
    const best = lowest(points, cautious);

    if (isPole(risk, best, width)) {
      return pole(roundest(best.x - 1e-9 * width, best.x + 1e-9 * width));
    }
    const downhill = [-1, 1].filter((direction) => {
      const side = coarse.filter(({ x }) => (x - (low + high) / 2) * direction > 0);
      const last = [6, 3, 0].map((back) => end(direction, back).value);
      return !walls && side.every(({ value }) => value >= last[2]) && keepsFalling(last);
    });
    if (downhill.length) return falls(downhill, -Infinity, true);

    const runs = [];
    const ties = (point) => point && point.value <= best.value + TIE * rounding(point.x);
    points.forEach((point, i) => {
      if (ties(point) && !ties(points[i - 1])) runs.push([]);
      if (ties(point)) runs.at(-1).push(point);
    });
    const search = { points, risk, rounding, hints, width, quick };
    const all = runs.map((run) => minimizerAt(search, points.indexOf(lowest(run, cautious))));
    const offCenter = ({ at }) => Math.floor(Math.abs(at - (low + high) / 2) / width);
    const minimizers = all
      .filter(({ falls }) => !falls)
      .sort((a, b) => offCenter(a) - offCenter(b));
    if (!minimizers.length)
      return falls(
        all.map((run) => run.falls),
        best.value,
        false,
      );

    // Valleys that are not the lowest. A flat stretch, or a dent made by rounding, is none.
    const isDip = ({ x, value }) =>
      [-1, 1].every(
        (side) =>
          risk(x + side * 1e-4 * width) > value + TIE * rounding(x) + 1e-11 * Math.abs(value),
      );
    const valleys = bottoms.filter((bottom) => !ties(bottom) && isDip(bottom));
    return {
      kind: "found",
      value: best.value,
      tolerance: TIE * rounding(best.x),
      minimizers,
      valleys,
    };
  }

  // Nelder and Mead's search for a valley of a function of two numbers, from a triangle of this size.
  function simplexSearch(risk, [a, b], size, turn = 0, steps = 250) {
    const sample = (a, b) => ({ at: [a, b], value: risk(a, b) });
    const [cos, sin] = [size * Math.cos(turn), size * Math.sin(turn)];
    const corners = [sample(a, b), sample(a + cos, b + sin), sample(a - sin, b + cos)];
    const between = ({ at: from }, { at: to }, share) =>
      sample(from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]));

    for (let step = 0; step < steps; step++) {
      const [best, second, worst] = corners.sort(byValue);
      const apart = Math.hypot(best.at[0] - worst.at[0], best.at[1] - worst.at[1]);
      if (!(apart > 1e-12 && apart < 1e9)) break;
      const middle = { at: best.at.map((value, i) => (value + second.at[i]) / 2) };
      const mirrored = between(worst, middle, 2);
      if (mirrored.value < best.value) {
        const further = between(worst, middle, 3);
        corners[2] = further.value < mirrored.value ? further : mirrored;
      } else if (mirrored.value < second.value) corners[2] = mirrored;
      else {
        const closer = between(worst, middle, mirrored.value < worst.value ? 1.5 : 0.5);
        if (closer.value < Math.min(worst.value, mirrored.value)) corners[2] = closer;
        else corners.splice(1, 2, between(best, second, 0.5), between(best, worst, 0.5));
      }
    }
    return corners.sort(byValue)[0];
  }

  return { minimize, simplexSearch, byValue, boundary, spaced, roundest };
})();
