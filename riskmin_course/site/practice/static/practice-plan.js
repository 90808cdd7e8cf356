// What the book offers, where the reader stands, and what to ask her next.
window.riskminPlan = (() => {
  const DIAGNOSTIC_MINUTES = 15;
  const SHORT_PROBLEM = 5; // Minutes. The diagnostic takes two such, and then quiz questions.
  const PAUSE = 3; // Other tasks, before one comes back.

  const sections = JSON.parse(document.getElementById("catalog").textContent);
  for (const section of sections) for (const item of section.items) item.section = section;
  const items = new Map(sections.flatMap((s) => s.items).map((item) => [item.id, item]));
  const askable = [...items.values()].filter((item) => item.variants || item.problem);

  // Gives each item its attempts and its status.
  function update() {
    for (const item of items.values()) item.attempts = [];
    for (const attempt of riskminProgress.all()) items.get(attempt.item)?.attempts.push(attempt);
    for (const item of items.values()) {
      const results = item.attempts.map((a) => a.result).filter((r) => r !== "skipped");
      const streak = results.length - 1 - results.lastIndexOf("wrong");
      if (!results.length) item.status = "new";
      else if (!streak) item.status = "missed";
      else item.status = streak >= (item.kind === "problem" ? 2 : 1) ? "mastered" : "started";
    }
  }
  document.addEventListener("riskmin-progress", update);
  update();

  // The candidate with the least costs, compared in order. Chance breaks ties.
  function best(candidates, costs) {
    const scored = candidates.map((one) => ({ one, costs: [...costs(one), Math.random()] }));
    const order = (a, b) => a.costs.map((cost, i) => cost - b.costs[i]).find(Boolean) ?? 0;
    return scored.sort(order)[0]?.one;
  }
  const lastTime = (attempts) => attempts.at(-1)?.time ?? 0;
  const need = (item) => ({ missed: 0, new: 1, started: 1, mastered: 2 })[item.status];

  // A variant that she has not met, or else the one that she met longest ago.
  function task(item) {
    if (!item.variants) return { id: item.id };
    const met = (variant) => [lastTime(item.attempts.filter((a) => a.variant === variant))];
    return { id: item.id, variant: best([...Array(item.count).keys()], met) };
  }

  // With no section picked, all but the further topics, which have letters for keys.
  function pool(keys) {
    const wanted = (key) => (keys.length ? keys.includes(key) : key.length > 1);
    const found = askable.filter((item) => wanted(item.section.key));
    return found.length ? found : askable;
  }

  // `recent` holds the ids that were just asked. Problems and questions take turns.
  function next(keys, recent) {
    const lastKind = items.get(recent.at(-1))?.kind ?? "quiz";
    const costs = (item) => [
      recent.slice(-PAUSE).includes(item.id),
      // A problem has fresh numbers to offer even when it is mastered.
      item.kind === "problem" ? Math.min(need(item), 1) : need(item),
      item.kind === lastKind,
      need(item),
      lastTime(item.attempts),
    ];
    return task(best(pool(keys), costs));
  }

  // As many sections as fit the time, first those that she has practiced least.
  function diagnostic(keys) {
    const chosen = [];
    const tried = (section) => section.items.filter((item) => item.status !== "new").length;
    const costs = (item) => [
      chosen.filter((other) => other.section === item.section).length,
      tried(item.section),
      need(item),
    ];
    let minutes = DIAGNOSTIC_MINUTES;
    for (;;) {
      const left = pool(keys).filter((item) => !chosen.includes(item) && item.minutes <= minutes);
      const kind = chosen.length < 2 ? "problem" : "quiz";
      const item = best(left, (i) => [i.kind !== kind, i.minutes > SHORT_PROBLEM, ...costs(i)]);
      if (!item) return askable.filter((i) => chosen.includes(i)).map(task);
      chosen.push(item);
      minutes -= item.minutes;
    }
  }

  const missed = () => askable.filter((item) => item.status === "missed");

  async function problem({ id, variant }) {
    const item = items.get(id);
    if (item.problem) return item.problem;
    const bytes = Uint8Array.from(atob(item.variants), (letter) => letter.charCodeAt(0));
    const text = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
    return (await new Response(text).json())[variant];
  }

  return { sections, items, task, next, diagnostic, missed, problem };
})();
