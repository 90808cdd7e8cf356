// The book's losses, and a reader's own. Needs formula.js.
//
// read(text, family) takes a name such as "huber:2", or a formula. It returns { error }, or a
// loss whose value(y, f) follows the book: y is ±1 for "margin", and 0 or 1 for "probability".
globalThis.riskminLosses = (() => {
  const { abs, exp, log, log1p, max } = Math;

  const SYMBOLS = {
    regression: ["r", "y", "f", "mu"],
    margin: ["v", "y", "f"],
    probability: ["y", "pi", "p"],
  };

  // A slider runs from `low` to `high`. An address may give any value that `allows` accepts.
  const positive = (letter, tex, start) => ({
    letter,
    tex,
    start,
    low: 0.1,
    high: 20,
    step: 0.05,
    allows: (value) => value >= 1e-6 && value <= 1e9,
    range: "between 0.000001 and 1,000,000,000",
  });
  const LEVEL = {
    letter: "α",
    tex: "\\alpha",
    start: 0.75,
    low: 0.01,
    high: 0.99,
    step: 0.01,
    allows: (value) => value > 0 && value < 1,
    range: "strictly between 0 and 1",
  };
  const POWER = {
    letter: "p",
    tex: "p",
    start: 1.5,
    low: 1.05,
    high: 1.95,
    step: 0.05,
    allows: (value) => value > 1 && value < 2,
    range: "strictly between 1 and 2",
  };

  // `formula` is the loss as a reader would type it, with # for the parameter. Where that would
  // overflow or be undefined, `value` computes it. `style` is its name in riskmin.
  const BOOK = {
    regression: {
      l2: { style: "L2", title: "L2", formula: "r^2", noise: "a normal density" },
      l1: { style: "L1", title: "L1", formula: "|r|", noise: "a Laplace density" },
      huber: {
        style: "Huber",
        title: "Huber",
        parameter: positive("δ", "\\delta", 1),
        formula: "(r^2 - max(0, |r| - #)^2) / 2",
        value: (y, f, d) => (abs(y - f) <= d ? (y - f) ** 2 / 2 : d * (abs(y - f) - d / 2)),
        noise: "a density with a normal center and Laplace tails",
      },
      logcosh: {
        style: "LogCosh",
        title: "Log-cosh",
        formula: "log(cosh(r))",
        value: (y, f) =>
          abs(y - f) < 20 ? log1p(2 * Math.sinh((y - f) / 2) ** 2) : abs(y - f) - Math.LN2,
        noise: "a hyperbolic secant density",
      },
      cauchy: {
        style: "Cauchy",
        title: "Cauchy",
        parameter: positive("c", "c", 1),
        formula: "#^2/2 * log(1 + (r/#)^2)",
        value: (y, f, c) => ((c * c) / 2) * log1p(((y - f) / c) ** 2),
        noise: "a scaled Student's t density",
      },
      logbarrier: {
        style: "LogBarrier",
        title: "Log-barrier",
        parameter: { ...positive("a", "a", 5), high: 50 },
        formula: "-#^2 * log(max(0, 1 - (r/#)^2))",
        value: (y, f, a) => (abs(y - f) < a ? -a * a * log1p(-(((y - f) / a) ** 2)) : Infinity),
      },
      epsilon: {
        style: "EpsilonInsensitive",
        title: "ε-insensitive",
        parameter: positive("ε", "\\epsilon", 1),
        formula: "max(0, |r| - #)",
      },
      quantile: {
        style: "Quantile",
        title: "Quantile",
        parameter: LEVEL,
        formula: "max(# * r, (# - 1) * r)",
        noise: "an asymmetric Laplace density",
      },
      expectile: {
        style: "Expectile",
        title: "Expectile",
        parameter: LEVEL,
        formula: "# * max(r, 0)^2 + (1 - #) * min(r, 0)^2",
      },
      poisson: {
        style: "Poisson",
        title: "Poisson deviance",
        formula: "2(y log(y/mu) - y + mu)",
        value: (y, f) => 2 * ((y === 0 ? 0 : y * (log(y) - f)) - y + exp(f)),
        targets: { allows: (y) => y >= 0, range: "0 or more" },
        distribution: "Poisson",
      },
      gamma: {
        style: "Gamma",
        title: "Gamma deviance",
        formula: "2(y/mu - log(y/mu) - 1)",
        value: (y, f) => 2 * (y * exp(-f) - log(y) + f - 1),
        targets: { allows: (y) => y > 0, range: "above 0" },
        distribution: "gamma",
      },
      tweedie: {
        style: "Tweedie",
        title: "Tweedie deviance",
        parameter: POWER,
        formula: "2(y^(2-#)/((1-#)(2-#)) - y mu^(1-#)/(1-#) + mu^(2-#)/(2-#))",
        value: (y, f, p) =>
          2 *
          ((y === 0 ? 0 : (y ** (2 - p) / (2 - p) - y * exp((1 - p) * f)) / (1 - p)) +
            exp((2 - p) * f) / (2 - p)),
        targets: { allows: (y) => y >= 0, range: "0 or more" },
        distribution: "Tweedie",
      },
    },
    margin: {
      bernoulli: {
        style: "Bernoulli",
        title: "Bernoulli",
        formula: "log(1 + exp(-v))",
        value: (y, f) => max(0, -y * f) + log1p(exp(-abs(f))),
      },
      hinge: { style: "Hinge", title: "Hinge", formula: "max(0, 1 - v)" },
      squaredhinge: { style: "SquaredHinge", title: "Squared hinge", formula: "max(0, 1 - v)^2" },
      exponential: { style: "Exponential", title: "Exponential", formula: "exp(-v)" },
      zeroone: { style: "ZeroOne", title: "0-1", formula: "1 - max(0, sign(v))" },
    },
    probability: {
      logloss: { style: "LogLoss", title: "Log loss", formula: "-y log(p) - (1 - y) log(1 - p)" },
      brier: { style: "Brier", title: "Brier score", formula: "(y - p)^2" },
    },
  };

  const uses = (tree, name) =>
    (tree.op === "symbol" && tree.name === name) || !!tree.args?.some((arg) => uses(arg, name));

  function evaluator(tree, family) {
    const formula = riskminFormula.compile(tree, SYMBOLS[family]);
    if (family === "margin") return (y, f) => formula(y * f, y, f);
    if (family === "regression") {
      return uses(tree, "mu")
        ? (y, f) => formula(y - f, y, f, exp(f))
        : (y, f) => formula(y - f, y, f, 0);
    }
    // At a probability of 0 or 1, a term such as 0 log 0 stands for its limit.
    return (y, p) => {
      const value = formula(y, p, p);
      if (!Number.isNaN(value) || (p > 0 && p < 1)) return value;
      const [a, b, c] = [32, 42, 52]
        .map((k) => abs(p - 2 ** -k))
        .map((near) => formula(y, near, near));
      const ratio = (c - b) / (b - a) || 0; // If the steps shrink, they add up to the limit.
      if (abs(c - b) < 1e-12) return c;
      return abs(ratio) < 0.9 ? c + ((c - b) * ratio) / (1 - ratio) : (c - b) * Infinity;
    };
  }

  // Whether moving the target and the prediction together leaves the loss as it is.
  function dependsOnResidualAlone(value) {
    const pairs = [-7.3, -1.1, -0.2, 0.4, 2.7, 31].flatMap((r) =>
      [-53, -2, 0.5, 9, 870].map((f) => [r, f]),
    );
    return pairs.every(([r, f]) => {
      const [here, there] = [value(r, 0), value(r + f, f)];
      return Object.is(here, there) || abs(here - there) <= 1e-9 * (abs(here) + abs(there));
    });
  }

  function advice(text, error) {
    if (/[<>≤≥?]|\bif\b/.test(text)) {
      return "A formula has no comparisons. Write cases with max, min or sign: (1 + sign(r))/2 is a step from 0 to 1.";
    }
    return error;
  }

  function fromFormula(formula, family) {
    const { tree, error } = riskminFormula.read(formula, SYMBOLS[family]);
    if (error) return { formula, error: advice(formula, error) };
    const value = evaluator(tree, family);
    const isRegression = family === "regression";
    return {
      formula,
      tex: riskminFormula.tex(tree),
      value,
      logLink: isRegression && uses(tree, "mu"), // The prediction is then exp(f).
      ofResidual: isRegression && dependsOnResidualAlone(value),
      ofMargin: family === "margin" && !uses(tree, "y") && !uses(tree, "f"),
    };
  }

  function read(text, family) {
    const [, name, given] = /^([a-z\d]+)(?::(.*))?$/.exec(text) ?? [];
    if (!Object.hasOwn(BOOK[family], name)) {
      return { text, family, title: "Your loss", ...fromFormula(text, family) };
    }
    const entry = BOOK[family][name];
    const setting = given === undefined ? entry.parameter?.start : Number(given);
    const known = { ...entry, text, family, name, setting };
    if (given !== undefined && !entry.parameter?.allows(setting)) {
      const { letter, range } = entry.parameter ?? {};
      const error = letter
        ? `The parameter ${letter} must be a number ${range}.`
        : "This loss has no parameter.";
      return { ...known, formula: "", setting: entry.parameter?.start, error };
    }
    const typed = fromFormula(entry.formula.replaceAll("#", setting), family);
    if (entry.parameter) {
      const symbols = [...SYMBOLS[family], { name: "k", tex: entry.parameter.tex }];
      typed.tex = riskminFormula.tex(
        riskminFormula.read(entry.formula.replaceAll("#", "k"), symbols).tree,
      );
    }
    return {
      ...known,
      ...typed,
      value: entry.value ? (y, f) => entry.value(y, f, setting) : typed.value,
    };
  }

  return { BOOK, read };
})();
