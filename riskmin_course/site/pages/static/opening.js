// Until the page has loaded, book.css leaves out a section's later parts, so that laying
// them out does not hold up the first screen. A link or a reload may lead further down.
if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  document.documentElement.classList.add("opening");
  addEventListener("load", () => document.documentElement.classList.remove("opening"));
}
