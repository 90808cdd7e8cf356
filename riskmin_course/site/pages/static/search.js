// A search result shows the passage that matches, with its formulas set, and links to it.
// Sphinx would cut 240 characters out of the page's source text, and link to its top.
if (typeof Search !== "undefined") {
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
      const item = summary.parentElement;
      const link = item.querySelector("a");
      if (!place || !(target || score(found))) return;
      link.hash = place.id;
      if (place.matches(".glossary dt")) link.append(" > ", ...wordsOf(place));
      riskminMath.typeset(link);
      const same = [...item.parentElement.querySelectorAll("a")].filter(
        (a) => a.href === link.href,
      );
      for (const repeat of same.slice(1)) repeat.parentElement.remove();
      Search.status.hidden = true; // Its count includes the repeats.
    });
    return summary;
  };
}
