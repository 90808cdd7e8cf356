// Judge typed answers, for the Practice page and for the boxes and quizzes of a section.
window.riskminAnswers = (() => {
  const DECIMAL = String.raw`([-+]?(?:\d+\.?\d*|\.\d+))`;
  const NUMBER = new RegExp(`^${DECIMAL}(?:/${DECIMAL})?$`);

  // Returns { value, places }, or nothing. A space within digits stays: 1 1/2 is not 11/2.
  function read(typed) {
    const text = typed
      .trim()
      .replace(/[−–—‐‑]/g, "-")
      .replace(/,/g, ".")
      .replace(/\s*([-+/])\s*/g, "$1")
      .replace(/^(-?\d{1,3})\s(?=\d{3}(\.\d*)?$)/, "$1");
    const [, top, bottom] = NUMBER.exec(text) ?? [];
    const value = top / (bottom ?? 1);
    if (!Number.isFinite(value)) return undefined;
    return { value, places: bottom ? Infinity : (top.split(".")[1] ?? "").length };
  }

  // Returns { result, why }. The result "again" costs no attempt.
  function judge(typed, { key, decimals, slips = [] }) {
    const again = (why) => ({ result: "again", why });
    const number = read(typed);
    if (!number) return again("Type one number, such as −14/3 or 4.67.");
    const { value, places } = number;
    const within = (target, error) => Math.abs(value - target) <= error + 1e-12;
    const equals = (target) => within(target, 0.6 / 10 ** decimals);
    const rounds = (target) => value && places < decimals && within(target, 0.5 / 10 ** places);

    if (equals(key)) return { result: "right", why: "" };
    const slip = slips.find(([target]) => equals(target));
    if (slip) return { result: "wrong", why: slip[1] };
    if (rounds(key)) return again(`Close. Give ${decimals} decimals, or a fraction.`);
    if (places < Infinity && within(key, 0.99 / 10 ** decimals)) {
      return again("Close. Check how you rounded.");
    }
    if (places === 3 && Math.abs(1000 * value - key) < 1e-6 && Math.abs(key) >= 1000) {
      return again("That reads as a decimal. Leave out the mark for thousands.");
    }
    const near = slips.find(([target]) => places && rounds(target));
    return { result: "wrong", why: near?.[1] ?? (equals(-key) ? "Check the sign." : "") };
  }

  const speaker = document.body.appendChild(document.createElement("div"));
  speaker.className = "visually-hidden";
  speaker.setAttribute("role", "status");
  // A new node each time, so that the same words are spoken again.
  function announce(text) {
    speaker.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
  }

  // Shows a verdict in an .answer, and returns its words. `why` is HTML, and always the book's.
  function show(answer, { result = "", why = "" } = {}) {
    const verdict = answer.querySelector(".verdict");
    const word = { right: "Right.", wrong: "Not right." }[result];
    answer.dataset.result = result;
    verdict.innerHTML = word ? `<b>${word}</b> ${why}` : why;
    answer.querySelector("input:not([type])")?.setAttribute("aria-invalid", result === "wrong");
    const words = verdict.textContent;
    if (verdict.querySelector(".math")) riskminMath.typeset(verdict);
    return words;
  }

  // Enter or the button judges each .answer that is filled in and has no verdict yet.
  // `check(answer, value)` gives the verdict; `after()` may return more words to announce.
  function connect(form, check, after = () => "") {
    const answers = [...form.querySelectorAll(".answer")];
    const field = (answer) => answer.querySelector("input:not([type]), :checked");
    form.addEventListener("input", ({ target }) => show(target.closest(".answer")));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const filled = answers.filter((answer) => field(answer)?.value.trim());
      const due = filled.filter((answer) => !answer.dataset.result);
      const words = due.map((answer) => {
        const name = answers.length > 1 ? `Answer ${answers.indexOf(answer) + 1}: ` : "";
        return name + show(answer, check(answer, field(answer).value));
      });
      const open = answers.filter((answer) => answer.dataset.result !== "right");
      const next = open.find((a) => due.includes(a)) ?? open.find((a) => !filled.includes(a));
      const target = next && (field(next) ?? next.querySelector("input"));
      target?.focus();
      if (next?.dataset.result === "wrong") target.select();
      announce([...words, after()].join(" ").trim() || "Give a new answer first.");
    });
  }

  return { judge, connect, announce };
})();

// In a section. Each box counts once a visit, and not after its solution was opened.
for (const form of document.querySelectorAll(".exercise form.answers")) {
  const counted = new Set();
  const solution = form.closest(".exercise").nextElementSibling;
  let opened = false;
  for (const box of form.querySelectorAll("input")) {
    const last = riskminProgress.all().findLast((attempt) => attempt.item === box.dataset.item);
    if (last?.result === "right") box.placeholder = "solved";
  }
  if (solution?.matches(".solution")) solution.addEventListener("click", () => (opened = true));
  riskminAnswers.connect(form, (answer, typed) => {
    const { item, key, decimals } = answer.querySelector("input").dataset;
    const verdict = riskminAnswers.judge(typed, { key: +key, decimals: +decimals });
    if (verdict.result !== "again" && !counted.has(item) && !opened) {
      counted.add(item);
      riskminProgress.record(item, verdict.result);
    }
    return verdict;
  });
}

// A quiz question counts the first option that she ever opens.
for (const note of document.querySelectorAll(".quiz .first-choice")) {
  const { item } = note.dataset;
  const quiz = note.closest(".quiz");
  const first = () => riskminProgress.all().find((a) => a.item === item && a.result !== "skipped");
  const update = () => {
    note.dataset.result = first()?.result ?? "";
    note.textContent = note.dataset.result && `first choice ${note.dataset.result}`;
  };
  quiz.querySelector(".admonition-title").append(" ", note);
  for (const option of quiz.querySelectorAll("details")) {
    // Not "toggle", which also follows printing and a search in the page.
    option.querySelector("summary").addEventListener("click", () => {
      if (first()) return;
      const right = option.querySelector("summary + * strong")?.textContent === "Correct.";
      riskminProgress.record(item, right ? "right" : "wrong");
      riskminAnswers.announce(note.textContent);
    });
  }
  document.addEventListener("riskmin-progress", update);
  update();
}
