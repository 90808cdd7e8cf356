// Where a formula's TeX may be broken over lines. MathJax 3 breaks none by itself.
globalThis.riskminBreaks = (() => {
  const TOKEN =
    /\\(?:begin|end)\{.*?\}|\\(?:left|right)\b\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\?./gs;
  const RELATION =
    /^([=<>]|\\(leq?|geq?|neq?|approx|sim|equiv|propto|in|subseteq|to|iff|implies|(Long|long)?([Ll]eftr|[Rr])ightarrow))$/;
  const OPERAND_END = /^([\w)\]}|!']|\\[|}]|\\right.*|\\[a-zA-Z]+)$/;
  // These act on all that follows them, so their formula stays in one piece.
  const SWITCH = /^\\(\w+style|color|over|choose|rm|bf|small|tag|\\)$/;

  // Each token with its depth in TeX's groups, which cannot be cut, and in brackets.
  function scan(tex) {
    let group = 0;
    let bracket = 0;
    let bar = 0;
    return [...tex.matchAll(TOKEN)]
      .filter(([text]) => text.trim())
      .map(({ 0: text, index }) => {
        if (/^(\{|\\begin\{|\\left(?![a-zA-Z]))/.test(text)) group++;
        else if (/^(\}|\\end\{|\\right(?![a-zA-Z]))/.test(text)) group--;
        else if (group === 0) {
          if (/^([([]|\\(\{|l[vV]ert|langle))$/.test(text)) bracket++;
          if (/^([)\]]|\\(\}|r[vV]ert|rangle))$/.test(text)) bracket--;
          if (/^\\?\|$/.test(text)) bar = 1 - bar;
        }
        return { text, start: index, end: index + text.length, group, depth: bracket + bar };
      });
  }

  const size = (tex) =>
    scan(tex).filter((t) => !/^([{}^_]|\\[,;!]|\\[bB]ig+)$/.test(t.text)).length;
  const isSpace = (text) => /^\\q?quad$/.test(text);
  const isSum = (text, before) =>
    /^([+-]|\\(pm|cdot|times))$/.test(text) && OPERAND_END.test(before) && !RELATION.test(before);
  const isTerm = (text, before) => isSum(text, before) || text === ",";

  // The best places first: [test of a token and the one before it, deepest bracket].
  const PLACES = [
    [isSpace, 0],
    [(text) => RELATION.test(text), 0],
    [isTerm, 0],
    [(text, before) => isTerm(text, before) || RELATION.test(text), 1],
    [isTerm, Infinity],
  ];

  // In a sentence a sign ends its line, and so says that more follows. In a display it
  // begins the next one. The empty group keeps the space around the sign.
  function cut(tex, [test, deepest], display) {
    const tokens = scan(tex);
    if (tokens.some((token) => !token.group && SWITCH.test(token.text))) return [tex];
    const pieces = [];
    let [from, lead] = [0, ""];
    tokens.slice(1, -1).forEach((token, i) => {
      const [before, after] = [tokens[i].text, tokens[i + 2].text];
      if (token.group || token.depth > deepest || !test(token.text, before)) return;
      if (/^([_^:=<>]|\\not)$/.test(before) || /^[_^:=<>]$/.test(after)) return;
      if (before === "}" && tokens[i - 1]?.text === "{" && i === 1) return;
      if (after === "{" && i + 4 === tokens.length && tokens.at(-1).text === "}") return;
      const signBegins = display && token.text !== "," && !isSpace(token.text);
      const to = signBegins ? token.start : token.end;
      pieces.push(lead + tex.slice(from, to) + (signBegins ? "" : "{}"));
      [from, lead] = [to, signBegins ? "{}" : ""];
    });
    return [...pieces, lead + tex.slice(from)];
  }

  // A string, or nested lists of strings: the outer the list, the better the break.
  function pieces(tex, display, level = 0) {
    const longest = level < 2 ? 12 : level < 3 ? 18 : 24; // In symbols.
    if (level === PLACES.length || size(tex) <= longest) return tex;
    const parts = cut(tex, PLACES[level], display).map((p) => pieces(p, display, level + 1));
    return parts.length > 1 ? parts : parts[0];
  }

  function splitAt(tex, separator) {
    const marks = scan(tex).filter((token) => !token.group && token.text === separator);
    return [{ end: 0 }, ...marks].map(({ end }, i) => tex.slice(end, marks[i]?.start).trim());
  }

  // Take off environments that only arrange rows and enclose the whole formula.
  function unwrap(tex) {
    const [, , body, mark] =
      tex.match(/^\s*\\begin\{(split|aligned|gathered)\}(.*)\\end\{\1\}([\s.,]*)$/s) ?? [];
    const encloses = body && scan(body).every((token) => token.group >= 0);
    return encloses ? unwrap(body + mark) : tex;
  }

  // A display's rows, each with the reason that stands after its `&&`.
  function rows(tex) {
    return splitAt(unwrap(tex), "\\\\")
      .filter(Boolean)
      .map((row) => {
        const cells = splitAt(row.replace(/^\[[\d.-]+\w\w\]/, ""), "&");
        const reason = cells.length > 3 && !cells[2] ? cells.splice(2).join(" ").trim() : "";
        const step = cells
          .map((cell) => cell.replace(/^(\\q?quad\b|\\[,;]|\{\}|\s)+/, ""))
          .map((cell, i) => (i && i % 2 === 0 ? `\\qquad ${cell}` : cell))
          .join(" ")
          .trim();
        const first = scan(step)[0]?.text ?? "";
        const indent = cells[0] ? 0 : RELATION.test(first) ? 1 : isSum(first, "x") ? 2 : 0;
        return {
          indent,
          step: pieces(indent ? `{}${step}` : step, true),
          reason: reason && pieces(reason, false),
        };
      });
  }

  return { rows, size, inline: (tex) => [pieces(tex, false)].flat(Infinity) };
})();
