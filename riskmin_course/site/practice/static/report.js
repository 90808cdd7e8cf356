// The Practice page's account of her progress, and its export, import and erasure.
// A button in the report holds the id of the item that it starts.
(() => {
  const { make, typeset } = riskminFields;
  const { element, plan, addressOf, readingList } = riskminDesk;
  const progress = riskminProgress;
  const MOST_READINGS = 5;
  const STATUS = { new: "not tried", helped: "with a hint", started: "right once" };

  function statusOf(item) {
    const [right, all] = item.status === "mastered" ? [] : (item.parts ?? []);
    if (plan.isDue(item)) return "review is due";
    return right ? `${right} of ${all} parts` : (STATUS[item.status] ?? item.status);
  }

  function advice() {
    const lead = make("strong", {}, "Read next");
    if (plan.weak().length) {
      const list = readingList(plan.weak(), MOST_READINGS);
      return [make("p", {}, lead, ", for what you missed or skipped:"), list];
    }
    const ahead = plan.sectionAhead();
    if (ahead) return [make("p", {}, lead, ": ", make("a", { href: ahead.url }, ahead.title))];
    return plan.sections.length ? [make("p", {}, "You have every section of this course.")] : [];
  }

  const line = (name, words, className = "") =>
    make("li", {}, name, " ", make("span", { className }, words));
  const starter = (item, name) => make("button", { type: "button", value: item.id }, name);

  function familyLine(item) {
    const start = starter(item, (item.kind === "derivation" ? "Derivation: " : "") + item.title);
    start.id = `start-${item.id}`;
    return line(start, statusOf(item), item.status);
  }

  // One line for several items. It leads to the first that is still open.
  function groupLine(items, name) {
    const open = items.filter((item) => item.status !== "mastered");
    const first = open.find((item) => plan.readyAt(item) <= Date.now()) ?? open[0] ?? items[0];
    if (!first) return undefined;
    const lead = first.file ? starter(first, name) : make("a", { href: addressOf(first) }, name);
    return line(lead, `${items.length - open.length} of ${items.length}`);
  }

  function row(section) {
    const those = (test) => section.items.filter(test);
    const lines = [
      groupLine(
        those((item) => item.kind === "quiz" && item.file),
        "Quiz questions",
      ),
      ...those((item) => item.count).map(familyLine),
      groupLine(
        those((item) => item.kind === "quiz" && !item.file),
        "Questions in the section",
      ),
      groupLine(
        those((item) => item.kind === "exercise"),
        "Exercises in the section",
      ),
      groupLine(
        those((item) => item.kind === "code"),
        "Coding exercises in the section",
      ),
    ];
    const id = `progress-${section.key}`;
    const open = document.getElementById(id)?.open ?? false;
    const className = plan.progressIn(section).finished ? "finished" : "";
    const summary = make("summary", { className }, ...riskminCard.meter(section));
    return make("details", { id, open }, summary, make("ul", {}, ...lines));
  }

  function update() {
    element("report").replaceChildren(...advice(), ...plan.sections.map(row));
    typeset(element("report"));
    element("warning").textContent = progress.warning() || progress.damage();
    element("rescue").hidden = progress.unreadableText() === undefined;
  }
  document.addEventListener("riskmin-progress", update);
  update();

  function download(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    make("a", { href, download: name }).click();
  }
  function say(text) {
    element("message").textContent = text;
  }

  element("export").onclick = () => download("riskmin-progress.json", progress.exportText());
  element("rescue").onclick = () => download("riskmin-unread.json", progress.unreadableText());
  element("import").onclick = () => element("file").click();
  element("file").onchange = async ({ target }) => {
    if (target.files.length) say(await progress.importFile(target.files[0]));
    target.value = ""; // So that the same file can be picked again.
  };
  element("erase").onclick = () => {
    if (!confirm("Erase your progress in this course? Only an export can restore it.")) return;
    const erased = progress.erase();
    say(erased ? "Your progress is erased." : "This browser did not let the page erase it.");
    if (erased) document.dispatchEvent(new Event("riskmin-erased"));
  };
})();
