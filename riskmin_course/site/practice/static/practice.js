// The Practice page: decide what the card shows, free practice or a test, and keep both stored.
(() => {
  const { make, button, typeset, clockTime } = riskminFields;
  const { element, plan, workOn, exists, slot, heading, buttons, counted } = riskminDesk;
  const card = element("task");
  const SECOND_TAP = 400; // Milliseconds after a step, in which a tap belongs to the one before.
  const [freeSlot, testSlot] = [slot("practice"), slot("test")];
  const known = (keys) => plan.sections.map(({ key }) => key).filter((key) => keys.includes(key));

  // Free practice has the picked `keys`, the `recent` ids, and a `task` or else the key of the
  // section that she has just `finished`. `view` is "free", "test" or "setup".
  const free = { keys: [], recent: [], view: "free", ...freeSlot.load() };
  free.keys = known(free.keys);
  if (!exists(free.task)) free.task = undefined;

  function storedTest() {
    const stored = testSlot.load();
    const tasks = Array.isArray(stored?.tasks) ? stored.tasks.filter(exists) : [];
    if (!tasks.length) return undefined;
    return { ...stored, tasks, at: Math.min(stored.at, tasks.length - (stored.ended ? 0 : 1)) };
  }
  let test = storedTest();
  const isRunning = () => test && !test.ended;

  // Each tab has its own free task. Tabs share the test, so each writes only its own changes.
  let savedTest = JSON.stringify(test);
  function save() {
    if (JSON.stringify(test) !== savedTest && testSlot.save(test)) savedTest = JSON.stringify(test);
    return freeSlot.save(free) && JSON.stringify(test) === savedTest;
  }

  function turnTo(view, changes = {}) {
    Object.assign(free, { view }, changes);
    return draw();
  }
  function begin(task) {
    if (free.task) free.recent = [...free.recent.slice(-9), free.task.id];
    return turnTo("free", { task, finished: undefined });
  }
  function start(newTest) {
    test = newTest;
    return turnTo("test");
  }
  const leave = () => turnTo("free");

  // She is told of a section as soon as it is hers, also if other sections are picked.
  function advance({ item, work }) {
    const isNews = work.result() === "right" && free.task.wasOpen;
    const finished = isNews && plan.progressIn(item.section).finished;
    free.recent = [...free.recent.slice(-9), item.id];
    return turnTo("free", { task: undefined, finished: finished ? item.section.key : undefined });
  }

  function pick(keys) {
    const section = free.task && plan.items.get(free.task.id).section;
    const keepsTask = section && (!keys.length || keys.includes(section.key));
    Object.assign(free, { keys, task: keepsTask ? free.task : undefined, finished: undefined });
    picker.set(keys);
  }
  function goOnTo(section) {
    pick(free.keys.length && !free.keys.includes(section.key) ? [section.key] : free.keys);
    begin(plan.next([section.key], free.recent));
  }

  function nextSteps(section) {
    const after = plan.sectionAfter(section);
    const more = plan.extra(free.keys.length ? free.keys : [section.key]);
    const words = after
      ? ["The next step is to read ", make("a", { href: after.url }, after.title), "."]
      : ["No other section is left. A mock exam shows whether it all holds together."];
    return [
      make("p", {}, ...words),
      buttons(
        after && button(`Practice ${after.name}`, () => goOnTo(after), "main"),
        !after && !isRunning() && button("Take a mock exam", () => turnTo("setup"), "main"),
        more && button("One more problem", () => begin(more)),
      ),
    ];
  }

  // Says what she has shown, and no more.
  function finishedView(sections) {
    const goals = sections.flatMap((section) => plan.progressIn(section).goals);
    const kinds = [
      ["quiz", "quiz question"],
      ["exercise", "exercise answer"],
      ["calculation", "calculation"],
      ["error", "find-the-error problem"],
      ["derivation", "derivation"],
      ["proof", "proof"],
    ];
    const shown = kinds.flatMap(([kind, noun]) => {
      const count = goals.filter((item) => item.kind === kind).length;
      return count ? [counted(count, noun)] : [];
    });
    const list = (words) => new Intl.ListFormat("en").format(words);
    const names =
      sections.length > 4 ? `all ${sections.length} sections` : list(sections.map((s) => s.name));
    const due = Math.min(...goals.filter((item) => item.file).map((item) => item.due));
    const day = new Date(Math.max(due, Date.now())).toLocaleDateString("en", {
      month: "long",
      day: "numeric",
    });
    const review = Number.isFinite(due) ? ` Your first review is due on ${day}.` : "";
    return [
      sections.length === 1 && make("p", { className: "meter" }, ...riskminCard.meter(sections[0])),
      heading(`You have ${names}`),
      make("p", {}, `You have mastered ${list(shown)}.${review}`),
      ...nextSteps(sections.at(-1)),
    ];
  }

  // Nothing would count now: what is left must wait, or stands on the section's own page.
  function waitingView(section) {
    const { left } = plan.progressIn(section);
    const asked = left.filter((item) => item.file);
    const from = Math.min(...asked.map(plan.readyAt));
    const link = make("a", { href: section.url }, section.title);
    const words = asked.length
      ? [
          `You have ${counted(asked.length, "task")} left here, and saw the answer a short while ` +
            `ago. To tell knowing from remembering, a new try counts from ${clockTime(from)}.`,
        ]
      : ["This section's tasks stand on its own page: ", link, "."];
    const view = make("p", {}, ...words);
    if (asked.length) setTimeout(() => view.isConnected && draw(false), from - Date.now() + 1000);
    const after = plan.sectionAfter(section);
    const more = plan.extra([section.key]);
    return [
      make("p", { className: "meter" }, ...riskminCard.meter(section)),
      heading(asked.length ? "Time for a pause" : "Go to the section"),
      view,
      buttons(
        after && button(`Practice ${after.name}`, () => goOnTo(after), "main"),
        more && button("One more problem", () => begin(more)),
      ),
    ];
  }

  async function freeView() {
    const finished = plan.sections.find(({ key }) => key === free.finished);
    if (finished && plan.progressIn(finished).finished) return finishedView([finished]);
    free.task ??= plan.next(free.keys, free.recent);
    if (free.task) {
      const loaded = await workOn(free.task);
      loaded.task.wasOpen ??= loaded.item.status !== "mastered";
      const place = plan.isDue(loaded.item) && "Review";
      return riskminCard.practice(loaded, {
        place,
        save,
        onward: { label: "Next", go: () => advance(loaded) },
        another: () => begin(plan.task(loaded.item)),
      });
    }
    const picked = plan.sections.filter(({ key }) => !free.keys.length || free.keys.includes(key));
    const open = picked.find((section) => plan.progressIn(section).left.length);
    const hers = picked.filter((section) => plan.progressIn(section).finished);
    if (open) return waitingView(open);
    return hers.length ? finishedView(hers) : [heading("There is nothing to practice here yet")];
  }

  function view() {
    if (free.view === "setup") return riskminTests.examSetup(free.keys, { start, leave });
    if (free.view === "test") return riskminTests.view(test, { save, leave, redraw: () => draw() });
    return freeView();
  }

  const failureView = () => [
    heading("The problem did not load"),
    make("p", {}, "Check your connection. If the site was updated meanwhile, reload the page."),
    buttons(button("Try again", () => draw(), "main")),
  ];

  let draws = 0;
  async function draw(focus = true) {
    const thisDraw = ++draws;
    const isCurrent = () => thisDraw === draws;
    // The second tap of a double tap would land on whatever comes to lie under the finger.
    document.body.classList.toggle("stepping", focus);
    setTimeout(() => isCurrent() && document.body.classList.remove("stepping"), SECOND_TAP);
    card.inert = true;
    let elements;
    try {
      elements = await view();
    } catch (error) {
      if (!(error instanceof Event)) reportError(error);
      elements = failureView();
    }
    if (!isCurrent()) return;
    card.replaceChildren(...elements.filter(Boolean));
    card.inert = false;
    const task = { free: free.task, test: test?.tasks[test.at] }[free.view];
    Object.assign(card.dataset, { item: task?.id ?? "", variant: task?.variant ?? "" });
    save();
    updateTests();
    if (focus) {
      card.querySelector("h2").focus({ preventScroll: true });
      card.scrollIntoView({ behavior: "instant" });
    }
    await typeset(card);
  }

  // While a test runs, no other can start and take its place.
  function updateTests() {
    const round = (name, items) => start(riskminTests.round(name, items.map(plan.task)));
    const [due, missed] = [plan.due(), plan.missed()];
    const name = test?.name.toLowerCase();
    const diagnostic = () => start(riskminTests.round("Diagnostic", plan.diagnostic(free.keys)));
    const offers = isRunning()
      ? [
          free.view === "test"
            ? button(`Put the ${name} aside`, leave)
            : button(`Resume the ${name}`, () => turnTo("test"), "main"),
        ]
      : [
          due.length && button(`Review (${due.length})`, () => round("Review", due), "main"),
          plan.diagnostic(free.keys).length && button("15-minute diagnostic", diagnostic),
          plan.inSections([]).length && button("Mock exam", () => turnTo("setup")),
          missed.length &&
            button(`Retry what I missed (${missed.length})`, () => round("Retry", missed)),
          test?.minutes && free.view !== "test" && button("My last exam", () => turnTo("test")),
        ];
    element("tests").replaceChildren(...offers.filter(Boolean));
  }

  const picker = riskminDesk.sectionPicker(free.keys, (keys) => {
    pick(keys);
    if (free.view === "test" && isRunning()) return save();
    free.view = "free";
    draw(false);
  });
  element("choice").append(picker.fold);

  element("report").addEventListener("click", ({ target }) => {
    if (target.matches("button")) begin(plan.task(plan.items.get(target.value)));
  });
  document.addEventListener("riskmin-progress", updateTests);
  document.addEventListener("riskmin-erased", () => {
    test = undefined;
    Object.assign(free, { view: "free", recent: [], task: undefined, finished: undefined });
    draw(false);
  });

  // Another tab has worked on the test. Follow it, or this tab would write over its answers.
  function followTest() {
    const stored = storedTest();
    if (JSON.stringify(stored) === savedTest) return;
    test = stored;
    savedTest = JSON.stringify(test);
    if (free.view !== "test") return updateTests();
    if (!test) free.view = "free";
    draw(false);
  }
  addEventListener("storage", ({ key }) => key === testSlot.key && followTest());
  addEventListener("pageshow", ({ persisted }) => persisted && followTest());

  // A link from a section picks it. The query then goes, so that a reload does not pick it again.
  const asked = known(new URLSearchParams(location.search).getAll("section"));
  if (asked.length) pick(asked);
  if (location.search) history.replaceState(history.state, "", location.pathname + location.hash);
  const showsResult = test && free.view === "test" && !asked.length;
  free.view = isRunning() || showsResult ? "test" : "free";
  draw(false);
})();
