// The search page. A term of the glossary is defined at once, above the results. A result
// shows the passage that matches, with its formulas set, and links to it. (Sphinx would cut
// 240 characters out of the page's source text, and link to its top.)
{
  const NO_EXCERPT =
    "script, .headerlink, .cell, pre, .solution, .quiz details, .exercise details, .initials, " +
    ".toctree-wrapper";
  const TITLE = "dt, h2, h3, .proof > .admonition-title";
  const [WORDS_BEFORE, WORDS] = [15, 45];

  // Words with their spaces, and formulas.
  const wordsOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.match(/\s*\S+|\s+/g) ?? [];
    return node.matches?.(".math") ? [node] : [...node.childNodes].flatMap(wordsOf);
  };

  Search.makeSearchSummary = (html, stems, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const element of page.querySelectorAll(NO_EXCERPT)) element.remove();
    const blocks = [...page.querySelectorAll(`article :is(${TITLE}, p)`)];
    // The stem of "entropy" is "entropi".
    const hits = (text) =>
      [...stems].filter((stem) => text.toLowerCase().includes(stem.replace(/i$/, ""))).length;
    const score = (block) => hits(block.textContent) * (block.matches(TITLE) ? 1.1 : 1);

    const target = page.getElementById(anchor.slice(1));
    const found =
      blocks.find((block) => target?.contains(block)) ??
      blocks.toSorted((a, b) => score(b) - score(a))[0];
    const passage = blocks.slice(blocks.indexOf(found)).find((block) => !block.matches(TITLE));
    const words = passage ? wordsOf(passage) : [];
    const match = words.findIndex((word) => typeof word === "string" && hits(word));
    const start = Math.max(0, Math.min(match - WORDS_BEFORE, words.length - WORDS));

    const summary = Object.assign(document.createElement("p"), { className: "context" });
    summary.append(
      start ? "…" : "",
      ...words.slice(start, start + WORDS),
      start + WORDS < words.length ? " …" : "",
    );
    riskminMath.typeset(summary);

    const place =
      target ??
      found?.closest("dd")?.previousElementSibling.closest("[id]") ??
      found?.closest("[id]:not(#proof, [id$='-content'])");
    // By then Sphinx has put the summary under its link.
    queueMicrotask(() => {
      const link = summary.parentElement.querySelector("a");
      if (!place || !(target || score(found))) return;
      link.hash = place.id;
      if (place.matches(".glossary dt")) link.append(" > ", ...wordsOf(place));
      riskminMath.typeset(link);
      hideRepeats();
    });
    return summary;
  };

  const results = document.getElementById("search-results");
  const hideRepeats = () => {
    const seen = new Set();
    for (const link of results.querySelectorAll("dt > a, .search > li > a")) {
      link.parentElement.hidden = seen.has(link.href);
      seen.add(link.href);
    }
    // Sphinx's count includes the repeats, and leaves out the definitions.
    if (Search.status) Search.status.hidden = seen.size > 0;
  };
  new MutationObserver(hideRepeats).observe(results, { childList: true, subtree: true });

  // A browser lets no script read another page from disk, so there are no passages there.
  if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const definitions = Object.assign(document.createElement("dl"), { className: "definitions" });
  for (const { term, address, definition } of riskminGlossary.match(query, riskminTerms)) {
    const [name, text] = [document.createElement("dt"), document.createElement("dd")];
    name.append(Object.assign(document.createElement("a"), { href: address, textContent: term }));
    text.innerHTML = definition;
    definitions.append(name, text);
  }
  if (definitions.children.length) results.prepend(definitions);
  riskminMath.typeset(definitions);
}
