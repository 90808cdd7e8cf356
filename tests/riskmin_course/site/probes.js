// What the tests ask of a page. Each probe returns a list of faults.
(() => {
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const excerpt = (element) => element.textContent.trim().slice(0, 60);
  const shown = (element) => element.checkVisibility();

  // The color of `element`'s ground, with `top` painted over it, as relative luminance.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(element, top) {
    const layers = top ? [top] : [];
    for (let e = element; e; e = e.parentElement) {
      layers.push(getComputedStyle(e).backgroundColor);
    }
    for (const color of ["white", ...layers.reverse()]) {
      canvas.fillStyle = color;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  }

  function letter(text, at) {
    const range = new Range();
    range.setStart(text, at);
    range.setEnd(text, at + 1);
    return range;
  }

  function fault(piece) {
    const size = parseFloat(getComputedStyle(piece).fontSize);
    if (size < 11.99) return `is set at ${size.toFixed(1)} px`;
    const { left, right } = piece.getBoundingClientRect();
    for (let e = piece.parentElement; e; e = e.parentElement) {
      const { display, overflowX } = getComputedStyle(e);
      if (["inline", "contents"].includes(display)) continue;
      const box = e.getBoundingClientRect();
      const excess = Math.round(Math.max(right - box.right, box.left - left));
      const verb = ["auto", "scroll"].includes(overflowX) ? "scrolls" : "is cut";
      if (excess > 1)
        return `${verb} by ${excess} px${piece.closest("table") ? " in a table" : ""}`;
    }
  }

  window.probes = {
    async unfold() {
      for (const fold of all("details")) fold.open = true;
      await new Promise((resume) => setTimeout(resume)); // The page answers to "toggle".
      for (const animation of document.getAnimations()) animation.finish();
    },

    // An unknown macro is no error to MathJax: it is printed in red.
    texErrors: () =>
      all("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))").map(
        (e) => e.title || excerpt(e.closest(".math")),
      ),

    // MathJax draws each symbol by a style rule of its own. Without it, nothing shows.
    missingSymbols: () =>
      [...new Map(all("mjx-c[class]").map((e) => [e.className, e])).values()]
        .filter((e) => getComputedStyle(e, "::before").content === "none")
        .map((e) => e.className),

    // Broken into rows and pieces, a formula must keep all its symbols, in their order.
    alteredFormulas() {
      const layout =
        /\\(begin|end)\{(split|aligned|gathered)\}|\\\\(\[.*?\])?|\\q?quad|\\[,;]|\{\}|[&\s]/g;
      const symbols = (pieces) => [pieces].flat(Infinity).join(" ").replace(layout, "");
      const pieces = (formula, tex) =>
        formula.matches("div")
          ? riskminBreaks.rows(tex).map(({ step, reason }) => [step, reason])
          : riskminBreaks.inline(tex);
      return all(".math")
        .filter((e) => symbols(pieces(e, e.dataset.tex)) !== symbols(e.dataset.tex))
        .map((e) => e.dataset.tex);
    },

    // A comma or period on the line under its formula, or a bracket on the line above.
    strayPunctuation: () =>
      all("span.math:not(.cheat-sheet *)")
        .filter(shown)
        .filter((formula) => {
          const pieces = [...formula.querySelectorAll("mjx-math")];
          const box = formula.matches(".bound > *") ? formula.parentElement : formula;
          const before = formula.previousSibling ?? box.previousSibling;
          const after = formula.nextSibling ?? box.nextSibling;
          const gap = (a, b) => a.getBoundingClientRect().right - b.getBoundingClientRect().left;
          return (
            (/^[,.]/.test(after?.data) && gap(pieces.at(-1), letter(after, 0)) > 1) ||
            (/\($/.test(before?.data) && gap(letter(before, before.length - 1), pieces[0]) > 1)
          );
        })
        .map((formula) => formula.dataset.tex),

    rawMarkup() {
      const article = document.querySelector("article").cloneNode(true);
      const code = "pre, code, script, .math, .sig, .field-list strong";
      for (const e of article.querySelectorAll(code)) e.remove();
      const markup = /.{0,30}(\$|:::|``|\*\*|\\[a-z]{2}|\{(prf|eq|ref)|\{\{|\]\().{0,30}/g;
      return article.textContent.match(markup) ?? [];
    },

    unlabeled: () =>
      [
        ...all("img").filter((e) => e.alt.split(/\s+/).length < 8),
        ...[...document.querySelectorAll("input, button, select")].filter(
          (e) =>
            shown(e) &&
            !(excerpt(e) || e.ariaLabel || e.title || e.dataset.bsOriginalTitle) &&
            ![...(e.labels ?? [])].some(excerpt) &&
            !e.dataset.tooltip,
        ),
      ].map((e) => e.outerHTML.slice(0, 120)),

    // Formulas that are cut, must be scrolled to, or are set under 12 px. Unfold first.
    cutFormulas: (part = document) =>
      all(".math")
        .filter((formula) => part.contains(formula))
        .map((formula) => ({
          tex: formula.dataset.tex?.replace(/\s+/g, " ").trim(),
          reason: [...formula.querySelectorAll("mjx-math")].filter(shown).map(fault).find(Boolean),
        }))
        .filter(({ reason }) => reason),

    // Tables and figures that reach past a box which cannot be scrolled.
    cutOff: () =>
      all("table, img")
        .filter((element) => {
          const { left, right } = element.getBoundingClientRect();
          for (let e = element.parentElement; e && shown(element); e = e.parentElement) {
            const box = e.getBoundingClientRect();
            const overflow = getComputedStyle(e).overflowX;
            if (["auto", "scroll"].includes(overflow)) return left < box.left - 2;
            if (overflow !== "visible" || e.matches("article")) {
              if (right > box.right + 2) return true;
            }
          }
          return false;
        })
        .map(excerpt),

    // Code that must be scrolled sideways.
    longCode: () =>
      all("pre")
        .filter((code) => code.scrollWidth > code.clientWidth + 1)
        .map(excerpt),

    // Text below the contrast ratio of 4.5 that WCAG asks for. An editor's .code-lines are an
    // invisible copy of its text, which only places the line numbers.
    faintText: () =>
      all("*:not(mjx-container *, .headerlink, .code-lines *)")
        .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
        .filter(shown)
        .filter((e) => {
          const pair = [luminance(e), luminance(e, getComputedStyle(e).color)];
          return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
        })
        .map(excerpt),
  };
})();
