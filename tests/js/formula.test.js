const assert = require("node:assert/strict");
const { test } = require("node:test");

require("../../riskmin_course/site/practice/static/formula.js");
const { read, tex, compile, describe } = riskminFormula;

const AT = { a: 0.3, b: 1.7, x: 2.5, f: -0.4, r: -1.2, v: 0.6, w: 3, eta: 0.2, m1: 5, ybar: 7 };
const SYMBOLS = Object.keys(AT);
const { a, b, x, f, r, v, w, eta, m1, ybar } = AT;
const { log, exp, sqrt } = Math;

function value(text, options) {
  const { tree, error } = read(text, SYMBOLS, options);
  assert.equal(error, undefined, text);
  return compile(tree, SYMBOLS)(...Object.values(AT));
}
const near = (found, expected, text) => assert.ok(Math.abs(found / expected - 1) < 1e-12, text);

test("each way to write a formula gives its value", () => {
  for (const [expected, ...texts] of [
    [2 * a * b, "2ab", "2 a b", "2a·b", "2*a×b", "a 2 b", "2\\cdot ab", "2(a)(b)"],
    [a * (1 - a), "a(1-a)", "a[1 − a]", "a\\left(1–a\\right)", "$a(1-a)$"],
    [(w * eta) / (w * eta + 1 - eta), "w eta/(w eta + 1 - eta)", "wη/(weta+1-\\eta)"],
    [w / eta, "\\frac{w}{\\eta}", "w÷𝜂", "w eta^-1", "wη⁻¹"],
    [x * x, "x^2", "x**2", "x²", "xx", "x^{2}"],
    [0.5, "0,5", ".5", ",5", "50%", "50 %", "5e-1", "5E-1", "½", "0.500 000", "０.５"],
    [1200, "1 200", "1\u202f200", "1200.", "1.2e3"],
    [log(x), "ln x", "log(x)", "lnx", "Ln(x)", "\\log x"],
    [x * log(x), "xln(x)", "x ln x", "ln x x", "ln(x)x"],
    [log(2 * x), "ln 2x", "ln2+lnx", "log2 + log x"],
    [log(x) ** 2, "ln(x)^2"],
    [log(x ** 2), "ln x^2"],
    [log(x) / 2, "ln x/2"],
    [3, "log2(8)", "log_2 8", "log10(1000)", "\\log_{10}(1000)"],
    [exp(-f), "e^-f", "exp(-f)", "e^{-f}", "1/e^f"],
    [sqrt(x), "sqrt(x)", "√x", "x^½", "\\sqrt{x}"],
    [-r, "abs(r)", "|r|", "r sign(r)", "||r||"],
    [Math.abs(Math.abs(r) - 2), "||r|-2|", "|(|r|)-2|"],
    [2 * r * f, "2|r||f|"],
    [1 - v, "max(0, 1-v)", "max(0,1-v)", "max{0; 1-v}", "-min(0,v-1,3)", "max(1-v,0)"],
    [5, "max(0,5)", "max(f,5)", "max(f,5, 1)"],
    [0.5, "max(0,5; f)", "max(0,5, f)", "max(f,(0,5))"],
    [-(x ** 2), "-x^2"],
    [512, "2^3^2"],
    [a - b + x, "a-b+x", "a-(b-x)", "a+-b--x"],
    [a / b / x, "a/b/x"],
    [2 * Math.E - f, "2e-f"],
    [Math.PI, "pi", "π"],
    [m1 * ybar, "m1 ybar", "m_1ȳ", "m₁y_bar", "m_{1}y\u0304"],
  ]) {
    for (const text of texts) near(value(text), expected, text);
  }
});

test("a symbol hides a constant of its name", () => {
  assert.equal(compile(read("pi + π + e", ["pi", "e"]).tree, ["pi", "e"])(1, 10), 12);
});

