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

// Formulas and figures above the target change their height, so follow it until the reader
// takes over. After a reload or the Back button, the browser knows where she was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const following = new AbortController();
  const options = { signal: following.signal, capture: true, passive: true };
  for (const event of ["DOMContentLoaded", "riskmin-typeset"]) {
    document.addEventListener(event, goToTarget, options);
  }
  addEventListener("load", goToTarget, { signal: following.signal });
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(event, () => following.abort(), options);
  }
  addEventListener("load", () => riskminMath.ready().then(() => following.abort()));
} else {
  addEventListener("load", unfoldTarget);
}

// On a phone, the table of contents is a drawer that covers the heading she has chosen.
// Closing it hands the focus back to its button, which scrolls, so follow the link afterward.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", (event) => {
    if (!event.target.closest("a[href^='#']")) return;
    drawer.addEventListener("close", () => setTimeout(goToTarget), { once: true });
    drawer.close();
  });
}
