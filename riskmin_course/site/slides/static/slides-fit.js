// Fit a slide to 1280 by 720: `riskminFit(slide)` sets the largest type that fits, lays out
// its picture, and continues on further slides what would be too small to read.
window.riskminFit = (() => {
  // Sizes of type, in pixels. A slide is continued on another rather than set under its
  // legible size. Only a single block that is too large goes further down.
  const [LARGEST, LARGEST_BY_PICTURE, SMALLEST] = [34, 30, 12];
  const legible = (slide) => (slide.matches(".argument, .text") ? 28 : 24);

  function fits(body, size) {
    body.style.fontSize = `${size}px`;
    return body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth + 1;
  }

  // Set the largest type that passes a test, by bisection.
  function largest(body, passes = fits, low = SMALLEST, high = LARGEST) {
    for (let size = high; low < high; size = Math.ceil((low + high) / 2)) {
      [low, high] = passes(body, size) ? [size, high] : [low, size - 1];
    }
    body.style.fontSize = `${low}px`;
    return low;
  }

  // Show each recalled equation or result that this slide cites and does not hold.
  function recall(body) {
    const named = (key) =>
      [...body.querySelectorAll(`[${key}]:not(.recalls *)`)].map((e) => e.getAttribute(key));
    const [cited, present] = [named("data-cites"), named("data-id")];
    for (const part of body.querySelectorAll(".recall")) {
      const label = part.dataset.recalls;
      part.hidden = !cited.includes(label) || present.includes(label);
    }
  }

  // The share of the slide's width or height, whichever is more, that its picture takes.
  function pictureShare(body) {
    const shares = [...body.querySelectorAll(".picture img")].map((image) => {
      const shape = image.naturalWidth / image.naturalHeight || 1;
      const height = Math.min(image.clientHeight, image.clientWidth / shape);
      return Math.max(height / body.clientHeight, (height * shape) / body.clientWidth);
    });
    return Math.max(...shares);
  }

  const LAYOUTS = [
    ...[320, 380, 450, 540].flatMap((side) => [
      { layout: "beside", side },
      { layout: "all-beside", side },
    ]),
    { layout: "under", side: 0 },
  ];

  function useLayout(body, { layout, side }) {
    body.dataset.layout = layout;
    body.style.setProperty("--side", `${side}px`);
  }

  // Take the layout with the largest picture, and tell whether that picture is large.
  function layOut(body, size) {
    let best = { ...LAYOUTS.at(-1), share: 0 };
    for (const option of body.children.length > 1 ? LAYOUTS : LAYOUTS.slice(-1)) {
      useLayout(body, option);
      const share = fits(body, size) ? pictureShare(body) : 0;
      // Of two layouts that are nearly as good, the earlier one reads more naturally.
      if (share > best.share + 0.02) best = { ...option, share };
    }
    useLayout(body, best);
    const keepsPicture = (_, size) => fits(body, size) && pictureShare(body) > best.share - 0.02;
    largest(body, keepsPicture, size, LARGEST_BY_PICTURE);
    return best.share >= 0.72;
  }

  // Move a picture's lead or conclusion to a slide of text, before or after the picture.
  function setApart(slide, words) {
    const text = continuation(slide);
    const body = text.querySelector(".body");
    [text.className, body.className] = ["text continued", "body"];
    if (words.matches(".lead")) {
      slide.before(text);
      text.classList.remove("continued");
      slide.classList.add("continued");
    }
    words.className = "step";
    body.prepend(words);
    fit(text);
  }

  function fitPicture(slide) {
    const body = slide.querySelector(".body");
    if ([24, 22].some((size) => layOut(body, size))) return;
    const statement = body.querySelector(".recall:not([hidden]) .statement");
    const words = body.querySelector(".lead") ?? body.querySelector(".conclusion");
    if (!statement && !words) return [20, 16, SMALLEST].some((size) => layOut(body, size));
    if (statement) statement.remove();
    else setApart(slide, words);
    fit(slide);
  }

  // Set the type, with a narrow table beside its conclusion if that lets it grow.
  function shrink(body) {
    body.classList.remove("beside");
    recall(body);
    const size = largest(body);
    const [result, ...others] = body.querySelectorAll(".result");
    const table = body.querySelector(".result:has(+ .words) table");
    if (!result || others.length || !table || table.offsetWidth > 640) return size;
    body.classList.add("beside");
    if (largest(body) <= size) body.classList.remove("beside");
    return largest(body);
  }

  function continuation(slide) {
    const next = slide.cloneNode();
    const rest = slide.querySelector(".body").cloneNode();
    rest.append(slide.querySelector(".recalls")?.cloneNode(true) ?? "");
    next.append(slide.querySelector("header").cloneNode(true), rest);
    next.append(...slide.querySelectorAll(".cue"));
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

  // Move the blocks that do not fit to a new slide, and return that slide.
  function split(slide, blocks) {
    const body = slide.querySelector(".body");
    const next = continuation(slide);
    const rest = next.querySelector(".body");
    const cutsBadly = () =>
      // Outputs stay together, with their conclusion.
      (body.querySelector(".source ~ .result") && rest.querySelector(".result")) ||
      rest.firstElementChild.matches(".code .words") ||
      // A box is not cut for the sake of the words that lead to it.
      (body.querySelector(".lead + .boxed") && rest.querySelector(".boxed"));
    body.classList.remove("beside");
    do {
      rest.prepend(blocks.pop());
      recall(body);
    } while (blocks.length > 1 && (cutsBadly() || !fits(body, legible(slide))));
    rest.firstElementChild.classList.remove("fragment");
    return next;
  }

  function fit(slide) {
    const body = slide.querySelector(".body");
    recall(body);
    if (slide.matches(".figure, .explorer")) return fitPicture(slide);
    if (shrink(body) >= legible(slide)) return;
    // What is only repeated goes first. A cited result keeps its name.
    const repeated =
      body.querySelector(".recall:not([hidden]) .statement") ?? body.querySelector(".recap");
    if (repeated) {
      repeated.remove();
      return fit(slide);
    }
    const blocks = [...body.children].filter((block) => !block.matches(".recalls"));
    if (blocks.length < 2 || slide.matches(".question")) return;
    const next = split(slide, blocks);
    fit(slide);
    fit(next);
  }

  return fit;
})();
