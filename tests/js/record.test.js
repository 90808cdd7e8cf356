const assert = require("node:assert/strict");
const { test } = require("node:test");
const { newStorage } = require("./student.js");

const OLD_KEY = "riskmin-progress";
const KEY = "riskmin-progress:/a/";
const SOUND = { item: "problem/bayes-risk", variant: 3, result: "wrong", time: 1 };
const RIGHT = { item: "quiz/11.01/x", result: "right" };
const text = (attempts, version = 2) => JSON.stringify({ format: OLD_KEY, version, attempts });
const file = (content, size = content.length) => ({ name: "f", size, text: async () => content });
const open = (storage, course = "/a/") => riskminRecord.open({ storage: () => storage, course });

// As the release that wrote format 1 left it, with an unknown item and two damaged entries.
const FORMAT_1 = [
  SOUND,
  { item: "problem/bayes-risk", variant: 4, result: "right", time: 2 },
  { item: "problem/bayes-risk", variant: 5, result: "skipped", time: 3 },
  { item: "problem/bayes-risk", variant: 6, result: "right", time: 4 },
  { item: "quiz/11.01/x", result: "wrong", time: 5 },
  { item: "quiz/11.01/x", result: "right", time: 6 },
  { item: "exercise/gone/14/3'", result: "right", time: 7 },
  null,
  { item: "problem/bayes-risk" },
];

test("a stored record of format 1 migrates whole, into each course, and stays as it was", () => {
  const storage = newStorage({ [OLD_KEY]: text(FORMAT_1, 1) });
  const [a, b] = [open(storage), open(storage, "/b/")];
  assert.deepEqual(JSON.parse(storage.stored[KEY]), {
    format: OLD_KEY,
    version: 2,
    course: "/a/",
    attempts: FORMAT_1,
  });
  assert.match(a.damage(), /in your record: 2/);
  for (const item of [{ id: "problem/bayes-risk", count: 30 }, { id: "quiz/11.01/x" }]) {
    assert.equal(riskminMastery.standing(item, a.of(item.id)).status, "mastered");
  }

  a.record(RIGHT);
  assert.deepEqual(JSON.parse(storage.stored[KEY]).attempts.slice(0, -1), FORMAT_1);
  assert.ok(a.erase());
  assert.deepEqual(open(storage).all(), []);
  assert.deepEqual(b.all(), FORMAT_1.slice(0, 7));
  assert.equal(storage.stored[OLD_KEY], text(FORMAT_1, 1));
});

test("a file of format 1 is imported whole, and once", async () => {
  const record = open(newStorage());
  const said = await record.importFile(file(text(FORMAT_1, 1)));
  assert.match(said, /New results: 7\..*left out: 2/);
  assert.deepEqual(record.all(), FORMAT_1.slice(0, 7));
  assert.match(await record.importFile(file(record.exportText())), /New results: 0/);
});

test("a file that is no record changes nothing", async () => {
  const storage = newStorage();
  const record = open(storage);
  record.record(RIGHT);
  const before = { ...storage.stored };
  for (const [refused, why] of [
    [file("<b>Notes</b>"), /is not a record of progress/],
    [file('{"cells": []}'), /is not a record of progress/],
    [file(text([SOUND]).slice(0, -9)), /is damaged/],
    [file(text([SOUND], 3)), /newer edition/],
    [file(text([SOUND]), 5_000_001), /over 5 MB/],
  ]) {
    assert.match(await record.importFile(refused), why);
  }
  assert.deepEqual(storage.stored, before);
});

test("an unreadable or newer record is never written over, until she erases it", () => {
  for (const [stored, why] of [
    [text([SOUND]).slice(0, -5), /is damaged/],
    [text([SOUND], 3), /newer/],
  ]) {
    const storage = newStorage({ [KEY]: stored, other: "kept" });
    const record = open(storage);
    record.record(RIGHT);
    assert.match(record.warning(), why);
    assert.equal(record.all().length, 1);
    assert.deepEqual([record.unreadableText(), storage.stored[KEY]], [stored, stored]);
    record.erase();
    assert.deepEqual([record.warning(), record.all(), storage.stored.other], ["", [], "kept"]);
  }
});

test("a damaged record of format 1 is offered, and does not stop new results", () => {
  const record = open(newStorage({ [OLD_KEY]: text([SOUND], 1).slice(0, -5) }));
  record.record(RIGHT);
  assert.equal(record.warning(), "");
  assert.match(record.damage(), /older record is damaged/);
  assert.ok(record.unreadableText());
});

test("what a full storage refuses is told, and is saved once there is room", () => {
  const storage = newStorage();
  const { setItem } = storage;
  const record = open(storage);
  storage.setItem = () => assert.fail("full");
  record.record(RIGHT);
  assert.match(record.warning(), /does not save/);
  storage.setItem = setItem;
  record.record(RIGHT);
  assert.deepEqual([record.warning(), open(storage).all().length], ["", 2]);
});

test("two tabs keep each other's results, in order", () => {
  const storage = newStorage({ [KEY]: text([{ ...RIGHT, time: 9e15 }]) });
  const [one, two] = [open(storage), open(storage)];
  one.record({ ...RIGHT, result: "wrong" });
  two.record({ ...RIGHT, result: "skipped" });
  const results = one.all().map(({ result }) => result);
  assert.deepEqual(results, ["right", "wrong", "skipped"]);
});

test("results that another page hands over do not undo an erasure", () => {
  const record = open(newStorage());
  record.erase();
  record.receive(text([SOUND, { ...RIGHT, time: Date.now() + 1 }]));
  assert.deepEqual(record.of(SOUND.item), []);
  assert.equal(record.all().length, 1);
});
