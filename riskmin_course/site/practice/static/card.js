// One task on the Practice page: to practice it, to answer it in an exam, or to review it after.
// Each view takes what riskminDesk.workOn returns, and gives the elements of the card.
globalThis.riskminCard = (() => {
  const { make, button, math, typeset, announce, spoken, show, connect, clockTime } = riskminFields;
  const { plan, reading, heading, buttons, counted } = riskminDesk;
  const DAY = 24 * 60 * 60_000;
  const html = (innerHTML, className = "") => make("div", { innerHTML, className });

  const hasSteps = ({ parts }) => parts.length > 1 && parts.some((part) => part.solution);

  function fieldsOf({ task, problem, work }, changed) {
    return problem.parts.map((part, i) => {
      const count = (part.options ?? part.steps ?? []).length;
      const mixed = part.shuffle || part.kind === "proof";
      const prompt = make("span", { innerHTML: part.prompt || "Choose one." });
      if (hasSteps(problem)) prompt.prepend(make("b", {}, `Step ${i + 1}. `));
      const build = { choice: riskminFields.choiceField, proof: riskminProofField }[part.kind];
      const field = (build ?? riskminFields.typedField)(part, {
        answer: work.parts[i].answer,
        order: mixed ? riskminWork.shuffled(count, task.seed) : [...Array(count).keys()],
        prompt,
        onChange(answer) {
          work.answer(i, answer);
          show(field);
          changed();
        },
      });
      return field;
    });
  }

  // A part's own solution. Where nothing is written for it, its key has to do.
  function solutionOf(part, problem) {
    if (part.kind === "proof") {
      const steps = part.steps.filter((step) => step.needs);
      return [make("ol", {}, ...steps.map(({ text }) => make("li", { innerHTML: text })))];
    }
    if (part.solution) return [html(part.solution)];
    if (part.kind === "choice" && (!problem.solution || part.shuffle !== undefined)) {
      const { text, why } = part.options.find((option) => option.correct);
      return [html(`<p><b>${text}</b></p>${why}`)];
    }
    if (problem.solution) return [];
    return [make("p", {}, math(part.tex ?? String(Number(part.key.toPrecision(6)))))];
  }

  function aside(title, className, ...children) {
    const name = make("p", { className: "list-title" }, title);
    return make("div", { className: `aside ${className}`, tabIndex: -1 }, name, ...children);
  }

  function wholeSolution({ item, problem }, withParts) {
    const parts = withParts ? problem.parts.flatMap((part) => solutionOf(part, problem)) : [];
    const written = parts.length > 0 || problem.solution;
    return [
      written && make("h3", { tabIndex: -1 }, withParts ? "Solution" : "What this shows"),
      ...parts,
      html(problem.solution),
      make("p", {}, "Read: ", reading(item)),
    ].filter(Boolean);
  }

  function opening({ item, problem }, place) {
    const time = item.kind !== "quiz" && `about ${item.minutes} min`;
    const facts = [place, item.kind === "derivation" && "Derivation", time]
      .filter(Boolean)
      .join(" · ");
    return [
      heading(item.title),
      facts && make("p", { className: "context" }, facts),
      html(problem.statement, "statement"),
    ].filter(Boolean);
  }

  // How far she is in a section.
  function meter(section) {
    const { goals, mastered, credit } = plan.progressIn(section);
    return [
      make("span", {}, section.title),
      make("progress", { value: credit, max: goals.length || 1, "aria-hidden": true }),
      make("span", { className: "count" }, `${mastered} of ${goals.length}`),
    ];
  }

  function outcomeOf({ item, work }) {
    const { length } = work.parts;
    const share = length > 1 && `${work.rightParts()} of ${length} parts right at the first try.`;
    if (!work.isSolved()) return work.isSettled() && share && work.rightParts() ? share : "";
    if (work.result() === "wrong")
      return `Solved. ${share || ""} It will come back for another try.`;
    if (work.result() === "helped")
      return "Solved with a hint. It will come back for a try without.";
    if (work.result() !== "right") {
      if (item.status === "mastered") return "Solved again.";
      const from = clockTime(Math.max(work.pausedUntil(), Date.now()));
      return `Solved, but you saw this answer a short while ago. It counts again from ${from}.`;
    }
    if (item.status !== "mastered") {
      return "Solved at the first try. One more like it, and it is mastered.";
    }
    const days = counted(Math.max(1, Math.round((item.due - Date.now()) / DAY)), "day");
    const section = plan.progressIn(item.section).finished ? `You have ${item.section.name}.` : "";
    return `Solved at the first try, and mastered. It comes back for review in ${days}. ${section}`;
  }

  // `onward` is { label, go }. `another`, if given, starts a fresh variant.
  function practice(loaded, { place, save, onward, another }) {
    const { task, item, problem, work } = loaded;
    const stepwise = hasSteps(problem);
    const everyPart = [...problem.parts.keys()];
    const fields = fieldsOf(loaded, () => update());
    const standing = make("p", { className: "meter" });
    const outcome = make("p", { className: "outcome" });
    const note = make("p", { className: "answer-note" });
    const worked = make("div", { className: "worked" });

    // Under each part: first its hint, and then its solution.
    const helps = problem.parts.map((part, i) => {
      const box = make("div");
      const help = button("", () => {
        if (part.hint && !work.parts[i].hinted) work.hint(i);
        else work.show([i]);
        update();
        box.lastElementChild?.focus();
      });
      const row = buttons(stepwise && make("button", { type: "submit" }, "Check"), help);
      row.classList.add("step");
      fields[i].append(box, row);
      return () => {
        const { hinted, shown } = work.parts[i];
        if (hinted && part.hint && !box.querySelector(".hint-text")) {
          box.prepend(aside("Hint", "hint-text", html(part.hint)));
        }
        if (shown && stepwise && !box.querySelector(".step-text")) {
          box.append(aside(`Solution of step ${i + 1}`, "step-text", ...solutionOf(part, problem)));
        }
        const offersHint = part.hint && !hinted;
        help.textContent = offersHint ? "Hint" : "Show this step";
        if (stepwise) help.ariaLabel = `${help.textContent}, step ${i + 1}`;
        help.hidden = shown || !(offersHint || stepwise);
        row.hidden = work.verdict(i)?.result === "right" || (!stepwise && help.hidden);
        typeset(box);
      };
    });

    const check = make("button", { type: "submit" }, "Check");
    const reveal = button("Show the solution", () => {
      work.show(everyPart);
      update();
      (fields[0].querySelector(".step-text") ?? worked.querySelector("h3"))?.focus();
    });
    const again = button("Another like it", another);
    const next = button("", () => {
      work.skip();
      onward.go();
    });

    function update() {
      const isShown = work.parts.every((part) => part.shown);
      const isOver = isShown || work.isSolved();
      for (const updateHelp of helps) updateHelp();
      if (isShown && !worked.hasChildNodes()) {
        worked.append(...wholeSolution(loaded, !stepwise));
        typeset(worked);
      }
      standing.replaceChildren(...meter(item.section));
      outcome.textContent = outcomeOf(loaded).trim();
      const isEarly = !work.parts.some((part) => part.first) && work.pausedUntil() > Date.now();
      const early =
        "You saw this answer a short while ago, so it counts again only from " +
        `${clockTime(work.pausedUntil())}.`;
      const isSaved = save();
      const warning = task.attempt || !isSaved ? riskminProgress.warning() : "";
      note.textContent = warning || (isEarly && item.status !== "mastered" ? early : "");
      reveal.hidden = isShown;
      check.hidden = stepwise || work.isSolved();
      check.className = isOver ? "" : "main";
      next.className = isOver ? "main" : "";
      next.textContent =
        isOver || work.isSettled() || work.result() === "wrong" ? onward.label : "Skip";
      again.hidden = !another || next.textContent === "Skip" || riskminMastery.hasOneAnswer(item);
    }

    const form = make("form", {}, ...fields, outcome, note, buttons(check, reveal));
    connect(form, work.check, () => {
      update();
      markStep();
      if (work.isSolved()) next.focus();
      return `${outcome.textContent} ${note.textContent}`.trim();
    });
    // In a proof, the first step that fails is marked.
    function markStep() {
      for (const i of everyPart) {
        fields[i]
          .querySelector(".proof-built")
          ?.children[work.verdict(i)?.at]?.classList.add("fails");
      }
    }
    for (const i of everyPart) show(fields[i], work.verdict(i));
    markStep();
    update();
    return [standing, ...opening(loaded, place), form, worked, buttons(again, next)];
  }

  // No verdict, no hint and no solution. Enter moves on to the next box.
  function exam(loaded, { place, save }) {
    const form = make("form", {}, ...fieldsOf(loaded, save));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("keydown", ({ key, target }) => {
      if (key !== "Enter" || !target.matches("input[type=text]")) return;
      const answer = target.closest(".answer");
      announce(spoken(answer.querySelector(".preview")));
      answer.nextElementSibling?.querySelector("input")?.focus();
    });
    const points = loaded.problem.parts.reduce((sum, part) => sum + part.points, 0);
    return [...opening(loaded, `${place} · ${counted(points, "point")}`), form];
  }

  function review(loaded, { place }) {
    const { problem, work } = loaded;
    const fields = fieldsOf(loaded, () => {});
    fields.forEach((field, i) => {
      const verdict = work.examVerdict(i);
      if (verdict?.unread) show(field, { result: "wrong", why: "This could not be read." });
      else show(field, verdict ?? { why: "No answer." });
      for (const control of field.querySelectorAll("input, button")) control.disabled = true;
      if (!hasSteps(problem)) return;
      const solution = solutionOf(problem.parts[i], problem);
      field.append(aside(`Solution of step ${i + 1}`, "step-text", ...solution));
    });
    const worked = make(
      "div",
      { className: "worked" },
      ...wholeSolution(loaded, !hasSteps(problem)),
    );
    return [...opening(loaded, place), ...fields, worked];
  }

  return { practice, exam, review, meter };
})();
