// The controls that choose one loss: a menu, a formula, and a slider for its parameter.
//
// `choose(text, options)` is called with the new loss, or with "" for none.
globalThis.riskminPicker = (label, isOptional, choose) => {
  const { BOOK } = riskminLosses;
  const OWN = "own";
  const element = document.getElementById("lab-picker").content.firstElementChild.cloneNode(true);
  const [menu, formula, slider] = element.querySelectorAll("select, input");
  const [swatch, reading, warning] = element.querySelectorAll(
    ".lab-swatch, .lab-reading, .lab-warning",
  );
  menu.setAttribute("aria-label", label);
  formula.setAttribute("aria-label", `${label}: formula`);
  let pause;

  // An empty box is a space, because no text at all means that there is no loss.
  const useFormula = () => choose(formula.value || " ");
  menu.addEventListener("change", () => (menu.value === OWN ? useFormula() : choose(menu.value)));
  formula.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => formula.dispatchEvent(new Event("change")), 250);
  });
  formula.addEventListener("change", () => {
    clearTimeout(pause);
    useFormula();
  });
  slider.addEventListener("input", () =>
    choose(`${menu.value}:${slider.value}`, { sliding: true }),
  );
  slider.addEventListener("change", () => choose(`${menu.value}:${slider.value}`));

  // The formula as it was read. The TeX is written from its tree, and holds none of her text.
  function showReading(tex) {
    if (reading.dataset.shown === tex) return;
    reading.dataset.shown = tex;
    const math = Object.assign(document.createElement("span"), {
      className: "math",
      textContent: `\\(${tex}\\)`,
    });
    reading.replaceChildren(...(tex ? ["That is, ", math] : []));
    if (tex) riskminMath.typeset(reading);
  }

  let shown;
  function show(family, loss, look) {
    swatch.innerHTML = loss ? riskminPlot.swatch(look) : "";
    if (shown?.family === family && shown.loss === loss) return;
    if (shown?.family !== family) {
      const known = Object.entries(BOOK[family]).map(
        ([name, { title }]) => new Option(title, name),
      );
      const none = isOptional ? [new Option("Compare with…", "")] : [];
      menu.replaceChildren(...none, ...known, new Option("Your own formula", OWN));
    }
    shown = { family, loss };
    if (isOptional) menu.options[0].text = loss ? "No second loss" : "Compare with…";
    element.classList.toggle("lab-empty", !loss);
    menu.value = loss ? (loss.name ?? OWN) : "";
    if (document.activeElement !== formula || formula.value.trim() !== loss?.text.trim()) {
      formula.value = loss?.formula.trim() ?? "";
    }
    formula.parentElement.hidden = !loss;
    formula.setAttribute("aria-invalid", !!loss?.error);
    warning.textContent = loss?.error ?? "";
    const isPlain = loss?.name && !loss.parameter && loss.formula.length < 20;
    showReading(isPlain ? "" : (loss?.tex ?? ""));

    slider.parentElement.hidden = !loss?.parameter;
    if (loss?.parameter) {
      const { letter, low, high, step } = loss.parameter;
      Object.assign(slider, { min: low, max: high, step, value: loss.setting });
      slider.previousElementSibling.textContent = `${letter} = ${loss.setting}`;
      slider.setAttribute("aria-label", `${label}: ${letter}`);
    }
  }

  return { element, show };
};
