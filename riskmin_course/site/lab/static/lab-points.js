// Move, add, remove and paste the lab's points, by mouse, touch and keyboard.
//
// `lab` is the page's { state, marked, figure, update }.
globalThis.riskminPoints = (lab) => {
  const { EXAMPLES, LARGEST, numberIn, checked, readColumns } = riskminData;
  const { roundStep } = riskminPlot;
  const byId = (name) => document.getElementById(`lab-${name}`);
  const plot = byId("plot");
  const isLine = () => lab.state.view === "line";
  const hasPoints = () => !!lab.figure?.places;
  const tidy = (value) => Math.max(-LARGEST, Math.min(LARGEST, Number(value.toPrecision(12))));
  let drag;

  // Makes these the points, unless there is something wrong with them.
  function use(points, { marked = lab.marked, ...options } = {}) {
    byId("refusal").textContent = points.error ?? "";
    if (points.error) return;
    Object.assign(lab.state, { data: "" }, points);
    lab.marked = Math.min(marked, points.y.length - 1);
    lab.update(options);
  }

  function move(to, options) {
    const { x, y } = lab.state;
    use(
      checked(
        y.with(lab.marked, to.y ?? y[lab.marked]),
        x?.with(lab.marked, to.x ?? x[lab.marked]),
      ),
      options,
    );
  }

  function add(point) {
    const { x, y } = lab.state;
    use(checked([...y, point.y], x && [...x, point.x ?? x[lab.marked]]), { marked: y.length });
  }

  function remove() {
    const { x, y } = lab.state;
    const rest = { x: x?.toSpliced(lab.marked, 1), y: y.toSpliced(lab.marked, 1) };
    use(y.length > 1 ? rest : { error: "The last point cannot be removed." });
  }

  // The point at a place in the plot, rounded to about so many pixels.
  function pointAt([across, down], pixels = 1.5) {
    const { left, right, top, base, fromX, fromY } = lab.figure.frame;
    const read = (from, pixel) => {
      const step = roundStep(Math.max(1e-9, Math.abs(from(pixels) - from(0))));
      return tidy(Math.round(from(pixel) / step) * step);
    };
    const horizontal = read(fromX, Math.max(left, Math.min(right, across)));
    return isLine()
      ? { x: horizontal, y: read(fromY, Math.max(top, Math.min(base, down))) }
      : { y: horizontal };
  }

  function placeOf({ clientX, clientY }) {
    const box = plot.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  // The index of the nearest point within reach of a pointer or a finger, or else -1.
  function pointNear(event, isFinger = event.pointerType === "touch") {
    if (!hasPoints()) return -1;
    const [across, down] = placeOf(event);
    const distances = lab.figure.places.map(([x, y]) => Math.hypot(x - across, y - down));
    const least = Math.min(...distances);
    return least < (isFinger ? 26 : 14) ? distances.indexOf(least) : -1;
  }

  // A finger on a point drags it. Anywhere else, it scrolls the page.
  plot.addEventListener(
    "touchstart",
    (event) => pointNear(event.touches[0], true) >= 0 && event.preventDefault(),
    { passive: false },
  );
  plot.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    const nearest = pointNear(event);
    drag = nearest < 0 ? undefined : { from: placeOf(event), start: lab.figure.places[nearest] };
    if (!drag) return;
    lab.marked = nearest;
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (!drag || drag.isOver) {
      plot.style.cursor = pointNear(event) >= 0 ? "grab" : "";
      return;
    }
    const shift = placeOf(event).map((pixel, i) => pixel - drag.from[i]);
    drag.hasMoved ||= Math.hypot(...shift) > 3;
    if (drag.hasMoved)
      move(pointAt(drag.start.map((pixel, i) => pixel + shift[i])), { dragging: true });
  });
  plot.addEventListener("lostpointercapture", () => {
    if (!drag || drag.isOver) return;
    drag.isOver = true;
    lab.update();
  });
  plot.addEventListener("click", (event) => {
    if (drag || !hasPoints()) return;
    const { left, right, top, base } = lab.figure.frame;
    const [across, down] = placeOf(event);
    if (across > left && across < right && down > top && down < base)
      add(pointAt([across, down], 4));
  });

  function addInTheMiddle() {
    const { left, right, top, base } = lab.figure.frame;
    add(pointAt([(left + right) / 2, (top + base) / 2], 5));
  }

  function nudge(across, down) {
    const { x, y } = lab.state;
    const step = ([low, high]) => roundStep((high - low) / 100);
    const moved = (values, steps, range) =>
      tidy(Math.round(values[lab.marked] / step(range) + steps) * step(range));
    if (!isLine()) move({ y: moved(y, across + down, lab.figure.x) });
    else move(across ? { x: moved(x, across, lab.figure.x) } : { y: moved(y, down, lab.figure.y) });
  }

  function markNeighbor(direction) {
    const values = isLine() ? lab.state.x : lab.state.y;
    const order = [...values.keys()].sort((i, j) => values[i] - values[j]);
    lab.marked = order.at((order.indexOf(lab.marked) + direction) % order.length);
    lab.update();
  }

  plot.addEventListener("keydown", (event) => {
    const steps = event.shiftKey ? 10 : 1;
    const action = {
      arrowleft: () => nudge(-steps, 0),
      arrowright: () => nudge(steps, 0),
      arrowup: () => nudge(0, steps),
      arrowdown: () => nudge(0, -steps),
      n: () => markNeighbor(1),
      p: () => markNeighbor(-1),
      enter: addInTheMiddle,
      delete: remove,
      backspace: remove,
    }[event.key.toLowerCase()];
    if (!action || !hasPoints() || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // The theme turns the page on an arrow key.
    action();
  });

  byId("add").addEventListener("click", addInTheMiddle);
  byId("remove").addEventListener("click", remove);
  for (const name of ["x", "y"]) {
    byId(name).addEventListener("change", ({ target }) => {
      const value = numberIn(target.value);
      if (Number.isNaN(value))
        use({ error: `“${target.value.slice(0, 40)}” is not a number such as 2.5.` });
      else move({ [name]: value });
    });
  }

  const examples = byId("examples");
  examples.append(...Object.entries(EXAMPLES).map(([name, { title }]) => new Option(title, name)));
  examples.addEventListener("change", () =>
    use(riskminAddress.example(examples.value), { marked: Infinity, fresh: true }),
  );

  function showPaste(isOpen) {
    byId("paste").hidden = !isOpen;
    byId("open-paste").setAttribute("aria-expanded", isOpen);
    byId(isOpen ? "pasted" : "open-paste").focus();
  }
  byId("open-paste").addEventListener("click", () => showPaste(byId("paste").hidden));
  byId("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    const points = readColumns(byId("pasted").value);
    if (!points.error) {
      lab.state.view = points.x ? "line" : "constant";
      showPaste(false);
    }
    use(points, { marked: Infinity, fresh: true });
  });

  // Brings the controls up to date with the state.
  return function show() {
    const { x, y, data } = lab.state;
    examples.value = data;
    byId("x").hidden = !isLine();
    byId("x").lastElementChild.value = x?.[lab.marked] ?? "";
    byId("y").lastElementChild.value = y[lab.marked];
  };
};
