// Challenges that check themselves. Needs the lab's other logic.
//
// check(name, loss) returns { solved, message }, with the `y` or `eta` of a case that fails.
globalThis.riskminChallenges = (() => {
  const { number, minimum, property } = riskminWords;
  const { mean } = riskminRegression;

  // The loss must have the `wanted` number as its only best constant, on each sample.
  function onSamples(samples, name, wanted) {
    return (loss) => {
      for (const y of samples) {
        const result = riskminRegression.bestConstant(loss, y);
        const isWanted = (f) => Math.abs((loss.logLink ? Math.exp(f) : f) / wanted(y) - 1) < 1e-5;
        if (!result.minimizers?.every(({ low, high }) => isWanted(low) && isWanted(high))) {
          const message = `For the points ${y.map((target) => number(target)).join(", ")}, ${name} is ${number(wanted(y))}. With your loss, the lab says “${minimum(loss, result).headline}”.`;
          return { solved: false, message, y };
        }
      }
      return {
        solved: true,
        message: `Your loss finds ${name} on all ${samples.length} test samples.`,
      };
    };
  }

  function hasProperty(loss, kind, otherwise) {
    const verdict = riskminClassification.judge(loss);
    const { headline, detail } = property(loss, verdict);
    const message = verdict.kind === kind ? otherwise : `${headline}. ${detail}`;
    return {
      solved: !message,
      message: message || `${headline}. ${detail}`,
      eta: verdict.example?.eta,
    };
  }

  // Whether two scoring rules differ only by a factor, and by a constant for each label.
  function isRescaled(loss, name) {
    const known = riskminLosses.read(name, "probability");
    const rise = ({ value }, y, p) => value(y, p) - value(y, 0.5);
    const factors = [0, 1].flatMap((y) =>
      [0.1, 0.3, 0.8].map((p) => rise(loss, y, p) / rise(known, y, p)),
    );
    return factors.every((factor) => Math.abs(factor / factors[0] - 1) < 1e-6);
  }

  // Far out, a formula may overflow, so the last value that is a number counts.
  function isBounded({ value }) {
    return [1, -1].every((y) =>
      [1, -1].every((side) => {
        const far = [20, 100, 700, 1e4, 1e6, 1e9]
          .map((f) => value(y, side * f))
          .filter((loss) => !Number.isNaN(loss));
        return Math.abs(far.at(-1) - far.at(-2)) <= 0.01 * Math.abs(far.at(-2)) + 0.01;
      }),
    );
  }

  const squares = (n) => riskminData.count(n).map((i) => i * i);
  const SAMPLES = [
    [1, 2, 4, 7, 11, 16, 22],
    [3, 50, 60],
    [0.2, 0.5, 0.6, 0.9, 1.4, 3, 8, 9, 9.5],
    squares(11),
    squares(14),
    squares(16),
    squares(19),
  ];

  const ALL = {
    quantile: {
      title: "The 0.8-quantile",
      task: "Write a loss whose best constant is the 0.8-quantile of the points.",
      hint: "Start from |r|, which gives the median. Then make a positive residual cost more than a negative one. How many times more? The functions max and min can tell the two apart.",
      start: { view: "constant", loss: "abs(r)", data: "skewed" },
      check: onSamples(SAMPLES, "the 0.8-quantile", (y) => y[Math.ceil(0.8 * y.length) - 1]),
    },
    geometric: {
      title: "The geometric mean",
      task: "Write a loss in y and f whose best constant is the geometric mean of positive points.",
      hint: "The logarithm of the geometric mean is the ordinary mean of the logarithms. Which loss asks for a mean?",
      start: { view: "constant", loss: "(y - f)^2", data: "skewed" },
      check: onSamples(SAMPLES, "the geometric mean", (y) => Math.exp(mean(y.map(Math.log)))),
    },
    outlier: {
      title: "Ignore the outlier",
      task: "Most points lie within 5 of each other, and one lies at least 40 away. Write a loss whose best constant is exactly the mean of the others.",
      hint: "Near points must count as they do under r^2. The far point must have a pseudo-residual of 0, so the loss must be flat out there.",
      start: { view: "constant", loss: "r^2", y: [1, 2, 3, 6, 50] },
      check: onSamples(
        [
          [1, 2, 3, 6, 50],
          [70, 70.5, 75, 30],
          [10, 11, 11, 12, 15, 900],
        ],
        "the mean without the outlier",
        (y) => mean(y.slice(0, -1)),
      ),
    },
    calibrated: {
      title: "Bounded, yet calibrated",
      task: "Write a margin loss that is bounded, so that no wrong label can cost much, and still classification-calibrated.",
      hint: "Take a calibrated loss and cap it with min, or look for a smooth version of the 0-1 loss.",
      start: { view: "margin", loss: "max(0, 1 - v)" },
      check: (loss) =>
        hasProperty(
          loss,
          "calibrated",
          isBounded(loss)
            ? ""
            : "Your loss is calibrated, but it does not level off for large margins of both signs.",
        ),
    },
    proper: {
      title: "A new proper rule",
      task: "Write a strictly proper scoring rule that is not just a rescaled Brier score or log loss.",
      hint: "What happens to the minimizer when you add two conditional risks that are both least at η?",
      start: { view: "probability", loss: "abs(y - p)" },
      check: (loss) =>
        hasProperty(
          loss,
          "strictly proper",
          ["brier", "logloss"].some((name) => isRescaled(loss, name))
            ? "Your rule is strictly proper, but it is the Brier score or the log loss, up to a factor and constants."
            : "",
        ),
    },
  };

  function check(name, loss) {
    if (loss.error) return { solved: false, message: "The formula cannot be read yet." };
    if (loss.name)
      return { solved: false, message: "Type a formula of your own as the first loss." };
    return ALL[name].check(loss);
  }

  return { ALL, check };
})();
