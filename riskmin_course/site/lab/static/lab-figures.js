// The lab's figures. Each takes the state and the `fits`, one { loss, look, result } a loss.
//
// A main figure returns { svg, frame, places }, with each point's place in pixels. A loss's
// panels are { title, draw(width), note }.
globalThis.riskminFigures = (() => {
  const { plot, sampled, padded, rangeOfCurve, inLook, tag, text, LETTER } = riskminPlot;
  const { number, terms } = riskminWords;
  const { riskOf, mean, pseudoResiduals } = riskminRegression;
  const { conditionalRisk } = riskminClassification;
  const PANEL = 160; // Pixels high.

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

  // The panels.

  function curvePanel(title, look, f, x, xLabel, { note = "", filled = false, points = [] } = {}) {
    const draw = (width) => {
      const curve = sampled(f, x, [0], 120);
      const y = filled
        ? [0, padded([0, ...valuesOf(curve)], 0.08)[1]]
        : rangeOfCurve(valuesOf(curve), valuesOf(points));
      const frame = plot({ width, height: PANEL, x, y, xLabel });
      const marks = points.map(([a, b]) => frame.dot(a, b, 3.75, "lab-point"));
      return frame.svg([inLook(look, filled ? frame.area(curve) : "", frame.curve(curve)), marks]);
    };
    return { title, draw, note };
  }

  function pseudoResidualPanel({ loss, look }, y, predictions, marked) {
    const residuals = y.map((target, i) => target - shown(loss, predictions[i]));
    const values = pseudoResiduals(loss, y, predictions);
    const largest = Math.max(1e-3, ...values.filter(Number.isFinite).map(Math.abs));
    const written = (value) => number(Math.abs(value) < 1e-5 * largest ? 0 : value);
    const draw = (width) => {
      const x = padded([0, ...residuals], 0.08);
      const range = padded(
        [0, ...values.map((value) => (Math.abs(value) < 1e-5 * largest ? 0 : value))],
        0.15,
      );
      const frame = plot({
        width,
        height: PANEL,
        x,
        y: range,
        xLabel: "Residual",
      });
      const stems = values.map(
        (value, i) =>
          frame.segment(residuals[i], 0, residuals[i], value, "lab-stem") +
          frame.dot(residuals[i], value, 3.5, "lab-best"),
      );
      return frame.svg([
        frame.segment(x[0], 0, x[1], 0, "lab-axis"),
        inLook(look, stems),
        frame.dot(residuals[marked], values[marked], 7, "lab-marked"),
      ]);
    };
    const sum = values.reduce((a, b) => a + b);
    const note = `A positive one asks for a higher prediction. The marked point's is ${written(values[marked])}, and their sum is ${written(sum)}.`;
    return { title: "Each point's pseudo-residual", draw, note };
  }

  function turningPanel({ loss, look, result }, x, y) {
    const [{ intercept, slope }] = result.lines;
    const center = mean(x);
    const risk = riskOf(
      loss,
      y,
      x.map((at) => at - center),
    );
    const spread = (numbers) => padded(numbers, 0).reduce((low, high) => high - low);
    const reach = (loss.logLink ? 2 : 1.5 * spread(y)) / spread(x);
    const note = "The line turns about its point at the mean of x.";
    const turned = (b) => risk(intercept + slope * center, b);
    return curvePanel(
      "The risk of other slopes",
      look,
      turned,
      [slope - reach, slope + reach],
      "Slope",
      { note, points: [[slope, result.value]] },
    );
  }

  function regressionPanels({ view, x, y }, fit, marked) {
    const { loss, look, result, density } = fit;
    const [best] = result.lines ?? minimizersOf(fit);
    const predictions =
      best && y.map((_, i) => (view === "line" ? best.intercept + best.slope * x[i] : best.at));
    const residuals = y.map((target, i) => target - (predictions?.[i] ?? mean(y)));
    const largest = Math.max(...residuals.map(Math.abs)) || 3;
    // If the residuals are small, the density's range shows more of the loss's shape.
    const reach = Math.max(1.15 * largest, Math.min(3 * largest, density.range?.[1] ?? 0));
    const points = predictions ? residuals.map((r) => [r, loss.value(r, 0)]) : [];
    const lossPanel = loss.ofResidual
      ? curvePanel(
          "The loss",
          look,
          (r) => loss.value(r, 0),
          [-reach, reach],
          "Residual r = y − f",
          { points },
        )
      : curvePanel(
          "The marked point's loss",
          look,
          (f) => loss.value(y[marked], unshown(loss, f)),
          padded(y, 0.16),
          "Prediction",
        );

    const { headline, detail } = riskminWords.density(loss, density);
    const densityPanel = density.pdf
      ? curvePanel(headline, look, density.pdf, padded(density.range, 0.05), "Residual r", {
          note: detail,
          filled: true,
        })
      : { title: headline, draw: () => "", note: detail };
    return [
      lossPanel,
      best && pseudoResidualPanel(fit, y, predictions, marked),
      best && view === "line" && turningPanel(fit, x, y),
      { ...densityPanel, ignoresPoints: true },
    ].filter(Boolean);
  }

  function classPanels({ view, eta }, fit, styles) {
    const { loss, look, verdict } = fit;
    const x = predictionRange([fit]);
    const isMargin = view === "margin";
    function drawLoss(width) {
      const values = [0, 1].flatMap((eta) => valuesOf(sampled(conditionalRisk(loss, eta), x)));
      const range = rangeOfCurve(values, loss.ofMargin ? [0, 1] : []);
      const frame = plot({
        width,
        height: PANEL,
        x,
        y: range,
        xLabel: loss.ofMargin ? "The margin v = y f" : predictionLabel(view),
      });
      const curve = (y) => frame.curve(sampled((f) => loss.value(y, f), x, [-1e-9, 1e-9]));
      if (!loss.ofMargin)
        return frame.svg([
          inLook(styles.positive, curve(1)),
          inLook(styles.negative, curve(isMargin ? -1 : 0)),
        ]);
      return frame.svg([
        frame.curve(
          [
            [x[0], 1],
            [0, 1],
            [0, 0],
            [x[1], 0],
          ],
          "lab-guide",
        ),
        inLook(look, curve(1)),
      ]);
    }
    function drawSweep(width) {
      const frame = plot({
        width,
        height: PANEL,
        x: [-0.03, 1.03],
        y: padded(x, 0.04),
        xLabel: "The true probability η",
      });
      const sets = ({ eta, minimizers = [] }, r, className) =>
        minimizers
          .map(({ low, high }) =>
            low < high
              ? frame.segment(eta, low, eta, high, "lab-stem")
              : frame.dot(eta, low, r, className),
          )
          .join("");
      const guide = isMargin
        ? frame.segment(0, 0, 1, 0, "lab-guide")
        : frame.segment(0, 0, 1, 1, "lab-guide");
      const now = frame.segment(eta, -Infinity, eta, Infinity, "lab-guide");
      return frame.svg([
        guide,
        now,
        inLook(
          look,
          verdict.sweep.map((least) => sets(least, 2, "lab-fill")),
          sets(fit.result, 5, "lab-best"),
        ),
      ]);
    }
    const aim = isMargin
      ? "Under a calibrated loss, it changes sign at η = 1/2."
      : "A proper rule touches the diagonal at every η.";
    return [
      {
        title: "The loss",
        draw: drawLoss,
        note: loss.ofMargin
          ? "The thin step is the 0-1 loss."
          : `The solid curve is for the label 1, and the dashed one for the label ${isMargin ? "−1" : 0}.`,
      },
      {
        title: `The best ${terms(loss).noun} for each η`,
        draw: drawSweep,
        note: `${aim} A bar stands for several minimizers, and a gap for none.`,
      },
    ];
  }

  return {
    MAIN: { constant, line, margin: classes, probability: classes },
    regressionPanels,
    classPanels,
  };
})();
