const assert = require("node:assert/strict");
const { test } = require("node:test");

require("../../riskmin_course/site/pages/static/glossary-match.js");

const entries = [
  ...["Loss", "L1 loss", "Log loss", "Softmax log loss", "Pinball loss", "MAE", "Bias"],
  ...["Pseudo-residual", "Residual", "Newton’s method", "Bias–variance decomposition"],
].map((term) => ({ term }));

for (const [query, terms] of [
  ["mae", ["MAE"]],
  [" L1-loss ", ["L1 loss"]],
  ["losses", ["Loss"]],
  ["pinball", ["Pinball loss"]],
  ["pseudo residuals", ["Pseudo-residual"]],
  ["pseudoresidual", ["Pseudo-residual"]],
  ["residual", ["Residual"]],
  ["log", ["Log loss", "Softmax log loss"]],
  ["newtons method", ["Newton’s method"]],
  ["bias-variance", ["Bias–variance decomposition"]],
  ["ma", []],
  ["<(*", []],
  ["", []],
]) {
  test(`"${query}" finds ${terms.join(", ") || "nothing"}`, () => {
    const found = riskminGlossary.match(query, entries).map(({ term }) => term);
    assert.deepEqual(found, terms);
  });
}
