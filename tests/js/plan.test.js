const assert = require("node:assert/strict");
const { test } = require("node:test");
const { student } = require("./student.js");

const SIXTEEN = Array.from({ length: 16 }, (_, i) => `1.${i + 1}`);
const minutesOf = (items) => items.reduce((sum, item) => sum + item.minutes, 0);

// Practices until nothing is left, or `most` times. `act` takes the task. Returns the ids.
function practice({ plan }, keys, act, most = 99) {
  const asked = [];
  for (let task; asked.length < most; asked.push(task.id)) {
    task = plan.next(keys, asked);
    if (!task) break;
    act(task, asked.length);
  }
  return asked;
}

test("easy tasks come first, and all of them right finish the section", () => {
  const her = student(["1.1", "1.2", "1.3"]);
  const asked = practice(her, ["1.2"], (task) => her.answer(task, "1"));
  const kinds = [...new Set(asked.map((id) => her.item(id).kind))];
  assert.deepEqual(kinds, ["quiz", "calculation", "error", "derivation", "proof"]);
  assert.equal(asked.length, 3 + 3 * 2 + 1);
  const { finished, mastered, goals } = her.plan.progressIn(her.plan.sections[1]);
  assert.deepEqual([finished, mastered, goals.length], [true, 7, 7]);
  assert.equal(her.plan.sectionAhead().key, "1.3");
  assert.equal(her.item(her.plan.extra(["1.2"]).id).count, 30);
});

test("numbers alone do not finish a section", () => {
  for (const left of ["proof", "derivation"]) {
    const her = student();
    practice(her, ["1.1"], (task) => her.answer(task, task.id.endsWith(left) ? "0" : "1"), 30);
    assert.deepEqual(her.plan.progressIn(her.plan.sections[0]).left, [her.item(`1.1/${left}`)]);
  }
});

test("a missed family comes back after three others, with other numbers", () => {
  const her = student();
  const missed = her.plan.task(her.item("1.1/calculation"));
  her.answer(missed, "0");
  const recent = [missed.id];
  for (let task; recent.length < 5; recent.push(task.id)) {
    task = her.plan.next([], recent);
    assert.notEqual(task.variant, missed.variant);
    her.answer(task, "").skip();
  }
  assert.equal(recent.lastIndexOf(missed.id), 4);
});

test("picked sections limit the tasks, and skipping goes through them all", () => {
  const her = student(SIXTEEN);
  const asked = practice(her, ["1.4", "1.7"], (task) => her.answer(task, "").skip(), 14);
  assert.equal(new Set(asked).size, 14);
  assert.ok(asked.every((id) => /^1\.[47]\//.test(id)));
});

test("no variant comes twice while fresh ones remain", () => {
  const { plan, item, answer } = student();
  const variants = Array.from({ length: 31 }, () => {
    const task = plan.task(item("1.1/calculation"));
    answer(task, "").skip();
    return task.variant;
  });
  assert.deepEqual([new Set(variants.slice(0, 30)).size, variants[30]], [30, variants[0]]);
});

test("the diagnostic fills its time with two problems and questions, a section each", () => {
  const { plan, item } = student([...SIXTEEN, "A"]);
  const items = plan.diagnostic([]).map(({ id }) => item(id));
  assert.equal(items.filter(({ kind }) => kind !== "quiz").length, 2);
  assert.equal(minutesOf(items), 15);
  const keys = new Set(items.map(({ section }) => section.key));
  assert.ok(keys.size === items.length && !keys.has("A"));
});

test("a mock exam fills its time evenly, half with reasoning, and sets nothing twice", () => {
  const { plan, item } = student(SIXTEEN);
  for (const [keys, minutes] of [
    [[], 30],
    [[], 90],
    [["1.1", "1.2"], 30],
    [["1.1", "1.5", "1.6", "1.9"], 60],
  ]) {
    for (let turn = 0; turn < 20; turn++) {
      const items = plan.exam(keys, minutes).map(({ id }) => item(id));
      const ofKind = (...kinds) => minutesOf(items.filter(({ kind }) => kinds.includes(kind)));
      assert.deepEqual([minutesOf(items), new Set(items).size], [minutes, items.length]);
      assert.ok(ofKind("derivation") && ofKind("proof") && ofKind("calculation"));
      assert.ok(ofKind("derivation", "proof", "error") >= minutes / 2);
      const shares = keys.map((key) => minutesOf(items.filter((i) => i.section.key === key)));
      assert.ok(Math.max(...shares) - Math.min(...shares) <= 8, String(shares));
    }
  }
  assert.equal(minutesOf(plan.exam(["1.1"], 90).map(({ id }) => item(id))), 24);
});
