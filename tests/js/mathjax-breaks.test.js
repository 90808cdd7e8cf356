const assert = require("node:assert/strict");
const { test } = require("node:test");

require("../../riskmin_course/site/pages/static/mathjax-breaks.js");

const { raw } = String;

test("an inline formula breaks after its outer relations", () => {
  assert.deepEqual(riskminBreaks.inline(raw`P(y = 1 \mid x) = |a - b| \le \frac{a = b}{2}`), [
    raw`P(y = 1 \mid x) ={}`,
    raw` |a - b| \le{}`,
    raw` \frac{a = b}{2}`,
  ]);
});

for (const tex of [
  "a = b",
  raw`\left( a + b + c = d + e + f + g \right)`,
  raw`\displaystyle a + b + c = d + e + f + g`,
]) {
  test(`${tex} stays whole`, () => assert.deepEqual(riskminBreaks.inline(tex), [tex]));
}
