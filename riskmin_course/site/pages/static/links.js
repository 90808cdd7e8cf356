// A link into a folded box unfolds it.
function unfoldTarget() {
  const target =
    document.getElementById(location.hash.slice(1)) ?? document.querySelector(":target");
  for (let box = target; box; box = box.parentElement) {
    if (box.matches("details")) box.open = true;
  }
  return target;
}
const goToTarget = () => unfoldTarget()?.scrollIntoView({ behavior: "instant" });
addEventListener("hashchange", goToTarget);

// Formulas above a place change their height as they are set, so `go` there again and again,
// until the page is complete or the reader takes over.
globalThis.riskminFollow = (go) => {
  const following = new AbortController();
  const options = { signal: following.signal, capture: true, passive: true };
  for (const event of ["DOMContentLoaded", "riskmin-typeset"]) {
    document.addEventListener(event, go, options);
  }
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(event, () => following.abort(), options);
  }
  const finish = async () => {
    go();
    await riskminMath.ready();
    if (!following.signal.aborted) go();
    following.abort();
  };
  addEventListener("load", finish, { signal: following.signal });
};

// After a reload or the Back button, she returns to where she was, and not to the target.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") riskminFollow(goToTarget);
else addEventListener("load", unfoldTarget);

// On a phone, the table of contents is a drawer that covers the heading she has chosen.
// Closing it hands the focus back to its button, which scrolls, so follow the link afterward.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", (event) => {
    if (!event.target.closest("a[href^='#']")) return;
    drawer.addEventListener("close", () => setTimeout(goToTarget), { once: true });
    drawer.close();
  });
}
