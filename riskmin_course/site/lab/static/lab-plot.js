// Axes, curves and marks, written as SVG text. lab.css gives them their look.
globalThis.riskminPlot = (() => {
  const { number } = riskminWords;
  const { spaced } = riskminSearch;
  const LETTER = 6.8; // The width of a digit on an axis, in pixels.

  const escaped = (text) => String(text).replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const written = (value) => (typeof value === "number" ? value.toFixed(1) : escaped(value));

  function tag(name, attributes, inside = "") {
    const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${written(value)}"`);
    return `<${name}${pairs.join("")}>${inside}</${name}>`;
  }

  const text = (words, x, y, className, more) =>
    tag("text", { x, y, class: className, ...more }, escaped(words));
  const lookOf = ({ color, dashes }) =>
    `--color:${color};--dashes:${dashes.map((dash) => dash * 3).join(" ") || "none"}`;
  const inLook = (look, ...marks) =>
    tag("g", { class: "lab-ink", style: lookOf(look) }, marks.flat().join(""));

  // 1, 2 or 5 times a power of ten, and at least `least`.
  function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
  }

  function ticks([low, high], most) {
    const step = roundStep((high - low) / most);
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, i) => (first + i) * step,
    ).map((at) => ({ at, label: number(at, step * 10) }));
  }

  function padded(numbers, share) {
    const finite = numbers.filter((value) => Math.abs(value) < 1e300);
    const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
    const isPoint = high - low <= 1e-11 * Math.abs(low) + 1e-200;
    const pad = isPoint ? Math.max(1, Math.abs(low) / 10) : share * (high - low);
    return [low - pad, high + pad];
  }

  // A range for a curve's values, which leaves out what shoots off toward infinity.
  function rangeOfCurve(values, include = []) {
    const order = values.filter(Number.isFinite).sort((a, b) => a - b);
    const [low, high] = [0.15, 0.7].map((share) => order[Math.floor(share * order.length)]);
    const reach = 3 * (high - low) || Infinity;
    return padded(
      [Math.max(order[0], low - reach), Math.min(order.at(-1), high + reach), ...include],
      0.08,
    );
  }

  // A plot of this size in pixels. `y2` is the range of a second axis, on the right, and `floor`
  // is room between the plot and its horizontal axis.
  function plot({ width, height, x, y, y2, xLabel, yLabel, y2Label, floor = 0, margins }) {
    const [top, base] = [yLabel ? 26 : 8, height - 38];
    const bottom = base - floor;
    const [yTicks, y2Ticks] = [y, y2].map((range) =>
      range ? ticks(range, Math.max(5, (bottom - top) / 40)) : [],
    );
    const room = (marks) => 10 + LETTER * Math.max(0, ...marks.map(({ label }) => label.length));
    const [left, right] = margins ?? [Math.max(30, room(yTicks)), width - room(y2Ticks)];
    const toX = (value) => left + ((value - x[0]) / (x[1] - x[0])) * (right - left);
    const within = (pixel) => Math.max(-1e5, Math.min(1e5, pixel));

    // The marks that are drawn against one vertical axis.
    function against([low, high]) {
      const toY = (value) => within(bottom - ((value - low) / (high - low)) * (bottom - top));
      const place = (a, b) => `${within(toX(a)).toFixed(1)} ${toY(b).toFixed(1)}`;
      const isNumber = (...values) => !values.some(Number.isNaN);
      function stretches(points) {
        const runs = [[]];
        for (const [a, b] of points) {
          if (Number.isFinite(b)) runs.at(-1).push([a, b]);
          else if (runs.at(-1).length) runs.push([]);
        }
        return runs.filter((run) => run.length);
      }
      const path = (run) => `M${run.map(([a, b]) => place(a, b)).join("L")}`;
      return {
        toY,
        curve: (points, className = "lab-curve") =>
          tag("path", { class: className, d: stretches(points).map(path).join("") }),
        area(points) {
          const closed = (run) => `${path(run)}V${bottom}H${toX(run[0][0]).toFixed(1)}Z`;
          return tag("path", { class: "lab-area", d: stretches(points).map(closed).join("") });
        },
        segment: (a, b, c, d, className) =>
          isNumber(a, b, c, d)
            ? tag("path", { class: className, d: `M${place(a, b)}L${place(c, d)}` })
            : "",
        dot: (a, b, r, className) =>
          isNumber(a, b)
            ? tag("circle", { cx: within(toX(a)), cy: toY(b), r, class: className })
            : "",
      };
    }
    const [first, second] = [against(y), against(y2 ?? y)];

    function axes() {
      const widest = Math.max(...ticks(x, 6).map(({ label }) => label.length));
      const xTicks = ticks(x, Math.max(2.5, (right - left) / (34 + LETTER * widest)));
      const rule = (d, className) => tag("path", { d, class: className });
      return [
        yTicks.map(({ at }) => rule(`M${left} ${written(first.toY(at))}H${right}`, "lab-grid")),
        yTicks.map(({ at, label }) => text(label, left - 6, first.toY(at) + 4, "lab-end")),
        y2Ticks.map(({ at, label }) => text(label, right + 6, second.toY(at) + 4, "")),
        rule(
          `M${left} ${base}H${right}${xTicks.map(({ at }) => `M${written(toX(at))} ${base}v4`).join("")}`,
          "lab-axis",
        ),
        xTicks.map(({ at, label }) => text(label, toX(at), base + 17, "lab-middle")),
        text(xLabel, (left + right) / 2, base + 34, "lab-middle lab-label"),
        yLabel ? text(yLabel, 2, 13, "lab-label") : "",
        y2Label ? text(y2Label, width - 2, 13, "lab-end lab-label") : "",
      ]
        .flat()
        .join("");
    }

    // `marks` are cut off at the plot's edge. What lies `over` them is not.
    function svg(marks, over = []) {
      const [w, h] = [right - left, bottom - top];
      const box = { x: left, y: top, width: w, height: h, viewBox: `${left} ${top} ${w} ${h}` };
      const inside = axes() + tag("svg", box, marks.flat(2).join("")) + over.flat(2).join("");
      return tag(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, width, height, "aria-hidden": "true" },
        inside,
      );
    }

    return {
      ...first,
      second,
      svg,
      toX,
      left,
      right,
      top,
      bottom,
      base,
      fromX: (pixel) => x[0] + ((pixel - left) / (right - left)) * (x[1] - x[0]),
      fromY: (pixel) => y[0] + ((bottom - pixel) / (bottom - top)) * (y[1] - y[0]),
    };
  }

  // The points of a curve, with some at given places, so that a kink is drawn sharp.
  function sampled(f, [low, high], places = [], steps = 140) {
    const inside = places.filter((x) => x > low && x < high);
    return [...spaced(low, high, steps), ...inside].sort((a, b) => a - b).map((x) => [x, f(x)]);
  }

  const swatch = (look) =>
    tag(
      "svg",
      { viewBox: "0 0 34 10", width: 34, height: 10, "aria-hidden": "true" },
      inLook(look, tag("path", { d: "M0 5H34", class: "lab-curve" })),
    );

  return { plot, sampled, padded, rangeOfCurve, roundStep, swatch, inLook, tag, text, LETTER };
})();
