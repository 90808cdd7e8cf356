// What a reader pastes, and what an address holds.
const assert = require("node:assert/strict");
const { test } = require("node:test");
require("./lab.js");

const { readColumns } = riskminData;
const { read, write, start } = riskminAddress;

test("two columns are read however a program wrote them", () => {
  for (const text of [
    "1\t2.5\n2\t-4\n",
    "size (m2)\trent 2024\r\n1\t2,5\r\n\r\n2\t−4\r\n",
    "\ufeffx;y\n1;2,5\n2;-4\n;\n",
    '"x1","y"\n"1","2.5"\n"2","-4"',
    "1,2.5\n2,-4",
    "1, 2.5\n2, -4e0",
    "x y\n  1   2.5\n  2  -4",
    "1 2,5\n2 -4",
  ]) {
    assert.deepEqual(readColumns(text), { x: [1, 2], y: [2.5, -4] }, text);
  }
});

test("one column, or one line, holds the targets", () => {
  for (const text of [
    "1.5\n2\n3",
    "price\n1,5\n2\n3",
    "1,5\n2\n3",
    "1.5, 2, 3",
    "1.5 2 3",
    "1,5;2;3",
  ]) {
    assert.deepEqual(readColumns(text), { x: undefined, y: [1.5, 2, 3] }, text);
  }
});

test("what is unclear or too much is refused, with the reason", () => {
  for (const [text, reason] of [
    [" \n", /Paste one column/],
    ["1,5\n2,5", /could be one number or two/],
    ["1\t1,200\n2\t950", /decimals or thousands/],
    ["1\t2\n2\tNA", /“NA” in line 2/],
    ["1\tNA\n2\t3", /“NA” in line 1/],
    ["1\t2\n\t3", /Line 2 has an empty cell/],
    ["1 2 3\n4 5 6", /Line 1 has 3 numbers/],
    ["1 2\n3", /Line 2 has 1 number/],
    ["0x10\n2", /not a number/],
    ["1e999\n2", /Use other units/],
    ["1\n".repeat(501), /501 points, and the lab takes at most 500/],
  ]) {
    assert.match(readColumns(text).error ?? "", reason, text);
  }
});

test("a state comes back from its address", () => {
  const own = { loss: "1 + |r|^2 & 50% #", vs: "huber:2", ask: "Why <b>so</b>?", data: "" };
  for (const state of [
    ...Object.keys(riskminAddress.VIEWS).map(start),
    ...Object.keys(riskminChallenges.ALL).map(riskminAddress.challengeState),
    { ...start("line"), ...own, x: [1e-7, -2], y: [0.1, 1e9] },
    { ...start("margin"), vs: "", eta: 0 },
  ]) {
    assert.deepEqual(read(write(state)), { state, faults: [] });
  }
});

test("an address of version 1 keeps its meaning", () => {
  const { state } = read("#v=1&view=line&loss=1+r^2&x=1,2&y=3,4.5&ask=Why_so?");
  const given = { loss: "1+r^2", vs: "", x: [1, 2], y: [3, 4.5], data: "", ask: "Why so?" };
  assert.deepEqual(state, { ...start("line"), ...given });
});

test("a damaged address gives one message and a working lab", () => {
  for (const rest of [
    "view=__proto__",
    "data=constructor",
    "challenge=toString",
    "eta=2",
    "eta=",
    "y=",
    "y=1,a",
    "x=1&y=1,2",
    "x=1",
    "%zz=1",
  ]) {
    const { state, faults } = read(`#v=1&${rest}`);
    assert.deepEqual([state, faults.length], [start("constant"), 1], rest);
  }
  assert.match(read("#v=2&loss=l1").faults[0], /another version/);
});

test("a loss that cannot be used says why", () => {
  for (const [text, reason] of [
    ["huber:-1", /δ must be a number between/],
    ["quantile:1", /strictly between 0 and 1/],
    ["l2:3", /no parameter/],
    ["constructor", /not known/],
    ["x^2", /The symbols here are r, y, f/],
    ["r^2 if r > 0 else 0", /max, min or sign/],
  ]) {
    assert.match(riskminLosses.read(text, "regression").error, reason);
  }
});
