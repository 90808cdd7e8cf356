// The Practice page's account of her progress, and its export, import and erasure.
window.riskminReport = (() => {
  const { sections, items } = riskminPlan;
  const element = (name) => document.getElementById(`practice-${name}`);
  const STATUS = {
    new: "not tried",
    missed: "missed",
    started: "right once",
    mastered: "mastered",
  };
  const MOST_READINGS = 5;

  // Strings among the children stay text.
  function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // A link to the result that an item trains, or to its exercise or section.
  function reading({ url, result, section }) {
    if (!result) return make("a", { href: url }, section.title);
    const link = make("a", { href: url, innerHTML: result });
    return make("span", {}, link, ` in ${section.key.replace(/^\D/, "topic $&")}`);
  }

  function readingList(missed, most = Infinity) {
    const distinct = [...new Map(missed.map((item) => [item.url, item])).values()];
    return make("ul", {}, ...distinct.slice(0, most).map((item) => make("li", {}, reading(item))));
  }

  const mastered = (some) => some.filter((item) => item.status === "mastered").length;

  function advice() {
    const missed = [...items.values()].filter((item) => item.status === "missed");
    missed.sort((a, b) => b.attempts.at(-1).time - a.attempts.at(-1).time);
    const lead = make("strong", {}, "Read next");
    if (missed.length) {
      return [make("p", {}, lead, ", for what you missed:"), readingList(missed, MOST_READINGS)];
    }
    const open = sections.find((section) => mastered(section.items) < section.items.length);
    if (!open) return [make("p", {}, "You have mastered everything here.")];
    return [make("p", {}, lead, ": ", make("a", { href: open.url }, open.title))];
  }

  function row(section) {
    const ofKind = (kind) => section.items.filter((item) => item.kind === kind);
    const lines = ofKind("problem").map((item) => {
      const start = make("button", { value: item.id, id: `start-${item.id}` }, item.title);
      return make(
        "li",
        {},
        start,
        " ",
        make("span", { className: item.status }, STATUS[item.status]),
      );
    });
    for (const [kind, name, anchor] of [
      ["quiz", "Quiz questions", "quiz"],
      ["exercise", "Answers to the exercises", "exercises"],
    ]) {
      const some = ofKind(kind);
      const link = make("a", { href: `${section.url}#${anchor}` }, name);
      const count = make("span", {}, `${mastered(some)} of ${some.length}`);
      if (some.length) lines.push(make("li", {}, link, " ", count));
    }
    const [value, max] = [mastered(section.items), section.items.length];
    const summary = make(
      "summary",
      {},
      make("span", {}, section.title),
      make("progress", { value, max, ariaHidden: "true" }),
      make("span", { className: "count" }, `${value} of ${max}`),
    );
    const id = `progress-${section.key}`;
    const open = document.getElementById(id)?.open ?? false;
    return make("details", { id, open }, summary, make("ul", {}, ...lines));
  }

  function update() {
    element("report").replaceChildren(...advice(), ...sections.map(row));
    riskminMath.typeset(element("report"));
    element("warning").textContent = riskminProgress.warning();
    element("rescue").hidden = riskminProgress.unreadableText() === null;
  }
  document.addEventListener("riskmin-progress", update);
  update();

  function download(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    make("a", { href, download: name }).click();
  }
  const say = (text) => (element("message").textContent = text);

  element("export").onclick = () => download("riskmin-progress.json", riskminProgress.exportText());
  element("rescue").onclick = () =>
    download("riskmin-unread.json", riskminProgress.unreadableText());
  element("import").onclick = () => element("file").click();
  element("file").onchange = async ({ target }) => {
    if (target.files.length) say(await riskminProgress.importFile(target.files[0]));
    target.value = ""; // So that the same file can be picked again.
  };
  element("erase").onclick = () => {
    if (!confirm("Erase all your progress in this browser? Only an export can restore it.")) return;
    riskminProgress.erase();
    say("Your progress is erased.");
  };

  return { element, make, reading, readingList };
})();
