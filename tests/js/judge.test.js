const assert = require("node:assert/strict");
const { test } = require("node:test");

for (const name of ["formula", "judge"]) {
  require(`../../riskmin_course/site/practice/static/${name}.js`);
}
const { judge, fits } = riskminJudge;

const number = (key, more) => ({ kind: "number", key, decimals: 2, ...more });

function expectAll(part, result, texts) {
  for (const text of texts) assert.equal(judge(text, part).result, result, `${text}, ${part.key}`);
}

test("a right number is read in every usual form", () => {
  for (const [key, ...texts] of [
    [14 / 3, "14/3", "4.67", "4,67", " 14 / 3 ", "+4.6667", "28/6", "7/1,5", "4.666", "4+2/3"],
    [-0.5, "-1/2", "−0,5", "– .5", "1/-2", "-0.50"],
    [0.125, "0.12", "0.13"],
    [1200, "1200", "1 200", "1200."],
    [5 / 8, "6.25e-1", "0.625 000", "62.5%", "63%"],
    [3 / 16, "0.188", "0.187", "0.19"],
    [16 / 17, "0.94", "0.940", "0.941"],
    [0.04, "0.040", "1/25", "4%"],
    [0, "0", "-0", "0.00"],
  ]) {
    expectAll(number(key), "right", texts);
  }
  expectAll(number(0.1875, { decimals: 3, rounded: 4 }), "right", ["0.188", "3/16"]);
  expectAll(number(0.347, { decimals: 3, rounded: 3 }), "right", ["ln(2)/2", "0.3466"]);
  const root = number(Number(Math.SQRT1_2.toFixed(9)), { irrational: true });
  expectAll(root, "right", ["1/sqrt(2)", "0.71", "0.7071", "1/1.414"]);
  expectAll(root, "wrong", ["5/7", "0.70", "0.72"]);
});

test("a number that is only near the key is wrong", () => {
  for (const [key, ...texts] of [
    [16 / 17, "15/16", "0.9375"],
    [21 / 80, "4/15"],
    [0.04, "0.035", "0.044", "1/26", "0"],
    [10 / 11, "0.90", "0.9", "9/10", "1"],
    [1 / 2, "1", "0"],
    [14 / 3, "4.6", "4.66", "4.68", "4", "5", "-14/3", "19/4", "467", "4.67%"],
    [0.3, "0", "0.29", "0.4"],
    [0, "0.004", "1/1000"],
  ]) {
    expectAll(number(key), "wrong", texts);
  }
  assert.equal(judge("-4.67", number(14 / 3)).why, "Check the sign.");
});

test("what cannot be read or judged costs no attempt", () => {
  expectAll(number(14 / 3), "again", ["4.7", "4 2/3", "4,6,7", "1/0", "x", "-", "9.33/2"]);
  expectAll(number(1200), "again", ["1,200", "1.200"]);
  expectAll(number(4.7, { perhapsRounded: 1 }), "again", ["4.67", "14/3"]);
  assert.equal(judge(" ", number(1)), undefined);
  assert.equal(judge("<b>", number(1)).why, "");
});

test("a small key needs its digits, but she is not blamed for following the statement", () => {
  const verdict = judge("0.01", number(1 / 80, { statesDecimals: true }));
  assert.deepEqual([verdict.result, verdict.asAsked], ["again", true]);
  expectAll(number(1 / 80), "wrong", ["0.01"]);
  expectAll(number(1 / 80), "right", ["0.013", "0.0125"]);
});

test("a slip is named, also when it is rounded", () => {
  const part = number(14 / 3, { slips: [{ value: 7 / 3, why: "Half." }] });
  for (const text of ["7/3", "2,33", "2.3"]) assert.equal(judge(text, part).why, "Half.");
});

const SAMPLES = [
  [-1.3, 0.4],
  [0.7, 0.4],
  [2.1, 1.5],
  [-0.2, 1.5],
];
const valuesOf = (key) => SAMPLES.map((point) => key(...point));
const formula = (key, more) => ({
  kind: "formula",
  symbols: ["r", "s"],
  samples: SAMPLES,
  values: valuesOf(key),
  slips: [],
  ...more,
});

test("a formula counts in any equivalent form, and only then", () => {
  const part = formula((r, s) => Math.abs(r) / (3 * s));
  expectAll(part, "right", ["|r|/(3s)", "sqrt(r^2) s^-1/3", "max(r,-r)/s/3"]);
  expectAll(part, "wrong", ["r/(3s)", "|r|/(3s) + 1/1000", "0", "|r|/2s"]);
  expectAll(part, "again", ["|r|/3s", "0.33|r|/s", "|r|/(3t)"]);
  assert.match(judge("sqrt(r)^2/(3s)", part).why, /undefined/);
  assert.match(judge("-|r|/(3s)", part).why, /sign/);
  assert.match(judge("|r|/s", part).why, /factor/);
});

test("a formula's slip is named, also where it is undefined", () => {
  const slips = [{ values: valuesOf((r) => (r > 0 ? Math.log(r) : null)), why: "Bars." }];
  const part = formula((r) => Math.log(Math.abs(r)), { slips });
  assert.deepEqual(judge("ln r", part), { result: "wrong", why: "Bars." });
});

test("where a constant is free, only terms without the variable may differ", () => {
  const part = formula((r, s) => r ** 2 / s + Math.log(s), { upToConstant: true });
  expectAll(part, "right", ["r^2/s", "r^2/s + 5s"]);
  expectAll(part, "wrong", ["r^2", "r^2/s + r", "r^2/s + ln(-s)"]);
});

test("a proof is right in every order that its steps allow", () => {
  const steps = [{ needs: [] }, { needs: [] }, { needs: [0, 1] }, { why: "It bends." }];
  const part = { kind: "proof", steps };
  for (const [order, result, at] of [
    [[0, 1, 2], "right"],
    [[1, 0, 2], "right"],
    [[0], "wrong"],
    [[0, 2, 1], "wrong", 1],
    [[0, 1, 2, 3], "wrong", 3],
  ]) {
    const verdict = judge(order, part);
    assert.deepEqual([verdict.result, verdict.at], [result, at]);
  }
  assert.equal(judge([], part), undefined);
  assert.ok(fits([3, 0], part) && !fits([4], part) && !fits("0", part));
});
