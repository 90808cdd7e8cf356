// Fit each slide to the screen, and start reveal.js.
// `await riskminSlides` waits for both.
window.riskminSlides = (async () => {
  const address = new URL(location);
  document.documentElement.classList.toggle(
    "with-solutions",
    address.searchParams.has("solutions"),
  );
  // With ?print-pdf, reveal.js would make pages of its own, and cut the slides.
  if (address.searchParams.has("print-pdf")) {
    address.searchParams.delete("print-pdf");
    history.replaceState(null, "", address);
  }

  // A missing image must not stop the lecture.
  const loaded = (image) => new Promise((done) => (image.onload = image.onerror = done));
  await Promise.all([...document.images].filter((image) => !image.complete).map(loaded));
  await riskminMath.ready();
  for (const slide of document.querySelectorAll("section:has(> .body)")) riskminFit(slide);
  for (const unused of document.querySelectorAll(".recall[hidden]")) unused.remove();

  // A proof's calculation comes line by line.
  for (const display of document.querySelectorAll('.argument .step [data-tex*="{aligned}"]')) {
    const second = display.querySelector(":is(mjx-mtr, .math-row):nth-child(2)");
    for (let row = second; row; row = row.nextElementSibling) row.classList.add("fragment");
  }

  // A slider that keeps the focus would swallow the clicker's keys.
  addEventListener("pointerup", () => document.activeElement.blur());
  addEventListener(
    "keydown",
    ({ key, target }) => /^(Page| $)/.test(key) && target.matches("input") && target.blur(),
    true,
  );

  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    display: "flex",
    controls: false,
    hash: true,
    slideNumber: "h.v",
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });

  addEventListener("beforeprint", () => Reveal.toggleOverview(false));
  // Paper has the numbers of the screen.
  for (const slide of Reveal.getSlides()) {
    const { h, v } = Reveal.getIndices(slide);
    slide.dataset.number = v === undefined ? h + 1 : `${h + 1}.${v + 1}`;
  }
})();
