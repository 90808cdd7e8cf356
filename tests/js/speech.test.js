const assert = require("node:assert/strict");
const { test } = require("node:test");

require("../../riskmin_course/site/practice/static/speech.js");

test("a formula is said in words, with its structure", () => {
  for (const [tex, words] of [
    [String.raw`f = \log k`, "f equals log k"],
    [String.raw`\hat\theta_0 \le 0.25`, "theta hat sub 0 is at most 0.25"],
    [String.raw`\tfrac12`, "1 over 2"],
    [String.raw`\frac{\eta}{1-\eta}`, "fraction eta over 1 minus eta end fraction"],
    ["e^{-yf} + c^*", "e to the power minus y f end power plus c star"],
    [String.raw`\mathbb{E}\left[y^2 \mid x\right]`, "E [ y squared given x ]"],
    [String.raw`\operatorname{Var}(y)\,\text{at most}`, "Var ( y ) at most"],
    ["{{", ""],
  ]) {
    assert.equal(riskminSpeech.say(tex), words);
  }
});
