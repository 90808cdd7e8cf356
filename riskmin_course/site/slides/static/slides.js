// Fit each slide that deck.py wrote to the screen, and start reveal.js.
// `await riskminSlides` waits for both.
window.riskminSlides = (async () => {
  // Sizes of type, in pixels. A slide is continued on another rather than set under its
  // legible size. Only a single block that is too large goes further down.
  const [LARGEST, SMALLEST] = [34, 12];
  const legible = (slide) => (slide.matches(".argument, .text") ? 28 : 25);

  const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
  function fits(body, size) {
    body.style.fontSize = `${size}px`;
    const boxes = [body, ...body.querySelectorAll("pre")];
    return body.scrollHeight <= body.clientHeight && !boxes.some(tooWide);
  }

  // Set the largest type that fits, by bisection.
  function shrink(body) {
    let [low, high] = [SMALLEST, LARGEST];
    for (let size = high; low < high; size = Math.ceil((low + high) / 2)) {
      [low, high] = fits(body, size) ? [size, high] : [low, size - 1];
    }
    body.style.fontSize = `${low}px`;
    return low;
  }

  function continuation(slide) {
    const next = slide.cloneNode();
    next.append(slide.querySelector("header").cloneNode(true));
    next.append(slide.querySelector(".body").cloneNode(), ...slide.querySelectorAll(".cue"));
    next.append(slide.querySelector(".notes")?.cloneNode(true) ?? "");
    next.classList.add("continued");
    const stack = slide.parentElement;
    if (next.querySelector(".cue")) {
      // The proof stays under the statement's end, and → must not skip that.
      stack.before(slide);
      stack.prepend(next);
    } else {
      slide.after(next);
    }
    return next;
  }

  function fit(slide) {
    const body = slide.querySelector(".body");
    if (shrink(body) >= legible(slide)) return;
    const recap = body.querySelector(".recap");
    if (recap) {
      recap.remove();
      return fit(slide);
    }
    if (body.children.length < 2 || slide.matches(".figure, .explorer, .question")) return;
    const next = continuation(slide);
    const rest = next.querySelector(".body");
    // A box is not cut for the sake of the words that lead to it.
    const hasLead = body.querySelector(".lead + .boxed");
    do rest.prepend(body.lastElementChild);
    while (body.children.length > 1 && (hasLead || !fits(body, legible(slide))));
    rest.firstElementChild.classList.remove("fragment");
    shrink(body);
    fit(next);
  }

  await riskminMath.ready();
  for (const slide of document.querySelectorAll("section:has(> .body)")) fit(slide);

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
    pdfSeparateFragments: false,
    plugins: [RevealNotes],
  });
})();
