// What the parts of the Practice page share: its controls, the plan, the problems, which are
// loaded on demand, and her unfinished work, which outlasts a closed browser.
globalThis.riskminDesk = (() => {
  const { make } = riskminFields;
  const VERSION = 1; // Of the stored work.
  const element = (name) => document.getElementById(`practice-${name}`);

  // The page marks where the controls go. A course that was copied before they came from here
  // holds controls of its own in a `.practice`, and those give way.
  const groups = [...element("controls").content.children];
  const places = groups.map((group) => document.querySelector(group.dataset.place));
  groups.forEach((group, i) => {
    if (places[i]) (places[i].closest(".practice") ?? places[i]).replaceWith(group);
    else groups[i - 1].after(group);
  });

  const sections = JSON.parse(document.getElementById("catalog").textContent);
  const plan = riskminPlan.create(sections, riskminProgress);
  document.addEventListener("riskmin-progress", plan.update);

  const variants = new Map();
  const deliver = (id, problems) => variants.set(id, problems);

  async function problem({ id, variant = 0 }) {
    if (!variants.has(id)) {
      const src = new URL(plan.items.get(id).file, riskminProgress.root);
      await new Promise((onload, onerror) => {
        document.head.append(make("script", { src, onload, onerror }));
      });
    }
    return variants.get(id)[variant];
  }

  async function workOn(task) {
    const [item, loaded] = [plan.items.get(task.id), await problem(task)];
    return {
      task,
      item,
      problem: loaded,
      work: riskminWork.on(task, item, loaded, riskminProgress),
    };
  }

  // A new edition may have dropped what a stored task names.
  function exists(task) {
    const item = plan.items.get(task?.id);
    return !!item?.file && (task.variant ?? 0) < (item.count ?? 1) && Array.isArray(task.parts);
  }

  // One stored value. If storage fails, the record's warning tells her.
  function slot(name) {
    const key = `riskmin-${name}:${riskminProgress.root.pathname}`;
    return {
      key,
      load() {
        try {
          const stored = JSON.parse(localStorage.getItem(key));
          return stored?.version === VERSION ? stored.value : undefined;
        } catch {
          return undefined;
        }
      },
      save(value) {
        try {
          localStorage.setItem(key, JSON.stringify({ version: VERSION, value }));
          return true;
        } catch {
          return false;
        }
      },
    };
  }

  // A link to the result that an item trains, or to its exercise or section.
  const addressOf = ({ section, anchor }) => section.url + (anchor ? `#${anchor}` : "");
  function reading(item) {
    const href = addressOf(item);
    if (!item.result) return make("a", { href }, item.section.title);
    return make(
      "span",
      {},
      make("a", { href, innerHTML: item.result }),
      ` in ${item.section.name}`,
    );
  }

  function readingList(items, most = Number.POSITIVE_INFINITY) {
    const distinct = [...new Map(items.map((item) => [addressOf(item), item])).values()];
    return make("ul", {}, ...distinct.slice(0, most).map((item) => make("li", {}, reading(item))));
  }

  // A fold with a box for each section. `onChange` gets the keys of those that are ticked.
  function sectionPicker(keys, onChange) {
    const picked = make("b");
    const boxes = sections.map(({ key }) => make("input", { type: "checkbox", value: key }));
    const labels = sections.map(({ title }, i) =>
      make("label", {}, boxes[i], make("span", {}, title)),
    );
    const list = make(
      "div",
      { className: "sections", role: "group", "aria-label": "Sections" },
      ...labels,
    );
    function set(keys) {
      for (const box of boxes) box.checked = keys.includes(box.value);
      const names = sections.filter(({ key }) => keys.includes(key)).map(({ name }) => name);
      picked.textContent = names.join(", ") || "the whole course";
    }
    list.addEventListener("change", () => {
      const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
      set(ticked);
      onChange(ticked);
    });
    set(keys);
    return { set, fold: make("details", {}, make("summary", {}, "Sections: ", picked), list) };
  }

  const heading = (text) => make("h2", { tabIndex: -1 }, text);
  const buttons = (...all) => make("div", { className: "buttons" }, ...all);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  return {
    element,
    plan,
    deliver,
    problem,
    workOn,
    exists,
    slot,
    addressOf,
    reading,
    readingList,
    sectionPicker,
    heading,
    buttons,
    counted,
  };
})();
