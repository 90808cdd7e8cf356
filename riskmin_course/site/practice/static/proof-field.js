// Build a proof from shuffled steps. Every move is a button, so a tap and the keyboard both work.
globalThis.riskminProofField = (part, { answer = [], order, prompt, onChange }) => {
  const { make, spoken, announce } = riskminFields;
  let chosen = [...answer];
  const proof = make("ol", { className: "proof-built", "aria-label": "Your proof" });
  const offer = make("ul", { className: "proof-offer", "aria-label": "Steps to choose from" });
  const empty = make("p", { className: "context" }, "Pick the first step from those below.");

  // Each step is typeset once, and its text then moves between the two lists.
  const texts = part.steps.map(({ text }) => make("span", { innerHTML: text }));
  const words = texts.map(spoken);

  function change(next, said, focus) {
    chosen = next;
    draw();
    onChange([...chosen]);
    announce(said);
    focus()?.focus({ preventScroll: true });
  }

  function add(index) {
    const place = order.filter((step) => !chosen.includes(step)).indexOf(index);
    change([...chosen, index], `Added as step ${chosen.length + 1}.`, () => {
      const row = offer.children[place] ?? offer.lastElementChild ?? proof.lastElementChild;
      return row.querySelector("button");
    });
  }

  function move(place, by) {
    const to = place + by;
    if (to < 0 || to >= chosen.length) return announce("This step can go no further.");
    const next = chosen.with(place, chosen[to]).with(to, chosen[place]);
    const sameButton = () => proof.children[to].querySelectorAll("button")[by < 0 ? 0 : 1];
    change(next, `Now step ${to + 1}.`, sameButton);
  }

  function remove(place) {
    const row = () => proof.children[place] ?? proof.lastElementChild ?? offer.firstElementChild;
    change(chosen.toSpliced(place, 1), `Step ${place + 1} is taken out.`, () =>
      row().querySelector("button:last-child"),
    );
  }

  function builtRow(index, place) {
    const control = (face, name, onclick) =>
      make("button", { type: "button", onclick, "aria-label": name, title: name }, face);
    const controls = make(
      "span",
      { className: "moves", role: "group", "aria-label": words[index] },
      control("↑", `Move step ${place + 1} up`, () => move(place, -1)),
      control("↓", `Move step ${place + 1} down`, () => move(place, 1)),
      control("✕", `Take step ${place + 1} out`, () => remove(place)),
    );
    return make("li", {}, texts[index], controls);
  }

  function draw() {
    const offered = (value) =>
      make(
        "li",
        {},
        make("button", { type: "button", value, onclick: () => add(value) }, texts[value]),
      );
    proof.replaceChildren(...chosen.map(builtRow));
    offer.replaceChildren(...order.filter((index) => !chosen.includes(index)).map(offered));
    riskminFields.nameFormulas(offer);
    empty.hidden = chosen.length > 0;
  }
  draw();

  return make(
    "fieldset",
    { className: "answer ordering" },
    make("legend", {}, prompt),
    make("p", { className: "list-title" }, "Your proof"),
    empty,
    proof,
    make("p", { className: "list-title" }, "Steps to choose from"),
    offer,
    make("div", { className: "verdict" }),
  );
};
