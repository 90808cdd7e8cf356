// What a reader does on a page, in any browser. Each visit returns a list of faults, and
// throws if something that it waits for does not happen. Needs probes.js.
(() => {
  const one = (selector) => document.querySelector(selector);

  async function until(happened) {
    for (const start = Date.now(); !happened(); ) {
      if (Date.now() - start > 90_000) throw new Error(`never happened: ${happened}`);
      await new Promise((resume) => setTimeout(resume, 50));
    }
  }

  async function faultsOfFormulas() {
    await riskminMath.ready();
    return [...probes.texErrors(), ...probes.missingSymbols()];
  }

  async function moveSlider(explorer) {
    const [slider, image] = ["input", "img"].map((tag) => explorer.querySelector(tag));
    const before = image.src;
    slider.value = slider.value === slider.min ? slider.max : slider.min;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await until(() => image.src !== before && image.complete && image.naturalWidth > 0);
  }

  globalThis.visits = {
    async section() {
      const faults = await faultsOfFormulas();
      one(".riskmin-explorer").scrollIntoView({ behavior: "instant" });
      await moveSlider(one(".riskmin-explorer"));

      const box = one(".answers input");
      box.value = "123456";
      box.form.requestSubmit();
      await until(() => box.closest(".answer").querySelector(".verdict").textContent);

      const solution = one(".solution");
      const folded = solution.offsetHeight;
      if (folded > 60) faults.push(`a folded solution is ${folded} px high`);
      solution.querySelector("summary").click();
      await until(() => solution.offsetHeight > 2 * folded);

      await probes.unfold();
      return [...faults, ...probes.cutFormulas(), ...probes.cutOff(), ...probes.longCode()];
    },

    async practice() {
      const start = "[id^='start-problem/']";
      await until(() => one(start));
      one(start).click();
      await until(() => one("#practice-task:not([inert]) .answer"));
      return [...(await faultsOfFormulas()), ...probes.cutFormulas(one("#practice-task"))];
    },

    async lab() {
      const answers = () => one("#lab-verdicts").textContent;
      await until(() => one("#lab-verdicts") && answers().includes("Best constant: 33"));
      one("#lab-plot").dispatchEvent(new KeyboardEvent("keydown", { key: "Delete" }));
      await until(() => answers().includes("every f with 26 ≤ f ≤ 28"));

      const formula = one(".lab-formula input");
      formula.value = "max(4r, -r)";
      formula.dispatchEvent(new Event("input"));
      await until(() => answers().includes("Best constant: 35") && location.hash.includes("4r"));
      const faults = await faultsOfFormulas();

      document.documentElement.dataset.theme = "dark";
      const curve = one("#lab-plot .lab-curve");
      if (curve.getBBox().width < 300) faults.push("the risk curve is not drawn");
      if (getComputedStyle(curve).stroke === "none") faults.push("the risk curve has no color");

      location.hash = "v=1&view=probability";
      await until(() => /Strictly proper.*Not proper/s.test(answers()));
      return faults;
    },

    async deck() {
      await riskminSlides;
      const faults = await faultsOfFormulas();
      const explorer = one(".riskmin-explorer");
      const { h, v } = Reveal.getIndices(explorer.closest("section"));
      Reveal.slide(h, v);
      await moveSlider(explorer);
      const size = parseFloat(getComputedStyle(explorer.querySelector("label")).fontSize);
      if (size < 18) faults.push(`an explorer's slide is set at ${size} px`);
      const { height, bottom } = explorer.querySelector("img").getBoundingClientRect();
      if (height < innerHeight / 3 || bottom > innerHeight + 1) {
        faults.push(`its figure is ${height} px high, and ends at ${bottom} of ${innerHeight}`);
      }
      return faults;
    },
  };
})();
