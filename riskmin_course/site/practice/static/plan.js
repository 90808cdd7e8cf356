// Where the reader stands in a course, and what to ask her next. No page is needed.
globalThis.riskminPlan = (() => {
  const { hasOneAnswer, pausedUntil, standing } = riskminMastery;
  const EASY_FIRST = ["quiz", "calculation", "error", "derivation", "proof"];
  const BETWEEN = 3; // Other tasks, before one comes back.
  const DIAGNOSTIC_MINUTES = 15;
  const SHORT_PROBLEM = 5; // Minutes. The diagnostic takes two such, and then quiz questions.
  const REASONING_SHARE = 0.5; // Of a mock exam's time, for derivations, proofs and errors.

  const isReasoning = (item) => ["error", "derivation", "proof"].includes(item.kind);
  const isMastered = (item) => item.status === "mastered";
  const needsWork = (item) => ["missed", "nearly", "skipped"].includes(item.status);
  const lastTime = (attempts) => attempts.at(-1)?.time ?? 0;
  const minutesOf = (items) => items.reduce((sum, item) => sum + item.minutes, 0);

  // `sections` is the catalog that the build writes. An item with a `file` can be asked here.
  function create(
    sections,
    progress,
    { now = () => Date.now(), random = () => Math.random() } = {},
  ) {
    for (const section of sections) for (const item of section.items) item.section = section;
    const items = new Map(sections.flatMap((s) => s.items).map((item) => [item.id, item]));
    const askable = [...items.values()].filter((item) => item.file);

    // Gives each item its attempts and its standing.
    function update() {
      for (const item of items.values()) item.attempts = [];
      for (const attempt of progress.all()) items.get(attempt.item)?.attempts.push(attempt);
      for (const item of items.values()) {
        Object.assign(item, { parts: undefined, due: undefined }, standing(item, item.attempts));
      }
    }
    update();

    // The candidate with the least costs, compared in order. Chance breaks ties.
    function best(candidates, costs) {
      const scored = candidates.map((one) => ({ one, costs: [...costs(one), random()] }));
      const order = (a, b) => a.costs.map((cost, i) => cost - b.costs[i]).find(Boolean) ?? 0;
      return scored.sort(order)[0]?.one;
    }

    const variantsOf = (item) => (item.count ? [...Array(item.count).keys()] : [undefined]);

    // When a right answer to some variant of the item will count.
    const readyAt = (item) =>
      Math.min(...variantsOf(item).map((variant) => pausedUntil(item, item.attempts, variant)));
    const isPaused = (item) => readyAt(item) > now();
    const isDue = (item) => isMastered(item) && item.due <= now() && !isPaused(item);

    // A variant that she has not met, or else the one that she met longest ago.
    function task(item) {
      const met = (variant) => [lastTime(item.attempts.filter((a) => a.variant === variant))];
      return { id: item.id, variant: best(variantsOf(item), met), seed: random(), parts: [] };
    }

    // A section is hers once she has mastered all that the Practice page can ask of it.
    // Only if that is nothing do the answers on its own page decide.
    function progressIn(section) {
      const asked = section.items.filter((item) => item.file);
      const goals = asked.length ? asked : section.items.filter((item) => item.kind !== "code");
      const left = goals.filter((item) => !isMastered(item));
      return {
        goals,
        left,
        mastered: goals.length - left.length,
        credit: goals.reduce((sum, item) => sum + item.credit, 0),
        finished: goals.length > 0 && !left.length,
      };
    }

    // The next section that is not hers yet. After the last one come those that she left out.
    function sectionAfter(section) {
      const from = sections.indexOf(section) + 1;
      const order = [...sections.slice(from), ...sections.slice(0, from)];
      return order.find((other) => other !== section && progressIn(other).left.length);
    }

    // The section that she last worked on or, if she has it, the next one.
    function sectionAhead() {
      const tried = [...items.values()].filter((item) => item.attempts.length);
      const last = best(tried, (item) => [-lastTime(item.attempts)])?.section;
      return last && progressIn(last).left.length ? last : sectionAfter(last);
    }

    const inSections = (keys) =>
      askable.filter((item) => !keys.length || keys.includes(item.section.key));

    // With no section picked, a test leaves out the further topics, which have letters for keys.
    function testable(keys) {
      const core = askable.filter((item) => item.section.key.length > 1);
      return keys.length || !core.length ? inSections(keys) : core;
    }

    // Reviews and misses come first, then the sections in order, each from its easy tasks on.
    // `recent` holds the ids that were just asked. Returns nothing if nothing would count now.
    function next(keys, recent) {
      const open = inSections(keys).filter((i) => isDue(i) || (!isMastered(i) && !isPaused(i)));
      const skippedAt = ({ attempts }) =>
        attempts.at(-1)?.result === "skipped" ? lastTime(attempts) : 0;
      const isRecent = (item) => recent.slice(-BETWEEN).includes(item.id);
      const isUrgent = (item) =>
        (isDue(item) || item.status === "missed") && !skippedAt(item) && !isRecent(item);
      const item = best(open, (item) => [
        !isUrgent(item),
        skippedAt(item),
        sections.indexOf(item.section),
        isRecent(item) ? recent.lastIndexOf(item.id) + 1 : 0,
        EASY_FIRST.indexOf(item.kind),
        item.minutes,
        askable.indexOf(item),
      ]);
      return item && task(item);
    }

    // For a reader who wants more than she needs: what she has not done for longest.
    function extra(keys) {
      const item = best(inSections(keys), (item) => [hasOneAnswer(item), lastTime(item.attempts)]);
      return item && task(item);
    }

    // Takes the cheapest item that still fits the time, again and again. No item stands twice.
    function fill(keys, minutes, costs) {
      const chosen = [];
      for (;;) {
        const room = minutes - minutesOf(chosen);
        const left = testable(keys).filter((i) => !chosen.includes(i) && i.minutes <= room);
        const item = best(left, (item) => costs(item, chosen));
        if (!item) return askable.filter((item) => chosen.includes(item)).map(task);
        chosen.push(item);
      }
    }
    const beside = (item, chosen) => chosen.filter((other) => other.section === item.section);

    // As many sections as fit the time, first those that she has practiced least.
    const diagnostic = (keys) =>
      fill(keys, DIAGNOSTIC_MINUTES, (item, chosen) => [
        item.kind !== (chosen.length < 2 ? "calculation" : "quiz"),
        item.minutes > SHORT_PROBLEM,
        beside(item, chosen).length,
        item.section.items.filter((other) => other.status !== "new").length,
        isPaused(item),
        isMastered(item),
      ]);

    // The sections get even shares of the time, and quiz questions fill the gaps.
    const exam = (keys, minutes) =>
      fill(keys, minutes, (item, chosen) => {
        const reasoned = minutesOf(chosen.filter(isReasoning));
        const wantsReasoning = reasoned < REASONING_SHARE * minutes;
        const hasProof = chosen.some((other) => other.kind === "proof");
        const hasDerivation = chosen.some((other) => other.kind === "derivation");
        return [
          wantsReasoning && !isReasoning(item),
          minutesOf(beside(item, chosen)),
          !wantsReasoning && isReasoning(item),
          item.kind === "quiz",
          isPaused(item),
          !hasDerivation && item.kind !== "derivation",
          !hasProof && item.kind !== "proof",
        ];
      });

    return {
      sections,
      items,
      update,
      task,
      readyAt,
      isDue,
      progressIn,
      sectionAfter,
      sectionAhead,
      inSections,
      next,
      extra,
      diagnostic,
      exam,
      due: () => askable.filter(isDue),
      missed: () => askable.filter(needsWork),
      // What to read for, the latest first. This includes the exercises of the sections.
      weak: () =>
        [...items.values()]
          .filter(needsWork)
          .sort((a, b) => lastTime(b.attempts) - lastTime(a.attempts)),
    };
  }

  return { create };
})();
