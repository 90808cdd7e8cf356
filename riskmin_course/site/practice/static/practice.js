// The Practice page: one task at a time, picked freely or from a round (the diagnostic, or
// what she missed). The state rides in the tab's history, so it outlasts a reload and a
// visit to a section.
(() => {
  const plan = riskminPlan;
  const { element, make, reading, readingList } = riskminReport;
  const card = element("task");
  const button = (text, onclick, className = "") =>
    make("button", { type: "button", onclick, className }, text);

  const asked = new URLSearchParams(location.search).getAll("section");
  let state = {
    keys: plan.sections.map((section) => section.key).filter((key) => asked.includes(key)),
    recent: [],
    tasks: [], // Each { id, variant, typed, result }. Free practice holds only the current one.
    at: 0,
    round: null, // { name, started, ended }
  };
  const save = () => history.replaceState({ practice: state }, "");

  // Only a task's first result counts.
  function settle(task, result) {
    if (task.result) return;
    task.result = result;
    riskminProgress.record(task.id, result, task.variant);
    save();
  }

  // A task that she leaves has been seen, and is not offered again as fresh.
  function leave() {
    const task = state.tasks[state.at];
    if (!task) return;
    settle(task, "skipped");
    state.recent = [...state.recent.slice(-9), task.id];
  }

  function begin(pick, name = null, focus = true) {
    leave();
    Object.assign(state, { tasks: pick(), at: 0, round: name && { name, started: Date.now() } });
    return draw(focus);
  }
  const practice = (focus) => begin(() => [plan.next(state.keys, state.recent)], null, focus);
  const another = (item) => begin(() => [plan.task(item)]);

  function advance() {
    if (!state.round) return practice();
    leave();
    state.at += 1;
    state.round.ended = Date.now();
    return draw();
  }

  function answerField(part, index, typed) {
    const verdict = make("div", { className: "verdict" });
    if (!part.options) {
      const input = element("box").content.firstElementChild.cloneNode();
      Object.assign(input, { name: index, value: typed ?? "" });
      const label = make("label", {}, make("span", { innerHTML: part.prompt }), input);
      return make("div", { className: "answer" }, label, verdict);
    }
    const options = part.options.map(({ text }, value) => {
      const title = `Option ${value + 1}`;
      const checked = typed === String(value);
      const radio = make("input", { type: "radio", name: index, value, title, checked });
      return make("label", {}, radio, make("span", { innerHTML: text }));
    });
    const legend = make("legend", { innerHTML: part.prompt || "Choose one." });
    return make("fieldset", { className: "answer" }, legend, ...options, verdict);
  }

  function judge(part, typed) {
    if (!part.options) return riskminAnswers.judge(typed, part);
    const { correct, feedback } = part.options[typed];
    return { result: correct ? "right" : "wrong", why: feedback };
  }

  function solutionOf({ parts, solution }) {
    const right = solution ? null : parts[0].options.find((option) => option.correct);
    const innerHTML = solution ?? `<p><b>${right.text}</b></p>${right.feedback}`;
    return [make("h3", { tabIndex: -1 }, "Solution"), make("div", { innerHTML })];
  }

  function taskView(task, problem) {
    const item = plan.items.get(task.id);
    const { round, at, tasks } = state;
    const fields = problem.parts.map((part, i) => answerField(part, i, task.typed?.[i]));
    const solution = make("div", { className: "worked" });
    const outcome = make("p", { className: "outcome" });

    const check = make("button", { className: "main" }, "Check");
    const reveal = button("Show the solution", () => {
      settle(task, "wrong");
      solution.append(...solutionOf(problem), make("p", {}, "Read: ", reading(item)));
      riskminMath.typeset(solution);
      reveal.hidden = true;
      finish();
      solution.firstChild.focus();
    });
    const again = button("Another like it", () => another(item));
    const onward = button("Skip", advance);
    again.hidden = true;
    function finish() {
      again.hidden = !!round || !item.variants;
      onward.textContent = round && at === tasks.length - 1 ? "See the summary" : "Next";
      onward.className = "main";
      check.className = "";
    }

    const form = make(
      "form",
      {},
      ...fields,
      outcome,
      make("div", { className: "buttons" }, check, reveal),
    );
    form.addEventListener("input", () => {
      task.typed = Object.fromEntries(new FormData(form));
      save();
    });
    riskminAnswers.connect(
      form,
      (field, typed) => {
        const verdict = judge(problem.parts[fields.indexOf(field)], typed);
        if (verdict.result === "wrong") {
          settle(task, "wrong");
          finish();
          check.className = "main";
          onward.className = "";
        }
        return verdict;
      },
      () => {
        if (fields.some((field) => field.dataset.result !== "right")) return "";
        settle(task, "right");
        finish();
        onward.focus();
        if (task.result !== "right")
          outcome.textContent = "Solved. It will come back for another try.";
        else if (item.status === "mastered")
          outcome.textContent = "Solved at the first try, and mastered.";
        else outcome.textContent = "Solved at the first try. One more like it, and it is mastered.";
        return outcome.textContent;
      },
    );
    if (task.result) finish();

    const place = round ? `${round.name}, ${at + 1} of ${tasks.length} · ` : "";
    const time = item.variants ? ` · about ${item.minutes} min` : "";
    return [
      make("p", { className: "context" }, place + item.section.title + time),
      make("h2", { tabIndex: -1 }, item.title ?? "Quiz question"),
      make("div", { innerHTML: problem.statement }),
      form,
      solution,
      make("div", { className: "buttons" }, again, onward),
    ];
  }

  function summaryView() {
    const { round, tasks } = state;
    const itemOf = (task) => plan.items.get(task.id);
    const open = tasks.filter((task) => task.result !== "right").map(itemOf);
    const minutes = Math.max(1, Math.round((round.ended - round.started) / 60_000));
    const lines = tasks.map((task) => {
      const { section, title = "Quiz question" } = itemOf(task);
      const result = make("span", { className: task.result }, task.result);
      return make("li", {}, make("span", {}, `${section.key} · ${title}`), " ", result);
    });
    const advice = open.length
      ? [make("p", {}, make("strong", {}, "Read next")), readingList(open)]
      : [
          make(
            "p",
            {},
            "Nothing to reread. A diagnostic starts from what you have practiced least.",
          ),
        ];
    return [
      make("p", { className: "context" }, `${round.name} · ${minutes} min`),
      make(
        "h2",
        { tabIndex: -1 },
        `${tasks.length - open.length} of ${tasks.length} right at the first try`,
      ),
      make("ul", { className: "results" }, ...lines),
      ...advice,
      make(
        "div",
        { className: "buttons" },
        button("Keep practicing", () => practice(), "main"),
      ),
    ];
  }

  async function draw(focus = true) {
    save();
    const task = state.tasks[state.at];
    card.inert = true;
    const problem = task && (await plan.problem(task));
    if (task !== state.tasks[state.at]) return;
    card.replaceChildren(...(task ? taskView(task, problem) : summaryView()));
    card.inert = false;
    Object.assign(card.dataset, { item: task?.id ?? "", variant: task?.variant ?? "" });
    if (focus) {
      card.querySelector("h2").focus({ preventScroll: true });
      card.scrollIntoView({ behavior: "instant" });
    }
    await riskminMath.typeset(card);
  }

  function updateControls() {
    element("picked").textContent = state.keys.join(", ") || "the whole course";
    const count = plan.missed().length;
    element("missed").hidden = !count;
    element("missed").textContent = `Retry what I missed (${count})`;
  }

  // A history entry from an older build of the site may name what is gone.
  const kept = history.state?.practice;
  const exists = ({ id, variant = 0 }) =>
    plan.items.has(id) && variant < (plan.items.get(id).count ?? 1);
  if (kept?.tasks.every(exists)) state = kept;

  for (const { key, title } of plan.sections) {
    const box = make("input", {
      type: "checkbox",
      value: key,
      title,
      checked: state.keys.includes(key),
    });
    element("sections").append(make("label", {}, box, make("span", {}, title)));
  }
  element("sections").onchange = ({ currentTarget }) => {
    state.keys = [...currentTarget.querySelectorAll(":checked")].map((box) => box.value);
    updateControls();
    practice(false);
  };
  element("diagnostic").onclick = () => begin(() => plan.diagnostic(state.keys), "Diagnostic");
  element("missed").onclick = () => begin(() => plan.missed().map(plan.task), "Retry");
  element("report").addEventListener("click", ({ target }) => {
    if (target.matches("button")) another(plan.items.get(target.value));
  });
  document.addEventListener("riskmin-progress", updateControls);
  // A jump to a heading starts an empty state, and Sphinx clears it as the page loads.
  for (const event of ["hashchange", "load"]) addEventListener(event, save);

  updateControls();
  if (state.tasks.length) draw(false);
  else practice(false);
})();
