// Explorers. Their frames are files, numbered from 0 in the order of itertools.product, and
// `data-frames` is the address of the first. Decks load this script too.
for (const explorer of document.querySelectorAll(".riskmin-explorer[data-frames]")) {
  const UNSEEN = "position: absolute; width: 1px; height: 1px; overflow: hidden; opacity: 0";
  const image = explorer.querySelector("img");
  const description = image.alt;
  const sliders = [...explorer.querySelectorAll("input")];
  const captions = sliders.map((slider) => JSON.parse(slider.dataset.captions));
  const readings = JSON.parse(explorer.dataset.readings ?? "[]");
  const count = captions.reduce((product, { length }) => product * length, 1);
  const current = () =>
    sliders.reduce((frame, slider, k) => frame * captions[k].length + slider.valueAsNumber, 0);

  const status = document.createElement("div");
  status.setAttribute("role", "status");
  const tell = (text, { aloudOnly }) => {
    status.textContent = text;
    status.style.cssText = aloudOnly ? UNSEEN : "";
  };
  tell("", { aloudOnly: true });
  explorer.append(status);

  // Each frame's image is kept, so that it stays at hand when the connection is lost.
  const frames = new Map();
  const fetchFrame = (number) => {
    if (!frames.has(number)) {
      const frame = new Image();
      const arrival = new Promise((resolve) => {
        frame.onload = () => resolve(frame);
        frame.onerror = () => {
          frames.delete(number);
          resolve(null);
        };
      });
      frame.src = explorer.dataset.frames.replace(/0(?=\.\w+$)/, number);
      frames.set(number, arrival);
    }
    return frames.get(number);
  };

  const label = () =>
    sliders.map((slider, k) => {
      const caption = captions[k][slider.valueAsNumber];
      slider.nextElementSibling.value = caption;
      slider.setAttribute("aria-valuetext", caption);
      return `${slider.getAttribute("aria-label")}: ${caption}`;
    });

  // Until the right frame is there, the old one is dimmed: it does not match the sliders.
  const show = async () => {
    const [number, values] = [current(), label()];
    Object.assign(image.style, { opacity: 0.4, transition: "opacity 0s 0.15s" });
    const frame = await fetchFrame(number);
    if (number !== current()) return;
    if (!frame) {
      tell("This figure did not load. Check your connection, and move the slider again.", {
        aloudOnly: false,
      });
      return;
    }
    const state = [...values, readings[number]].filter(Boolean).join(". ");
    image.src = frame.src;
    image.alt = `${description} Now shown for ${state}`;
    Object.assign(image.style, { opacity: "", transition: "" });
    tell(`The figure is redrawn for ${state}`, { aloudOnly: true });
  };

  // A few at a time, so that a frame which she asks for does not wait behind all the others.
  const fetchAll = async () => {
    await riskminMath.ready();
    const from = current();
    const order = [...Array(count).keys()].sort((a, b) => Math.abs(a - from) - Math.abs(b - from));
    while (order.length) await Promise.all(order.splice(0, 4).map(fetchFrame));
  };
  const nearness = new IntersectionObserver(
    (changes) => {
      if (!changes.some((change) => change.isIntersecting)) return;
      nearness.disconnect();
      fetchAll();
    },
    { rootMargin: "50% 0px" },
  );
  addEventListener("load", () => nearness.observe(explorer));

  for (const slider of sliders) {
    slider.disabled = false;
    slider.nextElementSibling.setAttribute("aria-live", "off"); // The status says it.
  }
  explorer.addEventListener("input", show);
  label();
}
