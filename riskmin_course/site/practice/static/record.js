// The reader's record: a list of attempts for each course. docs/practice.md gives the format.
// Every change reads the stored list first, so tabs keep each other's work, and entries that
// make no sense here stay as they are.
globalThis.riskminRecord = (() => {
  const FORMAT = "riskmin-progress"; // Also the key under which format 1 was stored.
  const VERSION = 2;
  const LARGEST_FILE = 5e6; // Bytes. Browsers store about this much for a site.

  const isCount = (count) => Number.isInteger(count) && count >= 0;
  const isShare = (parts) =>
    Array.isArray(parts) && parts.length === 2 && parts.every(isCount) && parts[0] <= parts[1];
  const isSound = (attempt) =>
    typeof attempt?.item === "string" &&
    ["right", "wrong", "helped", "skipped"].includes(attempt.result) &&
    Number.isFinite(attempt.time) &&
    Number.isInteger(attempt.variant ?? 0) &&
    isShare(attempt.parts ?? [0, 0]);
  const identity = ({ item, variant, result, time }) => [item, variant, result, time].join();

  // Returns the record, or { fault } with words that follow "The record" or a file's name.
  // An attempt of format 1 is also one of format 2, with the same meaning.
  function parse(text) {
    let record;
    try {
      record = JSON.parse(text);
    } catch {
      return { fault: text.includes(FORMAT) ? "is damaged" : "is not a record of progress" };
    }
    if (record?.format !== FORMAT) return { fault: "is not a record of progress" };
    if (record.version > VERSION) return { fault: "comes from a newer edition of the book" };
    const whole = [1, VERSION].includes(record.version) && Array.isArray(record.attempts);
    return whole ? { attempts: record.attempts, erased: record.erased } : { fault: "is damaged" };
  }

  // `storage()` returns the browser's storage or throws. `course` is the path of the site.
  function open({ storage, course, now = () => Date.now(), changed = () => {} }) {
    const key = `${FORMAT}:${course}`;
    let unsaved = []; // What storage could not take lasts as long as the page.
    let parsed = {};

    const serialize = (attempts, erased) =>
      JSON.stringify({ format: FORMAT, version: VERSION, course, erased, attempts });

    function read(name) {
      const text = storage().getItem(name);
      if (text === null) return undefined;
      if (text !== parsed[name]?.text) parsed[name] = { attempts: [], ...parse(text), text };
      return parsed[name];
    }

    // Until a course has a record, it starts from that of format 1. That one is never changed:
    // the other courses on this host have to start from it too.
    function load() {
      try {
        const own = read(key);
        const old = own?.erased ? undefined : read(FORMAT);
        const unreadable = [own, old].find((record) => record?.fault);
        return { attempts: old?.attempts ?? [], ...own, unreadable, exists: !!own };
      } catch {
        return { attempts: [], blocked: true };
      }
    }

    function add(attempts, replaced) {
      const stays = (attempt) =>
        !replaced || !isSound(attempt) || identity(attempt) !== identity(replaced);
      unsaved = unsaved.filter(stays).concat(attempts);
      const stored = load();
      try {
        if (!stored.fault) {
          const all = stored.attempts.filter(stays).concat(unsaved);
          storage().setItem(key, serialize(all, stored.erased));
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
    const of = (item) => all().filter((attempt) => attempt.item === item);

    // Returns the attempt with its time, which is later than the item's others even if those came
    // from a device whose clock is ahead. While she works on a task, each replaces the last.
    function record(attempt, replaced) {
      const time = Math.max(now(), (of(attempt.item).at(-1)?.time ?? 0) + 1);
      add([{ ...attempt, time }], replaced);
      return { ...attempt, time };
    }

    // Why new results are not saved, if they are not.
    function warning() {
      const { fault, blocked } = load();
      const loss = "New results last only while this page is open.";
      if (fault) return `The record in this browser ${fault}, and is left as it is. ${loss}`;
      if (!blocked && !unsaved.length) return "";
      return `This browser does not save your progress: its storage is full or off. ${loss}`;
    }

    // What was stored and does not count.
    function damage() {
      const { attempts, fault, unreadable } = load();
      if (unreadable && !fault) return `An older record ${unreadable.fault}, and is left as it is.`;
      const damaged = attempts.filter((attempt) => !isSound(attempt)).length;
      return damaged ? `Damaged entries in your record: ${damaged}. All the others count.` : "";
    }

    function merge(attempts) {
      const known = new Set(all().map(identity));
      const fresh = attempts.filter((a) => !known.has(identity(a)) && known.add(identity(a)));
      add(fresh);
      return fresh.length;
    }

    // Adds a file's attempts to those here. Returns what to tell the reader.
    async function importFile(file) {
      const refusal = (fault) => `Nothing was imported: ${file.name} ${fault}.`;
      if (file.size > LARGEST_FILE) return refusal("is over 5 MB, too large for a record");
      const { attempts, fault } = await file.text().then(parse, () => ({ fault: "did not open" }));
      if (fault) return refusal(fault);
      const sound = attempts.filter(isSound);
      const fresh = merge(sound);
      const damaged = attempts.length - sound.length;
      return [
        `Imported ${file.name}. New results: ${fresh}. Here already: ${sound.length - fresh}.`,
        damaged ? `Damaged, and left out: ${damaged}.` : "",
        warning(),
      ]
        .filter(Boolean)
        .join(" ");
    }

    // Adds what another page of the course has kept, unless she has erased it here since.
    function receive(text) {
      const { erased = 0 } = load();
      merge((parse(text).attempts ?? []).filter((a) => isSound(a) && a.time > erased));
    }

    // An empty record stays, or that of format 1 would come back. Returns whether that worked.
    function erase() {
      unsaved = [];
      parsed = {};
      try {
        storage().setItem(key, serialize([], now()));
      } catch {
        // Storage is off, or so full that not even this fits.
      }
      changed();
      return !all().length;
    }

    // Copy format 1 now: later entries there would come from another course.
    if (!load().exists && load().attempts.length) add([]);

    return {
      key,
      all,
      of,
      record,
      warning,
      damage,
      importFile,
      receive,
      erase,
      exportText: (attempts = all()) => serialize(attempts),
      unreadableText: () => load().unreadable?.text,
    };
  }

  return { open };
})();
