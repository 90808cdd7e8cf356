const assert = require("node:assert/strict");
const { test } = require("node:test");
const { student } = require("./student.js");

const FAMILY = "1.1/calculation";
const QUIZ = "1.1/quiz1";
const DAY = 24 * 60;

test("a family takes two in a row, and a question or a proof takes one", () => {
  const { answer, item } = student();
  const statuses = ["1", "0", "1", "1"].map((text) => answer(FAMILY, text) && item(FAMILY).status);
  assert.deepEqual(statuses, ["started", "missed", "started", "mastered"]);
  for (const id of [QUIZ, "1.1/proof"])
    assert.equal(answer(id, "1") && item(id).status, "mastered");
});

test("a coding exercise is mastered by one pass", () => {
  const { progress, item } = student();
  progress.record({ item: "1.1/code", result: "right" });
  assert.equal(item("1.1/code").status, "mastered");
});

test("only a part's first result counts, and unreadable input is none", () => {
  const { answer, progress } = student();
  const work = answer(FAMILY, "(");
  assert.deepEqual(progress.all(), []);
  for (const text of ["2", "1"]) {
    work.answer(0, text);
    work.check(0);
  }
  assert.ok(work.isSolved());
  assert.deepEqual([progress.all().length, progress.all()[0].result], [1, "wrong"]);
});

test("parts count, also those after a wrong one", () => {
  const { answer, item, progress } = student();
  answer(FAMILY, "0", "0", "0", "1", "1");
  assert.deepEqual([item(FAMILY).status, item(FAMILY).credit], ["missed", 0.2]);
  answer(FAMILY, "0", "1", "1", "1", "1");
  assert.deepEqual(progress.all().at(-1).parts, [4, 5]);
  assert.equal(item(FAMILY).status, "nearly");
  answer(FAMILY, "0", "1", "1", "1", "1");
  assert.equal(item(FAMILY).status, "nearly");
  answer(FAMILY, "1", "1", "1", "1", "1");
  assert.equal(item(FAMILY).status, "mastered");
});

test("a skip leads to advice, keeps the right parts, and undoes nothing", () => {
  const { answer, item, plan } = student();
  answer(QUIZ, "").skip();
  answer(FAMILY, "1", "").skip();
  assert.deepEqual(plan.weak(), [item(FAMILY), item(QUIZ)]);
  assert.deepEqual(item(FAMILY).parts, [1, 2]);
  answer(QUIZ, "1");
  answer(QUIZ, "").skip();
  assert.equal(item(QUIZ).status, "mastered");
});

test("an answer that she has just seen counts only after a pause", () => {
  for (const id of [QUIZ, "1.1/proof"]) {
    for (const look of [(work) => work.show([0]), (work) => work.hint(0)]) {
      const { answer, item, wait } = student();
      look(answer(id, ""));
      wait(25);
      answer(id, "1");
      assert.notEqual(item(id).status, "mastered");
      wait(5);
      answer(id, "1");
      assert.equal(item(id).status, "mastered");
    }
  }
});

test("a key that she copies after a reload, or from another tab, does not count", () => {
  const { answer, item, plan, open } = student();
  const task = plan.task(item(FAMILY));
  const inOtherTab = structuredClone(task);
  open(task).show([0]);
  for (const copy of [JSON.parse(JSON.stringify(task)), inOtherTab]) answer(copy, "1");
  assert.equal(item(FAMILY).status, "missed");
});

test("a problem solved with a hint does not count, but a hint after the answer is free", () => {
  const { answer, item } = student();
  const work = answer(FAMILY, "");
  work.hint(0);
  work.answer(0, "1");
  work.check(0);
  assert.equal(item(FAMILY).status, "helped");
  const unaided = answer(FAMILY, "1");
  unaided.hint(0);
  unaided.show([0]);
  assert.equal(item(FAMILY).status, "started");
});

test("reviews come at growing intervals, and a miss starts them again", () => {
  const { answer, plan, wait } = student();
  function daysUntilDue() {
    let days = 0;
    for (; !plan.due().length; days++) wait(DAY);
    return days;
  }
  const intervals = Array.from({ length: 4 }, () => {
    answer(QUIZ, "1");
    wait(60);
    answer(QUIZ, "1"); // Before it is due, a repeat earns no longer interval.
    return daysUntilDue();
  });
  assert.deepEqual(intervals, [2, 5, 12, 30]);
  assert.equal(plan.next([], []).id, QUIZ);
  answer(QUIZ, "0");
  wait(31);
  answer(QUIZ, "1");
  assert.equal(daysUntilDue(), 2);
});

test("an exam is marked by parts, and only when it is handed in", () => {
  const { plan, item, open, progress } = student();
  const [task, blank] = [FAMILY, QUIZ].map((id) => plan.task(item(id)));
  const work = open(task, 4);
  for (const [i, text] of ["1", "2", "("].entries()) work.answer(i, text);
  assert.deepEqual([work.unanswered(), progress.all()], [2, []]);
  work.handIn();
  open(blank).handIn();
  assert.deepEqual([task.marks, blank.marks].flat(), [2, 8, 0, 2]);
  assert.deepEqual([item(FAMILY).status, item(QUIZ).status], ["missed", "skipped"]);
});

test("a shuffle puts each option in each place about equally often", () => {
  const counts = Array(16).fill(0);
  for (let draw = 0; draw < 2000; draw++) {
    const order = riskminWork.shuffled(4, (draw * Math.SQRT2) % 1);
    for (const [place, option] of order.entries()) counts[4 * place + option] += 1;
  }
  assert.ok(Math.min(...counts) > 420 && Math.max(...counts) < 580, String(counts));
});
