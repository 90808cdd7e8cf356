// Her work on one task, and the attempt that it leaves in her record. No page is needed.
//
// A task is plain data, so that it can be stored: { id, variant, seed, parts, attempt }. Each of
// its parts may hold her `answer`, whether it is `checked`, `hinted` or `shown`, and its `first`
// result, which alone counts: "right", "wrong", "helped" by a hint, or too "early" after a look.
globalThis.riskminWork = (() => {
  const { judge, isBlank, fits } = riskminJudge;

  // The same order for the same seed, so that a reload moves nothing.
  function shuffled(count, seed) {
    const order = [...Array(count).keys()];
    let state = 1 + Math.floor(seed * 2147483645);
    for (let last = count - 1; last > 0; last--) {
      state = (state * 48271) % 2147483647;
      const other = state % (last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
    return order;
  }

  function on(task, item, problem, progress, now = () => Date.now()) {
    const parts = problem.parts.map((part, i) => {
      const kept = task.parts[i] ?? {};
      return fits(kept.answer, part) ? kept : { ...kept, answer: undefined };
    });
    task.parts = parts;
    const count = (first) => parts.filter((part) => part.first === first).length;
    const judged = (i) => judge(parts[i].answer, problem.parts[i]);

    function pausedUntil() {
      const others = progress.of(item.id).filter(({ time }) => time !== task.attempt?.time);
      return riskminMastery.pausedUntil(item, others, task.variant);
    }

    function result() {
      if (count("wrong")) return "wrong";
      if (task.hinted) return "helped";
      if (count("right") === parts.length) return "right";
      return task.skipped ? "skipped" : undefined;
    }

    // A miss is recorded at once, since she may leave. The parts that follow add to its credit.
    function record() {
      if (!result()) return;
      const attempt = { item: item.id, variant: task.variant, result: result() };
      if (parts.length > 1) attempt.parts = [count("right"), parts.length];
      task.attempt = progress.record(attempt, task.attempt);
    }

    function settle(i, isRight) {
      const asRight = parts[i].hinted ? "helped" : pausedUntil() > now() ? "early" : "right";
      parts[i].first ??= isRight ? asRight : "wrong";
    }

    const isSettled = () => parts.every((part) => part.first);

    // In an exam she cannot be asked for more digits, so those that the problem named suffice.
    function examVerdict(i) {
      const verdict = judged(i);
      if (verdict?.asAsked) return { result: "right", why: "" };
      return verdict && { ...verdict, result: verdict.result === "right" ? "right" : "wrong" };
    }

    return {
      parts,
      pausedUntil,
      result,
      isSettled,
      isSolved: () => parts.every((part, i) => part.checked && judged(i)?.result === "right"),
      rightParts: () => count("right"),
      verdict: (i) => (parts[i].checked ? judged(i) : undefined),

      answer(i, answer) {
        Object.assign(parts[i], { answer, checked: false });
      },

      check(i) {
        const verdict = judged(i);
        parts[i].checked = !!verdict;
        if (verdict && verdict.result !== "again" && !parts[i].first) {
          settle(i, verdict.result === "right");
          record();
        }
        return verdict;
      },

      hint(i) {
        parts[i].hinted = true;
        if (parts[i].first) return;
        task.hinted = true;
        record();
      },

      // A step whose solution she sees before she has solved it is missed.
      show(indices) {
        const wasRight = isSettled() && !count("wrong");
        for (const i of indices) {
          parts[i].shown = true;
          settle(i, false);
        }
        if (!wasRight) record();
      },

      skip() {
        if (isSettled()) return;
        task.skipped = true;
        record();
      },

      // For an exam, which is marked only when she hands it in.
      examVerdict,
      unanswered: () => parts.filter((p, i) => isBlank(p.answer) || judged(i).unread).length,
      handIn() {
        task.skipped = parts.every((part) => isBlank(part.answer));
        task.marks = [0, 0];
        problem.parts.forEach(({ points }, i) => {
          const isRight = examVerdict(i)?.result === "right";
          if (!task.skipped) settle(i, isRight);
          task.marks = [task.marks[0] + (isRight ? points : 0), task.marks[1] + points];
        });
        record();
      },
    };
  }

  return { on, shuffled };
})();
