// The Back button returns to a page as she left it: at the same place, with the same folds
// open, and with what she had typed. Browsers do this only for some pages, and never from disk.
(() => {
  const KEY = `riskmin-back-1:${location.pathname}`;
  const folds = [...document.querySelectorAll("article details")];
  const boxes = [...document.querySelectorAll("article input")].filter((e) => e.type === "text");
  const blocks = [...document.querySelectorAll("article :is(p, h1, h2, h3, dt, .cell)")];
  const topOf = (block) => block.getBoundingClientRect().top;

  function save() {
    const first = blocks.findIndex((block) => block.checkVisibility?.() && topOf(block) > 0);
    const place = first < 0 || scrollY === 0 ? null : { first, top: topOf(blocks[first]) };
    const state = { open: folds.map((fold) => fold.open), typed: boxes.map((box) => box.value) };
    sessionStorage.setItem(KEY, JSON.stringify({ ...state, place }));
  }

  function restore() {
    const { open, typed, place } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    // If the page has been rewritten since, the third fold may now be a solution.
    if (open?.length !== folds.length || typed.length !== boxes.length) return;
    for (const [k, fold] of folds.entries()) fold.open = open[k];
    for (const [k, box] of boxes.entries()) box.value ||= typed[k];
    const block = blocks[place?.first];
    if (block)
      riskminFollow(() => scrollBy({ top: topOf(block) - place.top, behavior: "instant" }));
  }

  function ifStorageWorks(action) {
    try {
      action();
    } catch {
      // Storage is off or full, so the page comes back as new.
    }
  }

  addEventListener("pagehide", () => ifStorageWorks(save));
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    ifStorageWorks(restore);
  }
})();
