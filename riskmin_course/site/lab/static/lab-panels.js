// The small figures under the verdicts. Each is { title, draw(width), note }.
// Needs lab-figures.js.
globalThis.riskminPanels = (() => {
  const { plot, sampled, padded, rangeOfCurve, inLook } = riskminPlot;
  const { shown, unshown, valuesOf, minimizersOf, predictionRange, predictionLabel } =
    riskminFigures;
  const { number, terms } = riskminWords;
  const { riskOf, mean, pseudoResiduals } = riskminRegression;
  const { conditionalRisk } = riskminClassification;
  const PANEL = 160; // Pixels high.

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

  return { regressionPanels, classPanels };
})();