test("a text with two readings says so, and gives the other one on request", () => {
  for (const [text, usual, greedy] of [
    ["1/2x", x / 2, 1 / (2 * x)],
    ["e^x(x+1)", exp(x) * (x + 1), exp(x * (x + 1))],
    ["e^-av", exp(-a) * v, exp(-a * v)],
    ["e^2f", exp(2) * f, exp(2 * f)],
  ]) {
    assert.ok(read(text, SYMBOLS).doubt, text);
    near(value(text), usual, text);
    near(value(text, { greedy: true }), greedy, text);
  }
  for (const text of ["x^2a", "1/2*x", "e^(2f)x", "a b/x"]) assert.ok(!read(text, SYMBOLS).doubt);
});

test("the TeX shows the reading", () => {
  for (const [text, expected] of [
    ["w eta/(1-eta)", String.raw`\frac{w \eta}{1 - \eta}`],
    ["1/2x", String.raw`\frac{1}{2} x`],
    ["2*3", String.raw`2 \cdot 3`],
    ["2(1/3)", String.raw`2 \cdot \frac{1}{3}`],
    ["(-x)^2", String.raw`{\left(-x\right)}^{2}`],
    ["a-(b-x)", String.raw`a - \left(b - x\right)`],
    ["max(0,5)", String.raw`\operatorname{max}\left(0, 5\right)`],
    ["6,25e-1", String.raw`6.25 \cdot 10^{-1}`],
    ["m1 ybar", String.raw`m_{1} \bar{y}`],
  ]) {
    assert.equal(tex(read(text, SYMBOLS).tree), expected);
  }
  assert.equal(tex(read("s", [{ name: "s", tex: "\\hat s" }]).tree), "\\hat s");
  const letters = ["eta", "sigma_1", "ybar", "c_FP"].map((name) => describe(name).letter);
  assert.deepEqual(letters, ["η", "σ₁", "ȳ", "c_FP"]);
});

test("a message points at what cannot be read", () => {
  for (const [text, pointed, words] of [
    ["2 zeta + 1", "zeta", "The symbols here are a, b"],
    ["x² + 𝜁", "𝜁", "is not known"],
    ["a(1-(b+x)", "(", "never closed"],
    ["(a]", "(", "never closed"],
    ["|r", "|", "never closed"],
    ["a+b)", ")", "closes nothing"],
    ["a+", "+", "missing after"],
    ["*a", "*", "missing before"],
    ["ln", "ln", "missing after"],
    ["x2", "2", "Put ^ or *"],
    ["4 2/3", "4 2", "not one number"],
    ["1½", "1½", "not one number"],
    ["4,6,7", "4,6,7", "not one number"],
    ["1,200.5", "1,200.5", "marks for thousands"],
    ["max(1)", "max", "needs two values"],
    ["ln(a, b)", ",", "one value"],
    ["c = a/b", "c =", "after the equals sign"],
    ["a<b", "<", "no meaning"],
    ["constructor", "constructor", "is not known"],
    [`${"1+".repeat(149)}11`, "1", "too long"],
  ]) {
    const { error, at, length } = read(text, SYMBOLS);
    assert.ok(error?.includes(words), `${text}: ${error}`);
    assert.equal(text.slice(at, at + length), pointed);
  }
});

test("garbage gives a message or a formula, and never an exception", () => {
  const signs = [..."()[]{}|+-*/^,;.%=\\_ 019eax√²½η𝜂😀<&\"'$\n\u0304\u200b"];
  const pieces = [...signs, "\ud800", "max", "ln", "frac", "log2", "eta", "1e999", "__proto__"];
  let state = 1;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const random = () =>
    Array.from({ length: below(9) }, () => pieces[below(pieces.length)]).join("");
  const long = ["(", "|", "-", "a", "√", "x^", "max("].map((piece) => piece.repeat(299));
  let readable = 0;
  for (const text of [
    ...Array.from({ length: 5000 }, random),
    ...long.map((t) => t.slice(0, 299)),
  ]) {
    const { tree, error, at, length } = read(text, SYMBOLS);
    if (error) assert.ok(at >= 0 && at + length <= text.length, text);
    else {
      readable += 1;
      assert.equal(typeof value(text), "number");
      assert.doesNotMatch(tex(tree), /[<&"$]|undefined/, text);
    }
  }
  assert.ok(readable > 100);
});
