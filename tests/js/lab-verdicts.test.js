// Losses that a student might invent. Each expected verdict can be worked out by hand.
const assert = require("node:assert/strict");
const { test } = require("node:test");
require("./lab.js");

const { read } = riskminLosses;
const said = ({ headline, detail, warning }) => `${headline}. ${detail} ${warning ?? ""}`;

function each(title, cases, verdict) {
  for (const [expected, ...given] of cases) {
    test(`${title}: ${given.join(" on ")}`, () => {
      const words = verdict(...given);
      assert.ok(words.includes(expected), words);
    });
  }
}

// biome-ignore format: a table
each("best constant", [
  ["Several best constants. The risk is 2 at every f with 2 ≤ f ≤ 4.", "|r|"],
  ["every f with 2 ≤ f ≤ 3.", "|r|", [1, 2, 3, 1e7]],
  ["Best constant: 1000000.2.", "r^2", [1000000.1, 1000000.3]],
  ["Best constant: 5.", "1 + r^10", [5]],
  ["Best constant: −96.5.", "(r - 100)^2"],
  ["Best constant: 1.5. The risk there is 2.125. It has other, higher valleys", "min(r^2, 4)"],
  ["The risk is 0.75 at 1, 2, 4 and 7.", "sign(|r|)"],
  ["The risk is 2 at 0 and 10.", "min(r^2, 4)", [0, 10]],
  ["every f with 1 < f < 2.", "1 + sign(|r| - 1)", [1, 2, 9]],
  ["every f ≥ 7.", "max(0, r)"],
  ["every f > 7.", "sign(r)"],
  ["every f ≥ 8.", "|r + 1| - |r|"],
  ["No best constant. The risk jumps at f = 3.", "r^2 + sign(r)/1000", [3]],
  ["Every constant is equally good", "3"],
  ["keeps falling as f grows", "r^3"],
  ["keeps falling as f grows", "exp(r)"],
  ["keeps falling as f grows", "exp(r)/(1 + exp(r))"],
  ["keeps falling as f decreases", "-arctan(r)"],
  ["keeps falling as f moves away in either direction", "r^2 - 0.001 r^4"],
  ["keeps falling as f moves away in either direction", "1/r^2"],
  ["keeps falling as μ decreases", "poisson", [0, 0]],
  ["falls without bound near f = 1.", "log(|r|)"],
  ["falls without bound near f = 2.7.", "-1/(r - 0.3)^2", [3]],
  ["Best constant: too close to call", "logcosh", [0, 1000]],
  ["The risk is infinite", "logbarrier:3"],
  ["Best constant: 4.", "logbarrier:3.0001"],
  ["needs targets that are above 0, but one is 0.", "gamma", [0, 1]],
  ["undefined, or too large to compute, at r = −1. The search leaves out", "sqrt(r)"],
  ["No best constant found", "sqrt(-1)"],
], (text, y = [1, 2, 4, 7]) => {
  const loss = read(text, "regression");
  return said(riskminWords.minimum(loss, riskminRegression.bestConstant(loss, y), y.at(-1) - y[0] || 1));
});

// biome-ignore format: a table
each("best line", [
  ["Best line: 1 + 2 x. Its risk, 0,", "l2", [0, 1, 2], [1, 3, 5]],
  ["Best line: 1 + 2 x.", "r^2 + 1e6", [0, 1, 2], [1, 3, 5]],
  ["Best line: 1 + 2 x.", "min(r^2, 1)", [0, 1, 2, 3, 4, 30], [1, 3, 5, 7, 9, 0]],
  ["Several best lines", "l1", [0, 0, 1, 1], [0, 1, 0, 1]],
  ["Several best lines", "l1", [-1, 0, 0, 0, 1], [1, 0, 0, 0, 1]],
  ["Several best lines", "epsilon:3"],
  ["No single best line", "max(0, r)"],
  ["No single best line", "3"],
  ["No best line.", "r"],
  ["No best line.", "exp(r)"],
  ["No best line.", "log(|r|)"],
  ["No best line found", "logbarrier:0.1"],
  ["The risk jumps at this line", "r^2 + 9 sign(r)"],
  ["two different values of x", "l2", [1, 1], [1, 2]],
], (text, x = [1, 2, 3, 4], y = [1, 3, 2, 5]) => {
  const loss = read(text, "regression");
  return said(riskminWords.line(loss, riskminRegression.bestLine(loss, x, y)));
});

test("counts that are 0 on one side of the only positive one have no best line", () => {
  const loss = read("poisson", "regression");
  const result = riskminRegression.bestLine(loss, [1, 2, 3], [0, 0, 4]);
  assert.match(riskminWords.line(loss, result).headline, /^No (single )?best line$/);
});

