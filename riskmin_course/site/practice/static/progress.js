// The reader's progress: a list of attempts, under one key of localStorage.
// docs/practice.md gives the format. Every change reads the stored list first and only adds
// to it, so tabs keep each other's work, and entries that make no sense here stay as they are.
window.riskminProgress = (() => {
  const KEY = "riskmin-progress";
  const VERSION = 1;
  const LARGEST_FILE = 5e6; // Bytes. Browsers store about this much for a site.
  let unsaved = []; // What storage could not take lasts as long as the page.

  const isSound = (attempt) =>
    typeof attempt?.item === "string" &&
    ["right", "wrong", "skipped"].includes(attempt.result) &&
    Number.isFinite(attempt.time) &&
    Number.isInteger(attempt.variant ?? 0);
  const identity = ({ item, variant, result, time }) => [item, variant, result, time].join();
  const serialize = (attempts) => JSON.stringify({ format: KEY, version: VERSION, attempts });
  const changed = () => document.dispatchEvent(new Event("riskmin-progress"));

  // Returns { attempts }, or { fault } with words that follow "The record" or "The file".
  function parse(text) {
    let record;
    try {
      record = JSON.parse(text);
    } catch {
      return { fault: text.includes(KEY) ? "is damaged" : "is not a record of progress" };
    }
    if (record?.format !== KEY) return { fault: "is not a record of progress" };
    if (record.version > VERSION) return { fault: "comes from a newer edition of the book" };
    const whole = record.version === VERSION && Array.isArray(record.attempts);
    return whole ? { attempts: record.attempts } : { fault: "is damaged" };
  }

  function load() {
    try {
      const text = localStorage.getItem(KEY);
      return { attempts: [], ...(text !== null && parse(text)), text };
    } catch {
      return { attempts: [], blocked: true };
    }
  }

  function add(attempts) {
    unsaved = unsaved.concat(attempts);
    const stored = load();
    try {
      if (!stored.fault) {
        localStorage.setItem(KEY, serialize(stored.attempts.concat(unsaved)));
        unsaved = [];
      }
    } catch {
      // Storage is off or full, which warning() tells.
    }
    changed();
  }

  // The sound attempts, oldest first.
  const all = () =>
    [...load().attempts.filter(isSound), ...unsaved].sort((a, b) => a.time - b.time);

  function warning() {
    const { attempts, fault, blocked } = load();
    const loss = "New results last only while this page is open.";
    if (fault) return `The record in this browser ${fault}, and is left as it is. ${loss}`;
    if (blocked || unsaved.length) return `This browser does not save your progress. ${loss}`;
    const damaged = attempts.filter((attempt) => !isSound(attempt)).length;
    return damaged ? `Damaged entries in your record: ${damaged}. All the others count.` : "";
  }

  // Adds a file's attempts to those here. Returns what to tell the reader.
  async function importFile(file) {
    const refusal = (fault) => `Nothing was imported: ${file.name} ${fault}.`;
    if (file.size > LARGEST_FILE) return refusal("is over 5 MB, too large for a record");
    const { attempts, fault } = await file.text().then(parse, () => ({ fault: "did not open" }));
    if (fault) return refusal(fault);
    const known = new Set(all().map(identity));
    const sound = attempts.filter(isSound);
    const fresh = sound.filter((a) => !known.has(identity(a)) && known.add(identity(a)));
    add(fresh.map(({ item, variant, result, time }) => ({ item, variant, result, time })));
    const damaged = attempts.length - sound.length;
    return (
      `Imported ${file.name}. New results: ${fresh.length}. ` +
      `Here already: ${sound.length - fresh.length}.` +
      (damaged ? ` Damaged, and left out: ${damaged}.` : "") +
      (unsaved.length ? ` ${warning()}` : "")
    );
  }

  function erase() {
    unsaved = [];
    if (!load().blocked) localStorage.removeItem(KEY);
    changed();
  }

  // Later than all before it, also if those came from a device whose clock is ahead.
  function record(item, result, variant) {
    const time = Math.max(Date.now(), (all().at(-1)?.time ?? 0) + 1);
    add([{ item, variant, result, time }]);
  }

  addEventListener("storage", (event) => [KEY, null].includes(event.key) && changed());
  addEventListener("pageshow", (event) => event.persisted && changed());

  return {
    all,
    record,
    warning,
    importFile,
    erase,
    exportText: () => serialize(all()),
    unreadableText: () => (load().fault ? load().text : null),
  };
})();
