// Typeset what is on the screen first, and make every formula fit its box.
//
//   await riskminMath.typeset(element)  sets the new formulas in an element, which are
//       <span class="math">\(...\)</span> or <div class="math">\[...\]</div>.
//   await riskminMath.ready()  waits until no formula is left to set.
//   await riskminMath.firstScreen  waits until those that the page opens with are shown.
//
// Needs mathjax-breaks.js and math.css, and must run before MathJax itself.
window.riskminMath = (() => {
  const SOURCE = new URL("mathjax/tex-chtml.js", document.currentScript.src);
  const SMALLEST_UNBROKEN = 14; // Pixels. A display that needs smaller type is broken.
  const waiting = new Set();
  const WIDEST_ROOM = 620; // Pixels, on a laptop and on paper.
  // For each display, the ways in which it has been set so far, each with its parts and width.
  const displays = new Map();
  const FEWEST_AT_FIRST = 3; // Formulas in the first round, even if none is on the screen yet.
  let work = Promise.resolve();
  let firstScreenIsShown;
  const firstScreen = new Promise((resolve) => {
    firstScreenIsShown = resolve;
  });

  window.MathJax ??= {};
  MathJax.options = { ...MathJax.options, enableMenu: false };
  const started = new Promise((resolve) => {
    MathJax.startup = {
      pageReady() {
        resolve();
        return work;
      },
    };
  });

  // Sphinx leaves MathJax out of a page that has no math when it is built.
  function loadMathJax() {
    if (!document.querySelector('script[src*="tex-chtml"]')) {
      document.head.append(Object.assign(document.createElement("script"), { src: SOURCE }));
    }
    return started;
  }

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  let lastPause = 0;
  async function convert(tex, display = false) {
    if (performance.now() - lastPause > 100 && !document.hidden) {
      await new Promise((resume) => setTimeout(resume));
      lastPause = performance.now();
    }
    return MathJax.tex2chtmlPromise(tex, { display });
  }

  async function group(pieces, style = "") {
    if (typeof pieces === "string") return convert(style + pieces);
    const box = make("span", "math-group");
    for (const piece of pieces) box.append(await group(piece, style));
    return box;
  }

  async function whole(formula) {
    const { tex } = formula.dataset;
    if (formula.matches("div")) return [await convert(tex, true)];
    const parts = [];
    for (const piece of riskminBreaks.inline(tex)) parts.push(await convert(piece));
    return parts;
  }

  async function broken(formula) {
    const box = make("div", "math-rows");
    for (const { indent, step, reason } of riskminBreaks.rows(formula.dataset.tex)) {
      const left = make("div", `math-indent-${indent}`, await group(step, "\\displaystyle "));
      const right = reason ? [make("div", "math-reason", await group(reason))] : [];
      box.append(make("div", "math-row", left, ...right));
    }
    return [box];
  }

  // The width in em of the widest piece of each formula. They are measured apart from the
  // page, because a folded box has no layout.
  function measure(formulas) {
    // This adds the rules for new symbols. Appending the sheet again would drop them.
    const sheet = MathJax.chtmlStylesheet();
    if (!sheet.isConnected) document.head.append(sheet);
    const boxes = formulas.map((parts) => make("div", "", ...parts));
    const bench = make("div", "math-bench", ...boxes);
    document.body.append(bench);
    const widths = boxes.map((box) => {
      const pieces = [...box.querySelectorAll("mjx-math")];
      return Math.max(...pieces.map((piece) => piece.getBoundingClientRect().width)) / 16;
    });
    bench.remove();
    return widths;
  }

  // Boxes and the equation's number take about 80 px of a phone's width. A deck is
  // scaled as a whole, so it names its own room.
  const room = () => document.body.dataset.mathRoom ?? Math.min(innerWidth - 80, WIDEST_ROOM);
  const bestWay = (display, room) =>
    displays.get(display).get(whole).width * SMALLEST_UNBROKEN > room ? broken : whole;

  // math.css shrinks a formula by its --width.
  function place(formula, { parts, width }) {
    if (parts[0]?.parentNode === formula) return;
    if (width) formula.style.setProperty("--width", width.toFixed(2));
    formula.replaceChildren(...formula.querySelectorAll(".eqno"), ...parts);
  }

  // Show each display in the way that suits the room. Return those not yet set in that way.
  function arrange(room) {
    const unset = [];
    for (const [display, ways] of displays) {
      const setting = ways.get(bestWay(display, room));
      if (!display.isConnected) continue;
      if (setting) place(display, setting);
      else unset.push(display);
    }
    return unset;
  }

  // Set formulas in one of the two ways, `whole` or `broken`.
  async function set(formulas, way) {
    const settings = new Map();
    for (const formula of formulas) settings.set(formula, { parts: await way(formula) });
    const long = formulas
      .filter((formula) => formula.matches("div") || formula.dataset.tex.length > 30)
      .map((formula) => settings.get(formula));
    for (const [k, width] of measure(long.map(({ parts }) => parts)).entries()) {
      long[k].width = width;
    }
    for (const [formula, setting] of settings) {
      place(formula, setting);
      if (!formula.matches("div")) continue;
      displays.set(formula, (displays.get(formula) ?? new Map()).set(way, setting));
    }
  }

  async function fit() {
    const unset = arrange(room());
    if (unset.length) await set(unset, broken);
  }

  function distanceToScreen(formula) {
    const folds = "details:not([open]) > :not(summary)";
    if (formula.closest(folds) || !formula.getClientRects().length) return Number.MAX_VALUE;
    const { top, bottom } = formula.getBoundingClientRect();
    return Math.max(0, top - innerHeight, -bottom);
  }

  async function shown() {
    const frame = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
    const painted = frame().then(() => document.fonts.ready.then(frame));
    if (!document.hidden) await Promise.race([painted, new Promise((r) => setTimeout(r, 1000))]);
  }

  // Each round lays the page out anew, so the rounds grow.
  async function drain() {
    if (waiting.size) await loadMathJax();
    for (let ahead = 0; waiting.size; ahead = 2 * ahead + 100) {
      const distance = new Map([...waiting].map((f) => [f, distanceToScreen(f)]));
      const nearest = ahead || FEWEST_AT_FIRST;
      const round = [...waiting]
        .sort((a, b) => distance.get(a) - distance.get(b))
        .filter((formula, rank) => rank < nearest || distance.get(formula) < innerHeight / 4);
      for (const formula of round) waiting.delete(formula);
      // The first screen is set in one go: in a pause, the theme's scripts would cut in.
      lastPause = performance.now() + (ahead ? 0 : 400);
      await set(round, whole);
      await fit();
      document.dispatchEvent(new Event("riskmin-typeset"));
      if (!document.hidden) await new Promise((resume) => setTimeout(resume));
      // A formula is blank until its fonts arrive, and the next round would hold them up.
      if (!ahead && waiting.size) await shown();
      firstScreenIsShown();
    }
    firstScreenIsShown();
  }

  function enqueue(formulas) {
    for (const formula of formulas) waiting.add(formula);
    work = work.then(drain, drain);
    return work;
  }

  function typeset(element) {
    const formulas = [element, ...element.querySelectorAll(".math")].filter((e) =>
      e.matches(".math:not([data-tex])"),
    );
    for (const formula of formulas) {
      const text = [...formula.childNodes].filter((node) => !node.matches?.(".eqno"));
      const source = text
        .map((node) => node.textContent)
        .join("")
        .trim();
      formula.dataset.tex = source.replace(/^\\[([](.*)\\[)\]]$/s, "$1");
    }
    return enqueue(formulas);
  }

  function refit() {
    work = work.then(fit, fit);
    return work;
  }
  addEventListener("resize", refit);
  // Paper has the room of a laptop, even if a phone prints it.
  addEventListener("beforeprint", () => arrange(document.body.dataset.mathRoom ?? WIDEST_ROOM));
  addEventListener("afterprint", refit);

  async function ready() {
    await work;
    await refit();
    await document.fonts.ready;
  }

  // MathJax asks for a font only once it has set a formula. Fetch the usual ones meanwhile.
  const FONTS = { MJXZERO: "Zero", MJXTEX: "Main-Regular", "MJXTEX-I": "Math-Italic" };
  for (const [family, file] of document.querySelector(".math") ? Object.entries(FONTS) : []) {
    const url = new URL(`output/chtml/fonts/woff-v2/MathJax_${file}.woff`, SOURCE);
    const font = new FontFace(family, `url("${url}")`);
    document.fonts.add(font);
    font.load();
  }

  typeset(document.body);
  return { typeset, ready, firstScreen };
})();
