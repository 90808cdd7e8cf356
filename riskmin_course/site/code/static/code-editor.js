// The editor of each coding exercise. Python itself is loaded when she first presses Run.
(() => {
  const { shift, newLine, straighten } = riskminCodeText;
  const progress = riskminProgress;
  const MEGABYTES = 19; // Of Pyodide with NumPy, before any compression.
  const CONTROLS = `
    <div class="code-sheet">
      <div class="code-lines" aria-hidden="true"></div>
      <textarea autocapitalize="none" autocomplete="off" autocorrect="off" spellcheck="false"
        translate="no" dir="ltr"></textarea>
    </div>
    <div class="code-buttons">
      <button type="button" class="code-run"></button>
      <button type="button" class="code-indent">Indent</button>
      <button type="button" class="code-unindent">Unindent</button>
      <button type="button" class="code-reset">Start again</button>
    </div>
    <p class="code-help">NumPy is imported as <code>np</code>. <span class="code-keys">Shift+Enter
      runs. Tab indents while you type, and Esc and then Tab leaves the editor.</span></p>
    <progress max="${MEGABYTES}" aria-label="Loading Python" hidden></progress>
    <div role="status">
      <p class="code-message"></p><p class="code-place"></p><p class="code-note"></p>
    </div>
    <div class="code-output" hidden><p>Your code printed:</p><pre tabindex="0"></pre></div>`;

  function loadScript(name) {
    const script = document.createElement("script");
    // Not from the cache: the settings change when the site gets a Python of its own.
    script.src = new URL(`_static/${name}?${Date.now()}`, progress.root);
    return new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = reject;
      document.head.append(script);
    });
  }

  // All exercises of a page share one Python, and one of them runs at a time.
  let python;
  let running;
  async function loadPython() {
    await Promise.all(["code-settings.js", "code-python.js"].map(loadScript));
    python = riskminPython(riskminPythonSettings, progress.root);
  }
  function nameRunButtons() {
    const run = python?.hasStarted() ? "Run" : `Run (loads up to ${MEGABYTES} MB)`;
    for (const button of document.querySelectorAll(".code-run")) {
      button.textContent = button === running ? "Stop" : run;
      button.disabled = !!running && button !== running;
    }
  }

  // Through the browser's own command where it has one, so that Undo still works.
  function edit(area, { from, to, insert, select }) {
    area.focus();
    area.setSelectionRange(from, to);
    if (
      area.value.slice(from, to) !== insert &&
      !document.execCommand("insertText", false, insert)
    ) {
      area.setRangeText(insert);
      area.dispatchEvent(new Event("input"));
    }
    area.setSelectionRange(...select);
  }

  function connectKeys(area, find) {
    const selection = () => [area.value, area.selectionStart, area.selectionEnd];
    const move = (direction) => edit(area, shift(...selection(), direction));
    for (const [name, direction] of Object.entries({ indent: 1, unindent: -1 })) {
      // The editor keeps the focus, so that a phone's keyboard stays open.
      find(`.code-${name}`).addEventListener("mousedown", (event) => event.preventDefault());
      find(`.code-${name}`).addEventListener("click", () => move(direction));
    }

    // Someone who only tabs through the page is never held here.
    let isTyping = false;
    area.addEventListener("blur", () => (isTyping = false));
    for (const type of ["click", "input"]) area.addEventListener(type, () => (isTyping = true));
    area.addEventListener("keydown", (event) => {
      if (event.key === "Escape") isTyping = false;
      // A phone's keyboard may hold Shift by itself.
      const isShifted = event.shiftKey && matchMedia("(hover: hover)").matches;
      if (event.key === "Tab" && isTyping) move(event.shiftKey ? -1 : 1);
      else if (event.key === "Enter" && (isShifted || event.ctrlKey || event.metaKey)) {
        if (!running) find(".code-run").click();
      } else return;
      event.preventDefault();
    });

    // A phone's keyboard sends no useful "keydown".
    area.addEventListener("beforeinput", (event) => {
      const { inputType, data, cancelable } = event;
      const [, from, to] = selection();
      if (cancelable && inputType === "insertLineBreak") edit(area, newLine(...selection()));
      else if (cancelable && data && straighten(data) !== data) {
        const caret = from + data.length;
        edit(area, { from, to, insert: straighten(data), select: [caret, caret] });
      } else return;
      event.preventDefault();
    });
  }

  function connectDraft(area, task, find) {
    const key = `riskmin-draft-1:${progress.root.pathname}:${task.item}`;
    // An unseen copy of the text gives the editor its height and its line numbers.
    function drawLines() {
      function line(text) {
        const copy = document.createElement("div");
        copy.dataset.text = text; // Not as content, which a search in the page would find.
        return copy;
      }
      find(".code-lines").replaceChildren(...area.value.split("\n").map(line));
    }
    function load() {
      try {
        area.value = localStorage.getItem(key) ?? task.stub;
      } catch {
        area.value ||= task.stub;
      }
      drawLines();
    }
    area.addEventListener("input", () => {
      drawLines();
      try {
        if (area.value === task.stub) localStorage.removeItem(key);
        else localStorage.setItem(key, area.value);
      } catch {
        find(".code-note").textContent =
          "This browser does not save your code. Copy it before you leave the page.";
      }
    });
    addEventListener("storage", (event) => event.key === key && load());
    find(".code-reset").addEventListener("click", () => {
      if (area.value === task.stub || !confirm("Delete your code, and start again?")) return;
      const caret = task.stub.length;
      edit(area, { from: 0, to: area.value.length, insert: task.stub, select: [caret, caret] });
    });
    load();
  }

  function equip(box) {
    const task = JSON.parse(box.dataset.task);
    const find = (selector) => box.querySelector(selector);
    const notebook = find(".code-elsewhere");
    box.innerHTML = CONTROLS;
    find("[role=status]").append(notebook);
    const area = find("textarea");
    area.setAttribute("aria-label", `Your Python code for ${task.name}`);
    find(".code-help").id = `help-${encodeURIComponent(task.item)}`;
    area.setAttribute("aria-describedby", find(".code-help").id);
    connectDraft(area, task, find);
    connectKeys(area, find);

    function show({ result = "", message = "", line, output = "", note = "" }, code = "") {
      box.dataset.result = result;
      find(".code-message").textContent = message;
      const text = code.split("\n")[line - 1]?.trim() ?? "";
      find(".code-place").textContent = line ? `Line ${line}: ${text.slice(0, 200)}` : "";
      find(".code-marked")?.classList.remove("code-marked");
      if (code === area.value) find(".code-lines").children[line - 1]?.classList.add("code-marked");
      find(".code-note").textContent = note;
      find("pre").textContent = output;
      find(".code-output").hidden = !output;
      find("progress").hidden = result !== "loading";
      notebook.hidden = result !== "elsewhere";
    }
    const hasPassed = () => progress.of(task.item).some(({ result }) => result === "right");
    show({ note: hasPassed() ? "✓ You have solved this exercise before." : "" });

    async function run() {
      const code = area.value;
      const { name, imports, check } = task;
      const onBytes = (bytes) => (find("progress").value = bytes / 1e6);
      const onStart = () => show({ message: "Running…" });
      if (!python?.hasStarted()) show({ result: "loading", message: "Loading Python…" });
      const report = await (python ? Promise.resolve() : loadPython()).then(
        () => python.run({ code, name, imports, check }, { onBytes, onStart }),
        () => ({ result: "elsewhere", message: "Python could not be loaded. Are you online?" }),
      );
      if (report.result === "right") {
        if (!hasPassed()) progress.record({ item: task.item, result: "right" });
        report.note = progress.warning();
      }
      show(report, code);
    }
    find(".code-run").addEventListener("click", async ({ target }) => {
      if (running) return python?.stop();
      running = target;
      nameRunButtons();
      await run();
      running = undefined;
      nameRunButtons();
    });
    box.previousElementSibling?.classList.add("code-replaced");
  }

  document.querySelectorAll(".code-task").forEach(equip);
  nameRunButtons();
})();
