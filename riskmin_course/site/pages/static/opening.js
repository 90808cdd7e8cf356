// Until the first screen has its formulas, book.css leaves out a section's later parts, so
// that laying them out does not hold it up. A link or a reload may lead further down.
if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const showAll = () => document.documentElement.classList.remove("opening");
  document.documentElement.classList.add("opening");
  for (const event of ["wheel", "pointerdown", "keydown", "beforeprint"]) {
    addEventListener(event, showAll, { once: true, passive: true });
  }
  addEventListener("load", () => {
    setTimeout(showAll, 3000); // In case MathJax has failed.
    riskminMath.firstScreen.then(showAll);
  });
}
