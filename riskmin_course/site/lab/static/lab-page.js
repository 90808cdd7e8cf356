// Put the lab on its page, and keep its figures, its verdicts and its address up to date.
(() => {
  const { VIEWS } = riskminAddress;
  const { number } = riskminWords;
  const root = document.getElementById("lab");
  const byId = (name) => document.getElementById(`lab-${name}`);
  const made = (name) => byId(name).content.firstElementChild.cloneNode(true);
  const STYLES = JSON.parse(byId("styles").textContent);
  const SYMBOLS = {
    regression:
      "Edit a formula to make the loss your own. It may use the target y, the prediction f and the residual r = y − f.",
    margin:
      "Edit a formula to make the loss your own. It may use the label y = ±1, the score f and the margin v = y f.",
    probability:
      "Edit a formula to make the rule your own. It may use the label y, which is 0 or 1, and the reported probability π, typed as p.",
  };

  root.replaceChildren(byId("controls").content);
  const lab = { state: undefined, marked: 0, figure: undefined, update };
  const family = () => VIEWS[lab.state.view].family;
  const showPoints = riskminPoints(lab);
  const slots = ["loss", "vs"].map((key, i) => {
    const picker = riskminPicker(i ? "Second loss" : "Loss", i > 0, (text, options) => {
      lab.state[key] = text;
      update(options);
    });
    const slot = { key, picker, verdictCard: made("verdict"), detailCard: made("detail") };
    byId("pickers").append(picker.element);
    byId("verdicts").append(slot.verdictCard);
    byId("details").append(slot.detailCard);
    return slot;
  });

  // Setting a text that has not changed would make a screen reader say it again.
  function write(element, text = "") {
    if (element.textContent !== text) element.textContent = text;
  }

  // What depends on the loss alone is worked out once for each loss.
  function readLoss(slot) {
    const text = lab.state[slot.key];
    if (slot.loss?.text === text && slot.loss.family === family()) return;
    const loss = text ? riskminLosses.read(text, family()) : undefined;
    Object.assign(slot, { loss, result: undefined, checked: undefined });
    if (!loss || loss.error) return;
    if (family() === "regression") slot.density = riskminDensity.implied(loss);
    else slot.verdict = riskminClassification.judge(loss);
  }

  function solve({ loss, result }, isQuick) {
    const { view, x, y, eta } = lab.state;
    if (view === "constant") return riskminRegression.bestConstant(loss, y, isQuick);
    if (view === "line")
      return riskminRegression.bestLine(loss, x, y, isQuick ? (result ?? {}) : undefined);
    return riskminClassification.bestPrediction(loss, eta);
  }

  function showTask() {
    const { ask, challenge } = lab.state;
    const task = riskminChallenges.ALL[challenge];
    byId("task").hidden = !task && !ask;
    write(byId("task-title"), task ? `Challenge: ${task.title}.` : "Question from the link:");
    write(byId("task-text"), task?.task ?? ask);
    byId("hint").hidden = byId("progress").hidden = !task;
    if (!task) return;
    write(byId("hint").lastElementChild, task.hint);
    slots[0].checked ??= riskminChallenges.check(challenge, slots[0].loss);
    const { solved, message, y, eta } = slots[0].checked;
    const [headline, detail] = byId("progress").firstElementChild.children;
    byId("progress").dataset.solved = solved;
    write(headline, solved ? "Solved." : "Not yet.");
    write(detail, message);
    byId("show-case").hidden = !y && eta === undefined;
  }

  function showControls() {
    const { view, eta } = lab.state;
    const hasPoints = family() === "regression";
    for (const button of root.querySelectorAll("[data-view]")) {
      button.setAttribute("aria-pressed", button.dataset.view === view);
    }
    for (const { picker, loss, look } of slots) picker.show(family(), loss, look);
    write(byId("symbols"), SYMBOLS[family()]);
    byId("tools").hidden = byId("how").hidden = !hasPoints;
    byId("eta").hidden = hasPoints;
    byId("eta").querySelector("input").value = eta;
    write(byId("eta").querySelector("b"), number(eta));
    byId("plot").tabIndex = hasPoints ? 0 : -1;
    byId("plot").setAttribute("role", hasPoints ? "application" : "img");
    byId("plot").setAttribute(
      "aria-label",
      hasPoints
        ? "The points and their fit"
        : "The conditional risk, which the text below describes",
    );
    showTask();
  }

  function nameCard(card, { loss, look }) {
    const [swatch, name] = card.firstElementChild.children;
    swatch.innerHTML = riskminPlot.swatch(look);
    write(
      name,
      loss.parameter ? `${loss.title}, ${loss.parameter.letter} = ${loss.setting}` : loss.title,
    );
  }

  function showVerdict({ verdictCard, loss, result, verdict }) {
    const { view, y } = lab.state;
    const [, answer, warning, property] = verdictCard.children;
    const spread = view === "constant" ? Math.max(...y) - Math.min(...y) || Infinity : Infinity;
    const say = (element, { headline, detail }) => {
      write(element.firstElementChild, headline);
      write(element.lastElementChild, detail);
    };
    const words =
      view === "line"
        ? riskminWords.line(loss, result)
        : riskminWords.minimum(loss, result, spread);
    say(answer, words);
    write(warning, words.warning);
    property.hidden = family() === "regression";
    if (!property.hidden) say(property, riskminWords.property(loss, verdict));
    return `${loss.title}: ${words.headline}.`;
  }

  // Returns the loss's panels, each with its element.
  function arrangePanels(fit) {
    const panels =
      family() === "regression"
        ? riskminPanels.regressionPanels(lab.state, fit, lab.marked)
        : riskminPanels.classPanels(lab.state, fit, STYLES);
    const { children } = fit.detailCard;
    while (children.length <= panels.length) fit.detailCard.append(made("panel"));
    while (children.length > panels.length + 1) fit.detailCard.lastElementChild.remove();
    return panels.map((panel, i) => ({ ...panel, element: children[i + 1] }));
  }

  let panelTimer;
  function showPanels(fits, dragging) {
    clearTimeout(panelTimer);
    panelTimer = undefined;
    const panels = fits.flatMap(arrangePanels);
    // All widths are read before anything is drawn, so that the page is laid out once.
    const widths = panels.map(({ element }) => element.clientWidth);
    panels.forEach(({ element, title, draw, note, ignoresPoints }, i) => {
      if (dragging && ignoresPoints && element.children[0].textContent === title) return;
      write(element.children[0], title);
      element.children[1].innerHTML = draw(widths[i]);
      write(element.children[2], note);
    });
  }

  // While she is `dragging` a point or `sliding` a slider, the search is a quick one.
  // With `fresh`, the axes start anew.
  function update({ dragging = false, sliding = false, fresh = false } = {}) {
    const { state } = lab;
    const isQuick = dragging || sliding;
    if (state.view === "line") state.x ??= riskminData.count(state.y.length);
    slots.forEach(readLoss);
    const [first, second] = slots.map(({ loss }) => STYLES[loss?.style ?? "typed"]);
    [slots[0].look, slots[1].look] = [first, second === first ? STYLES.second : second];
    if (!dragging) showControls();

    const fits = slots.filter(({ loss }) => loss && !loss.error);
    for (const fit of fits) fit.result = solve(fit, isQuick);
    for (const slot of slots)
      slot.verdictCard.hidden = slot.detailCard.hidden = !fits.includes(slot);
    const width = byId("plot").clientWidth;
    const options = { width, marked: lab.marked, held: fresh ? undefined : lab.figure, dragging };
    lab.figure = riskminFigures.MAIN[state.view](state, fits, options);
    byId("plot").innerHTML = lab.figure.svg;
    // The small figures take longer than the large one, so they follow a drag less often.
    if (dragging) panelTimer ??= setTimeout(() => showPanels(fits, true), 150);
    else showPanels(fits, false);
    showPoints();
    const verdicts = fits.map(showVerdict);
    if (dragging) return;
    for (const fit of fits)
      for (const card of [fit.verdictCard, fit.detailCard]) nameCard(card, fit);
    if (sliding) return;
    const x = state.view === "line" ? `x = ${number(state.x[lab.marked])}, ` : "";
    const point =
      family() === "regression"
        ? [`The marked point is at ${x}y = ${number(state.y[lab.marked])}.`]
        : [];
    write(byId("spoken"), [...point, ...verdicts].join(" "));
    saveSoon();
  }

  // The address.

  let saved; // The state as the address last gave it or took it.
  let seen; // The fragment at that time.
  let timer;
  function save() {
    clearTimeout(timer);
    // She may just have followed a link, whose set-up is about to open.
    if (location.hash !== seen && riskminAddress.isState(location.hash)) return;
    const fragment = riskminAddress.write(lab.state);
    if (fragment === saved) return;
    saved = fragment;
    history.replaceState(null, "", fragment);
    seen = location.hash;
    write(byId("faults"));
    write(byId("share").nextElementSibling);
  }

  // Safari refuses to change the address many times a second, as a held key would.
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, 350);
  }

  function open(fragment) {
    const { state, faults } = riskminAddress.read(fragment);
    Object.assign(lab, { state, marked: state.y.length - 1 });
    slots[0].checked = undefined;
    byId("hint").open = false;
    write(byId("faults"), faults.join(" "));
    update({ fresh: true });
    saved = riskminAddress.write(state);
    seen = fragment;
    if (riskminAddress.isState(fragment)) root.scrollIntoView({ behavior: "instant" });
  }

  addEventListener(
    "hashchange",
    () => riskminAddress.isState(location.hash) && open(location.hash),
  );
  // A link to the set-up that the address already holds changes nothing, so it is opened here.
  document.addEventListener("click", ({ target }) => {
    if (target.closest?.("a")?.href === location.href && riskminAddress.isState(location.hash))
      open(location.hash);
  });
  byId("share").addEventListener("click", async ({ target }) => {
    saved = undefined;
    save();
    try {
      await navigator.clipboard.writeText(location.href);
      write(target.nextElementSibling, "The link is copied.");
    } catch {
      write(
        target.nextElementSibling,
        "The browser would not copy it. The link is in the address bar.",
      );
    }
  });

  // The other controls.

  const lastLosses = {}; // Of each family, for her return to it.
  root.querySelector(".lab-views").addEventListener("click", ({ target }) => {
    const view = target.closest("button")?.dataset.view;
    const { state } = lab;
    if (!view || view === state.view) return;
    lastLosses[family()] = { loss: state.loss, vs: state.vs };
    const { loss, vs } = lastLosses[VIEWS[view].family] ?? VIEWS[view];
    Object.assign(state, { view, loss, vs, ask: "", challenge: "" });
    if (view === "line" && state.data && !state.x) {
      Object.assign(state, riskminAddress.example(VIEWS.line.data));
      lab.marked = state.y.length - 1;
    }
    update({ fresh: true });
  });
  for (const type of ["input", "change"]) {
    byId("eta").addEventListener(type, ({ target }) => {
      lab.state.eta = Number(target.value);
      update({ sliding: type === "input" });
    });
  }
  byId("close").addEventListener("click", () => {
    Object.assign(lab.state, { ask: "", challenge: "" });
    update();
    root.querySelector("select").focus();
  });
  byId("show-case").addEventListener("click", () => {
    const { y, eta } = slots[0].checked;
    Object.assign(lab.state, y ? { view: "constant", data: "", x: undefined, y } : { eta });
    lab.marked = lab.state.y.length - 1;
    update({ fresh: true });
  });

  open(location.hash);
  let drawnWidth = root.clientWidth;
  new ResizeObserver(() => {
    if (!root.clientWidth || root.clientWidth === drawnWidth) return;
    drawnWidth = root.clientWidth;
    requestAnimationFrame(() => update());
  }).observe(root);
})();
