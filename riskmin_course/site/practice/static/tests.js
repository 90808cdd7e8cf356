// The views of a test: a mock exam, or a round (the diagnostic, a retry or a review).
//
// A test is plain data: { name, tasks, at, started, ended }. An exam also has `minutes`, and
// `asked` if the sections could not fill that time. Each view takes the test and the page's
// actions, changes the test as she works, and gives the elements of the card.
globalThis.riskminTests = (() => {
  const { make, button } = riskminFields;
  const { plan, workOn, readingList, sectionPicker, heading, buttons, counted } = riskminDesk;
  const MINUTE = 60_000;
  const LENGTHS = [15, 30, 60, 90];
  const itemOf = (task) => plan.items.get(task.id);
  const context = (text) => make("p", { className: "context" }, text);

  const round = (name, tasks) => ({ name, tasks, at: 0, started: Date.now() });

  function newExam(keys, asked) {
    const tasks = plan.exam(keys, asked);
    const minutes = tasks.reduce((sum, task) => sum + itemOf(task).minutes, 0);
    const length = minutes < 0.9 * asked ? { minutes, asked } : { minutes: asked };
    return { ...round("Mock exam", tasks), ...length };
  }

  function examSetup(chosen, { start, leave }) {
    let keys = chosen;
    const picker = sectionPicker(keys, (ticked) => {
      keys = ticked;
    });
    const lengths = LENGTHS.map((value) => {
      const radio = make("input", { type: "radio", name: "minutes", value, checked: value === 60 });
      return make("label", {}, radio, `${value} minutes`);
    });
    const fault = make("p", { role: "status" });
    const form = make(
      "form",
      {},
      picker.fold,
      make("fieldset", { className: "lengths" }, make("legend", {}, "Length"), ...lengths),
      fault,
      buttons(make("button", { className: "main" }, "Start the clock"), button("Cancel", leave)),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const exam = newExam(keys, Number(new FormData(form).get("minutes")));
      if (exam.tasks.length) start(exam);
      else fault.textContent = "No problem of these sections fits. Pick others, or more time.";
    });
    const rules =
      "You can move freely among the problems. There are no hints, and you see your marks only " +
      "when you hand in. If you close the browser, your answers are kept and the clock runs on.";
    return [heading("Mock exam"), make("p", {}, rules), form];
  }

  const timeLeft = (exam) => exam.started + exam.minutes * MINUTE - Date.now();

  function clock(exam, { redraw }) {
    const face = make("span", { role: "timer", className: "clock" });
    function tick() {
      const left = Math.ceil(timeLeft(exam) / 1000);
      const [minutes, seconds] = [Math.floor(Math.abs(left) / 60), Math.abs(left) % 60];
      face.textContent = `${minutes}:${String(seconds).padStart(2, "0")} ${left < 0 ? "over" : "left"}`;
    }
    const timer = setInterval(() => {
      if (!face.isConnected) clearInterval(timer);
      else if (timeLeft(exam) <= 0 && !exam.overtime) {
        clearInterval(timer);
        redraw();
      } else tick();
    }, 1000);
    tick();
    return face;
  }

  function goTo(test, at, { redraw }) {
    test.at = at;
    redraw();
  }

  // A button for each problem. Its name and its look say how much of it is answered.
  function jumps(exam, all, actions) {
    const row = make("nav", { className: "jumps", "aria-label": "Problems of the exam" });
    row.append(...all.map((_, at) => button(`${at + 1}`, () => goTo(exam, at, actions))));
    function update() {
      all.forEach(({ work }, at) => {
        const open = work.unanswered();
        const state = open === work.parts.length ? "blank" : open ? "begun" : "answered";
        const jump = row.children[at];
        Object.assign(jump, { className: state, ariaLabel: `Problem ${at + 1}, ${state}` });
        jump.ariaCurrent = at === exam.at ? "step" : null;
      });
    }
    update();
    return { row, update };
  }

  async function runningExam(exam, actions) {
    const all = await Promise.all(exam.tasks.map(workOn));
    function handIn() {
      for (const { work } of all) work.handIn();
      const deadline = exam.started + exam.minutes * MINUTE;
      exam.ended = exam.overtime ? Date.now() : Math.min(Date.now(), deadline);
      goTo(exam, all.length, actions);
    }
    if (timeLeft(exam) <= 0 && !exam.overtime) {
      const keepWorking = button("Keep working", () => {
        exam.overtime = true;
        actions.redraw();
      });
      return [
        context(exam.name),
        heading("Time is up"),
        make("p", {}, "Your answers are kept. If you go on, your result will show the extra time."),
        buttons(button("See my marks", handIn, "main"), keepWorking),
      ];
    }

    function askAndHandIn() {
      const open = all.reduce((sum, { work }) => sum + work.unanswered(), 0);
      const warning = open ? `Answers that are blank or cannot be read: ${open}. ` : "";
      if (confirm(`${warning}Hand in the exam?`)) handIn();
    }
    const { row, update } = jumps(exam, all, actions);
    const note = make("p", { className: "answer-note" });
    function save() {
      update();
      const loss = "This browser does not save your exam. It lasts only while this page is open.";
      note.textContent = actions.save() ? "" : loss;
    }
    save();
    const { at } = exam;
    const isLast = at === all.length - 1;
    const shorter = `These sections fill only ${exam.minutes} of the ${exam.asked} minutes.`;
    const place = `Problem ${at + 1} of ${all.length} · ${all[at].item.section.name}`;
    return [
      make("p", { className: "meter" }, make("span", {}, exam.name), clock(exam, actions)),
      exam.asked && context(shorter),
      row,
      ...riskminCard.exam(all[at], { place, save }),
      note,
      buttons(
        at > 0 && button("Previous", () => goTo(exam, at - 1, actions)),
        !isLast && button("Next", () => goTo(exam, at + 1, actions), "main"),
        button("Hand in", askAndHandIn, isLast ? "main" : ""),
      ),
    ];
  }

  async function examReview(exam, actions) {
    const loaded = await workOn(exam.tasks[exam.at]);
    const { task, item } = loaded;
    // She sees the solution now, so the same problem must not count straight after.
    if (!task.reviewed && task.attempt?.result !== "right") {
      riskminProgress.record({ item: item.id, variant: task.variant, result: "helped" });
    }
    task.reviewed = true;
    const place = `Problem ${exam.at + 1} · ${task.marks[0]} of ${counted(task.marks[1], "point")}`;
    const back = button("Back to my marks", () => goTo(exam, exam.tasks.length, actions), "main");
    return [...riskminCard.review(loaded, { place }), buttons(back)];
  }

  function endRound(test, actions) {
    test.tasks = test.tasks.filter((task, at) => at < test.at || task.attempt);
    test.ended = Date.now();
    if (test.tasks.length) goTo(test, test.tasks.length, actions);
    else actions.leave();
  }

  async function runningRound(test, actions) {
    const isLast = test.at === test.tasks.length - 1;
    function go() {
      test.at += 1;
      if (isLast) endRound(test, actions);
      else actions.redraw();
    }
    const card = riskminCard.practice(await workOn(test.tasks[test.at]), {
      place: `${test.name}, ${test.at + 1} of ${test.tasks.length}`,
      save: actions.save,
      onward: { label: isLast ? "See the summary" : "Next", go },
    });
    card.at(-1).append(button(`End the ${test.name.toLowerCase()}`, () => endRound(test, actions)));
    return card;
  }

  function resultInWords({ attempt, marks }) {
    if (marks) return `${marks[0]} of ${marks[1]}`;
    if (!attempt) return "too soon to count";
    const [right, all] = attempt.parts ?? [];
    if (right && right < all) return `${right} of ${all} parts`;
    return attempt.result === "helped" ? "with a hint" : attempt.result;
  }

  function summary(test, actions) {
    const { tasks, minutes } = test;
    const isRight = ({ marks, attempt }) =>
      marks ? marks[0] === marks[1] : attempt?.result === "right";
    const lines = tasks.map((task, at) => {
      const { section, title } = itemOf(task);
      const name = `${section.name} · ${title}`;
      const className = isRight(task) ? "right" : "wrong";
      return make(
        "li",
        {},
        minutes ? button(name, () => goTo(test, at, actions)) : make("span", {}, name),
        " ",
        make("span", { className }, resultInWords(task)),
      );
    });
    const total = (side) => tasks.reduce((sum, task) => sum + task.marks[side], 0);
    const score = minutes
      ? `${total(0)} of ${counted(total(1), "point")}`
      : `${tasks.filter(isRight).length} of ${tasks.length} right at the first try`;
    const took = Math.max(1, Math.round((test.ended - test.started) / MINUTE));
    const open = tasks.filter((task) => !isRight(task)).map(itemOf);
    const advice = open.length
      ? [make("p", {}, make("strong", {}, "Read next")), readingList(open)]
      : [make("p", {}, "There is nothing to reread.")];
    return [
      context(minutes ? `${test.name} · ${took} of ${minutes} min` : test.name),
      heading(score),
      minutes && make("p", {}, "Open a problem to see your answers beside its solution."),
      make("ul", { className: "results" }, ...lines),
      ...advice,
      buttons(button("Keep practicing", actions.leave, "main")),
    ];
  }

  function view(test, actions) {
    if (!test.ended) return test.minutes ? runningExam(test, actions) : runningRound(test, actions);
    return test.at < test.tasks.length ? examReview(test, actions) : summary(test, actions);
  }

  return { round, examSetup, view };
})();
