// Pyodide in a worker: starting it, running a task in it, and stopping it.
globalThis.riskminPython = (settings, root) => {
  const RUN_SECONDS = 10;
  const GRACE_SECONDS = 5; // For Python to stop by itself, before its worker is ended.
  const SILENT_SECONDS = 90; // Of loading without any progress.

  // The worker's whole program. It is sent as text, since a page on disk may not load a worker
  // from a file. So it can use nothing from around it.
  function program() {
    const plainFetch = fetch;
    let bytes = 0;
    let deadline = Infinity;
    let runner;

    // Returns the address of a copy in memory. Many servers give .mjs and .wasm files a type that
    // browsers refuse, so the copy gets the right one.
    async function download(address) {
      const response = await plainFetch(address);
      if (!response.ok) throw new Error(`${address} gave the status ${response.status}`);
      const chunks = [];
      const reader = response.body.getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        chunks.push(part.value);
        bytes += part.value.length;
        postMessage({ bytes });
      }
      const type = `${address}`.endsWith(".wasm") ? "application/wasm" : "text/javascript";
      return URL.createObjectURL(new Blob(chunks, { type }));
    }

    const fail = (error) => postMessage({ failure: `${error}`.trim().split("\n").at(-1) });

    async function start({ address, files }) {
      // Pyodide tells of neither its progress nor a failed download, so we watch its requests.
      globalThis.fetch = (file, options) => {
        const copy = download(file).then((url) => plainFetch(url, options));
        copy.catch(fail);
        return copy;
      };
      const load = async (name) => import(await download(address + name));
      const [main, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
      const pyodide = await main.loadPyodide({
        indexURL: address,
        createPyodideModule: core.default,
        packages: ["numpy"],
      });
      globalThis.fetch = plainFetch;
      pyodide.FS.mkdirTree("/home/pyodide/riskmin/notebook");
      for (const [name, text] of Object.entries(files)) pyodide.FS.writeFile(name, text);
      runner = pyodide.pyimport("runner");
      // Python polls this for signals, and 2 raises KeyboardInterrupt in the line that it is on.
      // A real shared buffer would need headers that a static host does not send.
      pyodide.setInterruptBuffer({
        get 0() {
          if (Date.now() < deadline) return 0;
          deadline = Infinity;
          return 2;
        },
        set 0(_) {},
      });
    }

    globalThis.onmessage = async ({ data }) => {
      try {
        if (!runner) await start(data);
        postMessage({ started: true });
        deadline = Date.now() + 1000 * data.seconds;
        postMessage({ report: JSON.parse(runner.run_json(JSON.stringify(data.task))) });
      } catch (error) {
        fail(error);
      }
    };
  }

  // A page on disk may fetch no file beside it, and may start a module only from a data: address.
  const isOnDisk = location.protocol === "file:";
  const address = settings.own && !isOnDisk ? new URL(settings.own, root).href : settings.cdn;
  const source = `(${program})()`;
  const script = isOnDisk
    ? `data:text/javascript,${encodeURIComponent(source)}`
    : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

  const TOO_LONG = {
    result: "stopped",
    message: `Your code was stopped after ${RUN_SECONDS} seconds. Does one of its loops never end?`,
  };
  let worker;
  let hasStarted = false;
  let stop;

  function run(task, { onBytes, onStart }) {
    return new Promise((resolve) => {
      let timer;
      let isRunning = false;
      function finish(report) {
        clearTimeout(timer);
        stop = undefined;
        resolve(report);
      }
      function abandon(report) {
        if (worker) worker.onmessage = worker.onerror = null;
        worker?.terminate();
        worker = undefined;
        finish(report);
      }
      function fail(cause) {
        const what = isRunning
          ? "Python broke down while it ran your code, so there is no verdict."
          : `Python could not be loaded from ${new URL(address).host}. Check your connection, ` +
            "and press Run again.";
        abandon({ result: "elsewhere", message: `${what} (${cause})` });
      }
      function wait(seconds, then) {
        clearTimeout(timer);
        timer = setTimeout(then, 1000 * seconds);
      }
      const waitForProgress = () => wait(SILENT_SECONDS, () => fail("It took too long."));
      stop = () => abandon({ result: "stopped", message: "Stopped." });

      try {
        worker ??= new Worker(script, { type: "module" });
      } catch (error) {
        return fail(error);
      }
      worker.onerror = (event) => fail(event.message ?? "The browser did not start it.");
      worker.onmessage = ({ data: { bytes, started, report, failure } }) => {
        if (failure) fail(failure);
        else if (report) finish(report.result === "stopped" ? { ...report, ...TOO_LONG } : report);
        else if (started) {
          hasStarted = isRunning = true;
          wait(RUN_SECONDS + GRACE_SECONDS, () => abandon(TOO_LONG));
          onStart();
        } else {
          waitForProgress();
          onBytes(bytes);
        }
      };
      waitForProgress();
      worker.postMessage({ address, files: settings.files, task, seconds: RUN_SECONDS });
    });
  }

  return { run, stop: () => stop?.(), hasStarted: () => hasStarted };
};
