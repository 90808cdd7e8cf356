// The lab's main figure. Each view takes the state and the `fits`, one { loss, look, result } a
// loss. It returns { svg }, and if there are points, their `frame` and their `places` in pixels.
globalThis.riskminFigures = (() => {
  const { plot, sampled, padded, rangeOfCurve, inLook, tag, text, LETTER } = riskminPlot;
  const { terms } = riskminWords;
  const { riskOf } = riskminRegression;
  const { conditionalRisk } = riskminClassification;

  const shown = (loss, f) => (loss.logLink ? Math.exp(f) : f);
  const unshown = (loss, prediction) => (loss.logLink ? Math.log(prediction) : prediction);
  const valuesOf = (curve) => curve.map(([, value]) => value);
  const minimizersOf = ({ result }) =>
    (result.minimizers ?? []).filter(({ approached }) => !approached);
  const bestsOf = (fit) => minimizersOf(fit).map(({ at }) => shown(fit.loss, at));
  const heightFor = (width) => Math.round(Math.max(300, Math.min(350, width * 0.52)));

  // Two risks share an axis unless one of them would then look flat.
  function riskAxes(fits, ranges, label) {
    const both = padded(ranges.flat(), 0);
    if (ranges.every(([low, high]) => high - low > (both[1] - both[0]) / 3))
      return { y: both, yLabel: label };
    return {
      y: ranges[0],
      y2: ranges[1],
      yLabel: `Risk: ${fits[0].loss.title}`,
      y2Label: `Risk: ${fits[1].loss.title}`,
    };
  }

  // A label in a box at the top of the plot, in the given row.
  function flag(frame, words, pixel, row) {
    const width = words.length * LETTER * 1.13 + 14;
    const x = Math.max(frame.left, Math.min(frame.right - width, pixel - width / 2));
    const y = frame.top + 25 * row;
    return (
      tag("rect", { x, y, width, height: 21, rx: 10, class: "lab-flag" }) +
      text(words, x + width / 2, y + 15, "lab-middle lab-strong")
    );
  }

  // Risk curves, with their minimizers marked down to the axis. Returns marks for frame.svg.
  function risks(frame, fits, curves, spread) {
    const layers = fits.map((fit, i) => {
      const { loss, look, result } = fit;
      const axis = i ? frame.second : frame;
      const clamped = (f) => Math.max(frame.left, Math.min(frame.right, frame.toX(shown(loss, f))));
      const isSeen = (f) => Math.abs(clamped(f) - frame.toX(shown(loss, f))) < 0.5;
      const level = Math.max(frame.top, Math.min(frame.bottom, axis.toY(result.value)));
      const sets = minimizersOf(fit).filter(
        ({ low, high }) => isSeen(low) || clamped(low) < clamped(high),
      );
      const marks = sets.map(({ low, high, open = [] }) => {
        const [from, to] = [clamped(low), clamped(high)];
        const ends = [...new Set([low, high])].filter((end) => Number.isFinite(end) && isSeen(end));
        return [
          tag("rect", {
            x: from,
            y: level,
            width: to - from,
            height: frame.base - level,
            class: "lab-band",
          }),
          tag("path", { d: `M${from} ${level}H${to}`, class: "lab-flat" }),
          ends.map((end) =>
            tag("path", {
              d: `M${clamped(end)} ${frame.top + 25 * i + 10}V${frame.base}`,
              class: "lab-drop",
            }),
          ),
          ends.map((end) =>
            tag("circle", {
              cx: clamped(end),
              cy: level,
              r: 6,
              class: open.includes(end) ? "lab-open" : "lab-best",
            }),
          ),
        ]
          .flat()
          .join("");
      });
      let label = "";
      if (sets.length) {
        const { low, high } = sets[0];
        const isOne = result.minimizers.length === 1 && low === high && !sets[0].nearlyFlat;
        const words = isOne ? terms(loss, spread).show(low) : "several";
        label = flag(frame, `${loss.title}: ${words}`, (clamped(low) + clamped(high)) / 2, i);
      } else if (result.kind === "falls") {
        const isRight = result.directions[0] > 0;
        label = flag(
          frame,
          isRight ? `${loss.title} keeps falling →` : `← ${loss.title} keeps falling`,
          isRight ? frame.right : frame.left,
          i,
        );
      }
      const valleys = (result.valleys ?? []).map(({ x, value }) =>
        axis.dot(shown(loss, x), value, 3.5, "lab-open"),
      );
      return [
        inLook(look, fits.length > 1 ? "" : axis.area(curves[i]), axis.curve(curves[i]), valleys),
        inLook(look, marks),
        inLook(look, label),
      ];
    });
    return [0, 1, 2].map((layer) => layers.map((marks) => marks[layer]));
  }

  function dots(places, marked) {
    const r = places.length > 100 ? 3 : places.length > 30 ? 5 : 6.5;
    const [cx, cy] = places[marked];
    return [
      places.map(([cx, cy]) => tag("circle", { cx, cy, r, class: "lab-point" })),
      tag("circle", { cx, cy, r: r + 4.5, class: "lab-marked" }),
    ];
  }

  // Keep the axis as it is while it still suits the numbers, so that the eye can follow a change.
  function steadyRange(before, numbers) {
    const [low, high] = padded(numbers, 0.04);
    const suits =
      before && low >= before[0] && high <= before[1] && high - low > (before[1] - before[0]) / 2;
    return suits ? before : padded(numbers, 0.16);
  }

  // `held` is the figure drawn before. During a drag, its axes stay.
  function constant({ y }, fits, { width, marked, held, dragging }) {
    const [low, high] = padded(y, 20);
    const bests = fits
      .flatMap((fit) => bestsOf(fit).slice(0, 2))
      .filter((best) => best > low && best < high);
    const x = dragging ? held.x : steadyRange(held?.x, [...y, ...bests]);
    const curves = fits.map((fit) => {
      const risk = riskOf(fit.loss, y);
      return sampled(
        (f) => risk(unshown(fit.loss, f)),
        x,
        [...y.slice(0, 60), ...bestsOf(fit)],
        dragging ? 80 : 240,
      );
    });
    const ranges = fits.map(({ result }, i) =>
      rangeOfCurve(valuesOf(curves[i]), result.kind === "found" ? [result.value] : []),
    );
    const frame = plot({
      width,
      height: heightFor(width),
      x,
      floor: 58,
      margins: dragging ? held.margins : undefined,
      xLabel: "The targets y, and the constant",
      ...riskAxes(fits, ranges, "Empirical risk"),
    });

    // Points that would overlap go to the row that has been free for longest.
    const rows = [0, -13, 13].map((offset) => ({ offset, last: -Infinity }));
    const places = [];
    for (const i of [...y.keys()].sort((i, j) => y[i] - y[j])) {
      const pixel = frame.toX(y[i]);
      const row =
        rows.find(({ last }) => pixel - last > 12) ??
        rows.reduce((a, b) => (b.last < a.last ? b : a));
      row.last = pixel;
      places[i] = [pixel, frame.base - 26 + row.offset];
    }
    const track = tag("rect", {
      x: frame.left,
      y: frame.base - 50,
      width: frame.right - frame.left,
      height: 48,
      rx: 8,
      class: "lab-track",
    });
    const [lines, marks, labels] = risks(frame, fits, curves, x[1] - x[0]);
    const svg = frame.svg(lines, [track, marks, labels, dots(places, marked)]);
    return { svg, frame, places, x, margins: [frame.left, frame.right] };
  }

  function line({ x: xs, y: ys }, fits, { width, marked, held, dragging }) {
    const [x, y] = dragging
      ? [held.x, held.y]
      : [steadyRange(held?.x, xs), steadyRange(held?.y, ys)];
    const frame = plot({
      width,
      height: heightFor(width),
      x,
      y,
      xLabel: "The feature x",
      yLabel: "The target y",
    });
    const lines = fits.map(({ loss, look, result }, i) => {
      const [best, ...ties] = (result.lines ?? []).map(
        ({ intercept, slope }) =>
          (at) =>
            shown(loss, intercept + slope * at),
      );
      if (!best) return "";
      const aside = fits.length > 1 ? ((i ? 1.5 : -1.5) * (x[1] - x[0])) / width : 0;
      return inLook(
        look,
        xs.map((at, k) => frame.segment(at + aside, ys[k], at + aside, best(at), "lab-residual")),
        ties.map((tie) => frame.curve(sampled(tie, x, [], 60), "lab-tie")),
        frame.curve(sampled(best, x, [], 60)),
      );
    });
    const places = xs.map((at, i) => [frame.toX(at), frame.toY(ys[i])]);
    return { svg: frame.svg(lines, dots(places, marked)), frame, places, x, y };
  }

  // The range of predictions to draw. For scores it holds the minimizers at ordinary values of η.
  function predictionRange(fits) {
    if (fits[0]?.loss.family !== "margin") return [0, 1];
    const ordinary = fits.flatMap(({ verdict }) =>
      verdict.sweep.filter(({ eta }) => Math.abs(eta - 0.5) < 0.45),
    );
    const sizes = ordinary.map(({ minimizers }) => Math.abs(minimizers?.[0].at ?? 0));
    const reach = Math.max(3, 1.4 * Math.max(...sizes));
    return [-reach, reach];
  }

  // One range serves every η, so that the curve moves and the axis does not.
  function lossRange({ loss }, x) {
    const middle = [0.25, 0.75].map((share) => x[0] + share * (x[1] - x[0]));
    const values = (etas, range) =>
      etas.flatMap((eta) => valuesOf(sampled(conditionalRisk(loss, eta), range, [], 24)));
    const [low] = rangeOfCurve(values([0, 1], x));
    const [, high] = rangeOfCurve(values([0.3, 0.7], middle));
    return padded(
      [
        Math.max(
          low,
          -Math.abs(3 * high) - 9,
          Math.min(...values([0, 1], x).filter(Number.isFinite)),
        ),
        high + (high - low) / 4,
      ],
      0.05,
    );
  }

  const predictionLabel = (family) =>
    family === "margin" ? "The score f" : "The reported probability π";

  function classes({ view, eta }, fits, { width }) {
    const x = fits.length ? predictionRange(fits) : [0, 1];
    const curves = fits.map((fit) =>
      sampled(
        conditionalRisk(fit.loss, eta),
        x,
        [-1, -1e-9, 1e-9, 1, 1e-4, 1 - 1e-4, ...bestsOf(fit)],
        200,
      ),
    );
    const axes = riskAxes(
      fits,
      fits.map((fit) => lossRange(fit, x)),
      "Conditional risk",
    );
    const frame = plot({
      width,
      height: heightFor(width),
      x,
      xLabel: predictionLabel(view),
      ...axes,
    });
    const [lines, marks, labels] = risks(frame, fits, curves);
    const at = frame.toX(view === "margin" ? 0 : eta);
    const guide = tag("path", { d: `M${at} ${frame.top}V${frame.base}`, class: "lab-guide" });
    const name =
      view === "margin" ? "" : text("η", at + (eta > 0.9 ? -12 : 5), frame.base - 6, "lab-strong");
    return { svg: frame.svg([guide, lines], [marks, labels, name]) };
  }

  const MAIN = { constant, line, margin: classes, probability: classes };
  return { MAIN, shown, unshown, valuesOf, minimizersOf, predictionRange, predictionLabel };
})();
