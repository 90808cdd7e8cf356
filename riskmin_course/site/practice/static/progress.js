// This course's record in this browser, as `riskminProgress`. Each change sends the document the
// event "riskmin-progress". The site's address tells apart two courses on one host.
globalThis.riskminProgress = (() => {
  const root = new URL("..", document.currentScript.src);
  const changed = () => document.dispatchEvent(new Event("riskmin-progress"));
  const record = riskminRecord.open({
    storage: () => localStorage,
    course: root.pathname,
    changed,
  });
  addEventListener("storage", (event) => [record.key, null].includes(event.key) && changed());
  addEventListener("pageshow", (event) => event.persisted && changed());

  // Firefox gives each page that is opened from disk a storage of its own. The first page to use
  // a storage signs it, so a second page shows that it is shared.
  function isShared() {
    if (location.protocol !== "file:") return true;
    try {
      const first = localStorage.getItem("riskmin-first-page") ?? location.pathname;
      localStorage.setItem("riskmin-first-page", first === location.pathname ? first : "shared");
      return first !== location.pathname;
    } catch {
      return false;
    }
  }
  isShared();

  // Where it may not be, each link to the Practice page carries this page's results.
  const practice = document.querySelector(".practice-link a");
  function carryResults({ target }) {
    const link = target.closest?.("a[href]");
    if (link?.pathname !== practice.pathname || isShared() || !record.all().length) return;
    const address = new URL(link.href);
    address.searchParams.set("results", record.exportText());
    link.href = address;
  }
  for (const event of practice ? ["click", "auxclick", "contextmenu"] : []) {
    document.addEventListener(event, carryResults, true);
  }
  const carried = new URLSearchParams(location.search).get("results");
  if (carried && location.protocol === "file:") record.receive(carried);

  // What to tell her beside an answer, if its result may not reach the Practice page.
  function warning() {
    const apart =
      "Some browsers keep the results of each page on disk apart. " +
      "To take yours along, open Practice by a link on this page.";
    const isChromium = "userAgentData" in navigator; // It is known to share one storage.
    return record.warning() || (practice && !isChromium && !isShared() ? apart : "");
  }

  return { ...record, root, warning };
})();
