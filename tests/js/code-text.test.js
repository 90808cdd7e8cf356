const assert = require("node:assert/strict");
const { test } = require("node:test");

require("../../riskmin_course/site/code/static/code-text.js");
const { shift, newLine, straighten } = riskminCodeText;

// In these texts, one bar is the caret, and two bars enclose the selection.
function after(action, marked, ...more) {
  const text = marked.replaceAll("|", "");
  const start = marked.indexOf("|");
  const end = Math.max(start, marked.lastIndexOf("|") - 1);
  const { from, to, insert, select } = action(text, start, end, ...more);
  const result = text.slice(0, from) + insert + text.slice(to);
  const selected = select[0] === select[1] ? "" : `${result.slice(...select)}|`;
  return `${result.slice(0, select[0])}|${selected}${result.slice(select[1])}`;
}

test("lines move to the next multiple of four spaces", () => {
  for (const [before, direction, expected] of [
    ["|", 1, "    |"],
    ["|\na", 1, "    |\na"],
    ["a\n  b|c", 1, "a\n    b|c"],
    ["a|a\nb\n|c", 1, "|    aa\n    b|\nc"],
    ["a\n      b|", -1, "a\n    b|"],
    ["a\n |   b", -1, "a\n|b"],
    ["a|", -1, "a|"],
  ]) {
    assert.equal(after(shift, before, direction), expected);
  }
});

test("a new line keeps its depth, and goes deeper after a colon", () => {
  for (const [before, expected] of [
    ["    a|", "    a\n    |"],
    ["  if a:  # why|", "  if a:  # why\n      |"],
    ["a[1:]  # note:|", "a[1:]  # note:\n|"],
    ["    a|bc|d", "    a\n    |d"],
  ]) {
    assert.equal(after(newLine, before), expected);
  }
});

test("a phone's punctuation becomes Python's", () => {
  assert.equal(straighten("“a”\u00a0−\u00a0‘η’"), `"a" - 'η'`);
});
