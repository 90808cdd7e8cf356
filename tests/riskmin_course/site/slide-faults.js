// List what a class could not read on each slide of a deck, with all its steps.
() =>
  Reveal.getSlides().flatMap((slide) => {
    if (!matchMedia("print").matches) {
      const { h, v } = Reveal.getIndices(slide);
      Reveal.slide(h, v ?? 0, 999);
    }
    const faults = probes.cutFormulas(slide).map(({ tex, reason }) => `${tex} ${reason}`);
    const all = (css) => [...slide.querySelectorAll(css)];
    const size = (element) => parseFloat(getComputedStyle(element).fontSize);

    const screen = slide.getBoundingClientRect();
    const floor = screen.bottom - 28; // The footer stands below this.
    const content = new Range();
    content.setStartBefore(slide.querySelector("header"));
    content.setEndAfter(slide.querySelector(".body"));
    const boxes = [content, ...all(".body :is(p, pre, table, img, label, mjx-math)")]
      .map((part) => part.getBoundingClientRect())
      .filter((box) => box.width);
    const outside = ({ left, top, right, bottom }) =>
      left < screen.left || top < screen.top || right > screen.right || bottom > floor;
    if (boxes.some(outside)) faults.push("leaves the screen");
    if (all(".body pre").some((code) => code.scrollWidth > code.clientWidth + 1)) {
      faults.push("has a line of code that is cut");
    }

    for (const part of all(".body, .source pre")) {
      if (size(part) < 20) faults.push(`is set at ${Math.floor(size(part))} px`);
    }
    for (const image of all(":is(.figure, .explorer) .picture img")) {
      const shape = image.naturalWidth / image.naturalHeight;
      const height = Math.min(image.height, image.width / shape);
      if (height < 420 && height * shape < 760) faults.push("has a small figure");
    }
    if (new Set(all(".option").map((option) => option.offsetHeight)).size > 1) {
      faults.push("has options of different heights");
    }
    const name = `${slide.dataset.number} ${slide.querySelector("h2").textContent}`;
    return [...new Set(faults)].map((fault) => `${name}: ${fault}`);
  });
