// How the editor's keys change Python text. Each function takes the text and its selection. It
// returns an edit: `insert` replaces the text between `from` and `to`, and `select` is then selected.
globalThis.riskminCodeText = (() => {
  const STEP = 4;
  const lineStart = (text, at) => text.slice(0, at).lastIndexOf("\n") + 1;
  const indentOf = (line) => line.match(/^ */)[0].length;

  // Moves every selected line to the next level: deeper for direction 1, and back for -1.
  function shift(text, start, end, direction) {
    const from = lineStart(text, start);
    const last = end > start && text[end - 1] === "\n" ? end - 1 : end;
    const to = `${text}\n`.indexOf("\n", last);
    const moved = text
      .slice(from, to)
      .split("\n")
      .map((line) => {
        const level = (direction > 0 ? Math.floor : Math.ceil)(indentOf(line) / STEP) + direction;
        return " ".repeat(STEP * Math.max(0, level)) + line.slice(indentOf(line));
      });
    const insert = moved.join("\n");
    const caret = Math.max(from, start + insert.length - (to - from));
    const select = start === end ? [caret, caret] : [from, from + insert.length];
    return { from, to, insert, select };
  }

  // The new line is as deep as the last, or one level deeper after a colon.
  function newLine(text, start, end) {
    const line = text.slice(lineStart(text, start), start);
    const opensBlock = /^[^#]*:\s*(#.*)?$/.test(line);
    const insert = `\n${" ".repeat(indentOf(line) + (opensBlock ? STEP : 0))}`;
    const caret = start + insert.length;
    return { from: start, to: end, insert, select: [caret, caret] };
  }

  // Undoes what a phone's keyboard does to quotes, dashes and spaces. The length stays.
  const straighten = (typed) =>
    typed
      .replace(/[‘’‚]/g, "'")
      .replace(/[“”„]/g, '"')
      .replace(/[–−]/g, "-")
      .replace(/\u00a0/g, " ");

  return { shift, newLine, straighten };
})();
