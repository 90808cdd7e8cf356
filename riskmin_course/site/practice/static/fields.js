// The boxes in which she answers, with their previews, keys and verdicts. The Practice page and
// the sections share them. Whatever she types is only ever shown as text, or as the TeX of its tree.
globalThis.riskminFields = (() => {
  const { read, tex, describe } = riskminFormula;
  // biome-ignore format: a table
  const SIGNS = [
    ["+", "+", "plus"], ["−", "-", "minus"], ["×", "*", "times"], ["/", "/", "divided by"],
    ["^", "^", "power"], ["(", "(", "open bracket"], [")", ")", "close bracket"],
    ["ln", "ln(", "logarithm"], ["exp", "exp(", "exponential"], ["√", "sqrt(", "square root"],
  ];
  let lastId = 0;
  const newId = () => `riskmin-field-${++lastId}`;

  // Strings among the children stay text. A property with a hyphen, or "role", is an attribute.
  function make(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(properties)) {
      if (name.includes("-") || name === "role") made.setAttribute(name, value);
      else made[name] = value;
    }
    made.append(...children.filter(Boolean));
    return made;
  }
  const button = (text, onclick, className = "") =>
    make("button", { type: "button", onclick, className }, text);
  const math = (source) => make("span", { className: "math" }, `\\(${source}\\)`);

  const sayFormula = (formula) =>
    riskminSpeech.say(formula.dataset.tex ?? formula.textContent.trim().slice(2, -2));

  // An element's text as it should be spoken.
  function spoken(element) {
    const copy = element.cloneNode(true);
    for (const formula of copy.querySelectorAll(".math")) formula.replaceWith(sayFormula(formula));
    return copy.textContent.replace(/\s+/g, " ").trim();
  }

  // Put the formulas of labels, options and buttons into their accessible names.
  function nameFormulas(element) {
    const named = ":is(label, legend, button, .practice a, .quiz summary) .math";
    for (const formula of element.querySelectorAll(named)) {
      formula.setAttribute("role", "img");
      formula.setAttribute("aria-label", sayFormula(formula));
    }
  }

  function typeset(element) {
    nameFormulas(element);
    return riskminMath.typeset(element);
  }

  const speaker = make("div", { className: "visually-hidden", role: "status", id: "speaker" });
  document.body.append(speaker);
  // A new node each time, so that the same words are spoken again.
  const announce = (text) => speaker.replaceChildren(make("p", {}, text));

  // The reader's message, and her text with the place marked.
  function unreadable(typed, { error, at, length }) {
    const [from, to] = [Math.max(0, at - 12), at + Math.min(length, 24)];
    const place = make(
      "code",
      { "aria-hidden": true },
      (from ? "…" : "") + typed.slice(from, at),
      make("mark", {}, typed.slice(at, to)),
      typed.slice(to, to + 12) + (typed.length > to + 12 ? "…" : ""),
    );
    return [make("div", {}, place), error];
  }

  function previewOf(typed, part) {
    if (!typed.trim()) return [];
    const reading = read(typed, part.symbols);
    if (reading.error) return unreadable(typed, reading);
    if (part.kind === "number" && /^[-−]?[\d.]+(\/\d+)?$/.test(typed.trim())) return [];
    const doubt = reading.doubt && make("div", {}, " If you mean something else, add brackets.");
    // Fractions are set in full size, to be legible on a phone, unless one is an exponent.
    const source = tex(reading.tree);
    const tall = /\^\{[^}]*\\frac/.test(source) ? source : source.replaceAll("\\frac", "\\dfrac");
    return [make("span", {}, "Read as "), math(tall), doubt].filter(Boolean);
  }

  // The keys are for fingers. They leave the focus in the box, so a phone's keyboard stays open.
  function keysFor(input, symbols) {
    const letters = symbols.map(describe).map(({ name, letter }) => [letter, letter, name]);
    const keys = [...letters, ...SIGNS].map(([face, text, name], i) => {
      const key = button(face, () => {
        input.focus();
        input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
        input.dispatchEvent(new Event("input", { bubbles: true }));
      });
      Object.assign(key, {
        tabIndex: -1,
        title: name,
        className: i < letters.length ? "symbol" : "",
      });
      key.addEventListener("mousedown", (event) => event.preventDefault());
      return key;
    });
    return make("div", { className: "keys", role: "group", "aria-label": "Keys" }, ...keys);
  }

  // Completes an .answer that holds a label with a text input.
  function equip(answer, part) {
    const input = answer.querySelector("input");
    const preview = make("div", { className: "preview", id: newId() });
    const verdict = make("div", { className: "verdict", id: newId() });
    Object.assign(input, { autocomplete: "off", spellcheck: false, enterKeyHint: "go" });
    for (const help of ["autocapitalize", "autocorrect"]) input.setAttribute(help, "off");
    input.setAttribute("aria-describedby", `${preview.id} ${verdict.id}`);
    answer.classList.add(part.kind);
    answer.append(preview);

    if (part.kind === "formula") {
      const letters = part.symbols.map((symbol) => describe(symbol).letter).join(", ");
      input.placeholder = letters ? `A formula in ${letters}` : "An exact value";
      answer.append(keysFor(input, part.symbols));
      // The keys stay until another box takes them. To hide them on blur would move what she taps.
      input.addEventListener("focus", () => {
        document.querySelector(".answer.typing")?.classList.remove("typing");
        answer.classList.add("typing");
      });
    } else input.title = "A number, such as 4.67, 14/3 or ln(2)";
    answer.append(verdict);

    let shown = "";
    let timer;
    function updatePreview() {
      if (input.value === shown) return;
      shown = input.value;
      preview.replaceChildren(...previewOf(shown, part));
      for (const formula of preview.querySelectorAll(".math")) {
        formula.setAttribute("role", "img");
        formula.setAttribute("aria-label", sayFormula(formula));
        riskminMath.typeset(formula);
      }
    }
    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(updatePreview, 150);
    });
    for (const event of ["focus", "riskmin-verdict"]) input.addEventListener(event, updatePreview);
    updatePreview();
    return answer;
  }

  // Each kind of field takes a part and { answer, seed, prompt, onChange }, and returns an .answer.

  function typedField(part, { answer = "", prompt, onChange }) {
    const input = make("input", { type: "text", value: answer });
    input.addEventListener("input", () => onChange(input.value));
    const left = part.left && math(`${part.left} =`);
    const box = part.kind === "formula" ? make("span", { className: "line" }, left, input) : input;
    return equip(make("div", { className: "answer" }, make("label", {}, prompt, " ", box)), part);
  }

  function choiceField(part, { answer, order, prompt, onChange }) {
    const name = newId();
    const options = order.map((index, place) => {
      const { text, letter } = part.options[index];
      const radio = make("input", { type: "radio", name, value: index, checked: answer === index });
      radio.addEventListener("change", () => onChange(index));
      const mark = part.lines ? place + 1 : !part.shuffle && letter;
      const number = mark && make("b", {}, `${mark}. `);
      return make("label", {}, radio, number, make("span", { innerHTML: text }));
    });
    const verdict = make("div", { className: "verdict" });
    const legend = make("legend", {}, prompt);
    return make("fieldset", { className: "answer choice" }, legend, ...options, verdict);
  }

  // Shows a verdict in an .answer, or clears it. Returns its words.
  function show(answer, { result = "", why = "", unread } = {}) {
    const verdict = answer.querySelector(".verdict");
    const input = answer.querySelector("input[type=text]");
    const word = { right: "Right.", wrong: "Not right." }[result];
    answer.dataset.result = result;
    verdict.innerHTML = word ? `<b>${word}</b> ${why}` : why;
    input?.setAttribute("aria-invalid", result === "wrong" || !!unread);
    if (result) input?.dispatchEvent(new Event("riskmin-verdict"));
    if (unread) verdict.append("This could not be read, so it does not count as an attempt.");
    const words = unread ? unread.error : spoken(verdict);
    if (verdict.querySelector(".math")) riskminMath.typeset(verdict);
    return words;
  }

  // Enter or a submit button judges each .answer that is filled in and has no verdict yet.
  // `check(index)` gives the verdict, if it is filled in. `after()` may return more words to say.
  function connect(form, check, after = () => "") {
    const answers = [...form.querySelectorAll(".answer")];
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const words = [];
      const judged = [];
      for (const [index, answer] of answers.entries()) {
        const verdict = !answer.dataset.result && check(index);
        if (!verdict) continue;
        judged.push(answer);
        words.push((answers.length > 1 ? `Answer ${index + 1}: ` : "") + show(answer, verdict));
      }
      // Stay on what has just failed, or else go on to the next blank.
      const failed = judged.find((answer) => answer.dataset.result !== "right");
      const blanks = answers.filter((answer) => !answer.dataset.result);
      const ahead = blanks.find((answer) => answers.indexOf(answer) > answers.indexOf(judged[0]));
      const next = failed ?? ahead ?? blanks[0];
      (next?.querySelector(":checked") ?? next?.querySelector("input"))?.focus();
      if (failed?.matches(".number[data-result=wrong]")) failed.querySelector("input").select();
      announce([...words, after()].join(" ").trim() || "Give a new answer first.");
    });
  }

  // A time of day, rounded up to the minute.
  const clockTime = (time) =>
    new Date(time + 59_999).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

  return {
    make,
    button,
    math,
    spoken,
    nameFormulas,
    typeset,
    announce,
    equip,
    typedField,
    choiceField,
    show,
    connect,
    clockTime,
  };
})();