// biome-ignore format: a table
each("density", [
  ["Z = 2.507.", "(y - f)^2 / 2"],
  ["Z = 2.", "2 log(1 + |r|)"],
  ["Z = 4.", "sqrt(|r|)"],
  ["Z = 0.1772.", "(r^2 - 100)^2"],
  ["Z = 2.718.", "exp(r) - r - 1"],
  ["Z = 3.142.", "log(cosh(r))"],
  ["stays bounded", "min(r^2, 4)"],
  ["stays bounded", "min(r^2, 400)"],
  ["stays bounded", "3"],
  ["stays bounded for large negative", "max(0, r)"],
  ["grows no faster than log |r|", "log(1 + |r|)"],
  ["keeps falling for large negative", "r"],
  ["undefined at r = −0.25", "sqrt(r)"],
  ["does not depend on the residual alone", "|r|/y"],
  ["undecided", "log(2 + |r|) + log(log(2 + |r|))"],
  ["undecided", "log(cosh(r))/1000"],
], (text) => {
  const loss = read(text, "regression");
  return said(riskminWords.density(loss, riskminDensity.implied(loss)));
});

const property = (family) => (text) => {
  const loss = read(text, family);
  return said(riskminWords.property(loss, riskminClassification.judge(loss)));
};

// biome-ignore format: a table
each("calibration", [
  ...[...Object.keys(riskminLosses.BOOK.margin), "1 - tanh(v)", "min(1, max(0, 1 - v))", "|1 - v|"]
    .map((text) => ["Classification-calibrated.", text]),
  ...["max(0, -v)", "v^2", "2", "exp(-v^2)", "(v + 1)^2"]
    .map((text) => ["Not classification-calibrated. At η = 0.7", text]),
  ["Not classification-calibrated. At η = 0.6", "max(1 - v, 1 - 2v, 0)"],
  ["Not classification-calibrated. At η = 0.4", "(2 + y) exp(-v)"],
  ["no verdict. The loss seems to fall without bound", "-v"],
  ["no verdict. The formula needs a value", "sqrt(1 - v)"],
], property("margin"));

// biome-ignore format: a table
each("properness", [
  ...["brier", "logloss", "3p^4 - 4y p^3", "y sqrt((1-p)/p) + (1-y) sqrt(p/(1-p))"]
    .map((text) => ["Strictly proper.", text]),
  ["Proper, but not strictly", "1"],
  ["least at every π with 0.5 < π ≤ 1.", "(y - 1/2) sign(1/2 - p)"],
  ["Not proper. At η = 0.7, reporting η does not pay: the risk is least at 1.", "|y - p|"],
  ["Not proper", "|y - p|^2.01"],
  ["Not proper", "-y log(p)"],
  ["no verdict", "log(|y - p|)"],
  ["no verdict", "sqrt(y - p)"],
], property("probability"));

test("a pseudo-residual is undefined where the loss jumps on both sides", () => {
  const at = (text, r) => riskminRegression.pseudoResidual(read(text, "regression"), r, 0);
  assert.deepEqual([at("sign(r)", 0), at("sign(r)", 1), at("sqrt(|r|)", 0)], [Number.NaN, 0, 0]);
});

// biome-ignore format: a table
const ATTEMPTS = {
  quantile: [["max(4r, -r)", "|r| + 0.6r"], ["quantile:0.8", "max(r, -4r)", "max(3r, -r)", "max(5r, -r)", "0"]],
  geometric: [["log(y/f)^2", "(log(y) - log(mu))^2"], ["|log(y/f)|", "y/f + log(f)"]],
  outlier: [["min(r^2, 36)", "min(|r|, 10)^2"], ["min(r^2, 1)", "log(1 + r^2)", "min(|r|, 10)"]],
  calibrated: [["1 - tanh(v)", "min(2, max(0, 1 - v))", "1/(1 + e^v)"], ["1", "log(1 + exp(-v))", "log(1 + max(0, 1 - v))"]],
  proper: [["(y - p)^2 - log(1 - |y - p|)", "3p^4 - 4y p^3"], ["5(y - p)^2 + y", "-log2(1 - |y - p|)", "1", "p +"]],
};
for (const [name, { start }] of Object.entries(riskminChallenges.ALL)) {
  test(`the challenge ${name} takes right answers only`, () => {
    const { family } = riskminAddress.VIEWS[start.view];
    const [right, wrong] = ATTEMPTS[name];
    const solves = (text) => riskminChallenges.check(name, read(text, family)).solved;
    assert.deepEqual([...right, ...wrong, start.loss].filter(solves), right);
  });
}
