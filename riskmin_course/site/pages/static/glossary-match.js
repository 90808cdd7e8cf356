// Which entries of the glossary does a search ask for?
globalThis.riskminGlossary = (() => {
  const MOST = 5;

  // "Pseudo-residuals", "pseudo residual" and "pseudoresidual" are one term.
  const wordsOf = (text) =>
    text
      .toLowerCase()
      .replace(/['’]s\b/g, "")
      .split(/[^\p{Letter}\p{Number}]+/u)
      .filter(Boolean)
      .map((word) => word.replace(/(?<=ss)es$|(?<=..[^s])s$/, ""));

  // The entry of that very name. If there is none, those whose names hold all its words,
  // shortest first.
  function match(query, entries) {
    const asked = wordsOf(query);
    const exact = entries.filter(({ term }) => wordsOf(term).join("") === asked.join(""));
    if (exact.length || !asked.length) return exact;
    return entries
      .filter(({ term }) => asked.every((word) => wordsOf(term).includes(word)))
      .sort((a, b) => a.term.length - b.term.length)
      .slice(0, MOST);
  }

  return { match };
})();
