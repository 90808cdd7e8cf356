// The answer boxes and the quiz questions on a section's own page.
(() => {
  const { make, equip, show, connect, announce, nameFormulas, clockTime } = riskminFields;
  const { pausedUntil, standing, PAUSE } = riskminMastery;
  const progress = riskminProgress;

  const isMastered = (item) => standing(item, progress.of(item.id)).status === "mastered";
  const pauseEnd = (item) => pausedUntil(item, progress.of(item.id));
  const record = (item, result) => progress.record({ item: item.id, result });

  // Looks within a minute are one look.
  function recordLook(item) {
    if (pauseEnd(item) < Date.now() + PAUSE - 60_000) record(item, "helped");
  }

  // A solution written as a plain fold carries no mark. It follows its exercise, or ends it.
  function solutionsOf(form) {
    const marks = document.querySelectorAll(`[data-solves="${CSS.escape(form.dataset.exercise)}"]`);
    const exercise = form.closest(".exercise");
    const plain = [exercise.nextElementSibling, form.previousElementSibling];
    const folds = [...marks].map((mark) => mark.closest("details"));
    return (marks.length ? folds : plain).filter((fold) => fold?.matches("details"));
  }

  function runBoxes(form) {
    const note = form.appendChild(make("p", { className: "answer-note" }));
    const boxes = [...form.querySelectorAll(".answer")].map((answer) => {
      const part = JSON.parse(answer.dataset.key);
      const item = { id: answer.dataset.item, kind: "exercise" };
      const input = equip(answer, part).querySelector("input");
      if (isMastered(item)) {
        input.placeholder = "solved";
        answer.classList.add("solved");
      }
      input.addEventListener("input", () => show(answer));
      return { part, item, input };
    });

    // A look at the solution is recorded, so that it outlasts a reload.
    const solutions = solutionsOf(form);
    function noteLook() {
      for (const { item } of boxes) if (!isMastered(item)) recordLook(item);
    }
    for (const solution of solutions) solution.addEventListener("toggle", noteLook);

    let countsFrom = 0;
    function check(index) {
      const { part, item, input } = boxes[index];
      const verdict = riskminJudge.judge(input.value, part);
      if (!verdict || verdict.result === "again" || isMastered(item)) return verdict;
      if (solutions.some((solution) => solution.open)) noteLook();
      if (verdict.result === "right" && pauseEnd(item) > Date.now()) countsFrom = pauseEnd(item);
      else record(item, verdict.result);
      return verdict;
    }
    connect(form, check, () => {
      const looked =
        "You have seen the solution, so this does not count yet. " +
        `Close it, and answer again after ${clockTime(countsFrom)}.`;
      note.textContent = countsFrom ? looked : progress.warning();
      countsFrom = 0;
      return note.textContent;
    });
  }

  // The first option that she opens is her answer. To open more is to look.
  function runQuestion(badge) {
    const item = { id: badge.dataset.item, kind: "quiz" };
    const quiz = badge.closest(".quiz");
    const note = quiz.appendChild(make("p", { className: "answer-note" }));
    const first = () => progress.of(item.id).find((a) => ["right", "wrong"].includes(a.result));
    function update() {
      badge.dataset.result = isMastered(item) ? "right" : (first()?.result ?? "");
      const isMended = isMastered(item) && first().result === "wrong";
      badge.textContent = isMended ? "mastered" : first() ? `first choice ${first().result}` : "";
    }
    quiz.querySelector(".admonition-title")?.append(" ", badge);

    // Not "toggle", which also follows printing and a search in the page.
    for (const summary of quiz.querySelectorAll("details > summary")) {
      summary.addEventListener("click", () => {
        const fold = summary.parentElement;
        const isPaused = pauseEnd(item) > Date.now();
        if (fold.open || (isMastered(item) && isPaused)) return;
        const isAnswer = fold.matches(".quiz-option") && !quiz.querySelector("details[open]");
        if (isAnswer && !isPaused && !isMastered(item)) {
          record(item, fold.matches(".quiz-right") ? "right" : "wrong");
        } else recordLook(item);
        note.textContent = progress.warning();
        announce(`${badge.textContent} ${note.textContent}`);
      });
    }
    document.addEventListener("riskmin-progress", update);
    update();
  }

  document.querySelectorAll("form.answers").forEach(runBoxes);
  document.querySelectorAll(".quiz .first-choice").forEach(runQuestion);
  nameFormulas(document.body);
})();
