// The lab's points: examples that an address can name, and columns that a reader pastes.
globalThis.riskminData = (() => {
  const MOST_POINTS = 500;
  const LARGEST = 1e9;
  const count = (n) => Array.from({ length: n }, (_, i) => i + 1);

  // Made up by hand. Links name them, so their numbers must stay as they are.
  // biome-ignore format: a table
  const EXAMPLES = {
    trips: { title: "One long trip", y: [18, 21, 23, 26, 28, 31, 35, 43, 72] },
    skewed: { title: "Skewed", y: [0.6, 1, 1.4, 1.7, 2.1, 2.6, 3.3, 4.2, 5.5, 8.1, 13.5] },
    clusters: { title: "Two clusters", y: [1, 1.5, 2, 2.4, 3, 9, 9.5, 10.2] },
    outlier: {
      title: "A line with outliers",
      x: count(14),
      y: [2.4, 2.7, 4.3, 4.6, 5.1, 6.6, 6.8, 8.3, 8.5, 9.9, 10.2, 2.5, 12.3, 3.6],
    },
    leverage: {
      title: "A leverage point",
      x: [1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 30],
      y: [2.2, 2.3, 3.3, 3.3, 4.1, 4.2, 5.3, 5.4, 5.8, 6.8, 6.9, 7.6, 2],
    },
    fan: {
      title: "A growing spread",
      x: count(30),
      y: [5.6, 5.7, 6.9, 6.5, 8.4, 7.1, 9.1, 10.9, 7.6, 10.3, 12.9, 8.2, 11.1, 15.2, 10.4, 13.9, 8.7,
        17.4, 13.1, 20.6, 11.5, 16.8, 21.3, 10.1, 18.9, 14.4, 26.2, 12.6, 23.1, 19.2],
    },
    curve: {
      title: "A parabola",
      x: count(13).map((i) => (i - 7) / 2),
      y: [1.8, 0.4, 0.2, -0.6, -0.3, -0.6, 0.2, 0.4, 1.7, 2.4, 4.2, 5.4, 7.7],
    },
    counts: { title: "Counts", x: count(14), y: [0, 1, 0, 1, 2, 1, 3, 2, 5, 7, 6, 12, 15, 22] },
  };

  // Returns NaN for all that is not a plain decimal number.
  function numberIn(text) {
    const plain = text.trim().replace("−", "-");
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  }

  // Returns the points, or { error } if they are too many, too large or of unequal number.
  function checked(y, x) {
    if (y.length > MOST_POINTS) {
      return {
        error: `There are ${y.length} points, and the lab takes at most ${MOST_POINTS}. For more, use riskmin in Python.`,
      };
    }
    if (x && x.length !== y.length)
      return { error: `There are ${x.length} values of x, but ${y.length} of y.` };
    const extreme = [...y, ...(x ?? [])].find(
      (value) => value && !(Math.abs(value) <= LARGEST && Math.abs(value) >= 1 / LARGEST),
    );
    if (extreme !== undefined) {
      return {
        error: `The size of a number must be 0, or between 1e-9 and 1e9, but one is ${extreme}. Use other units.`,
      };
    }
    return { x, y };
  }

  // One column of y, or two of x and y, with or without a heading. One line is a list of y.
  function readColumns(text) {
    const lines = text
      .split(/\r\n?|\n/)
      .map((line, i) => ({ line, place: i + 1 }))
      .filter(({ line }) => /[^\s,;]/.test(line));
    if (!lines.length) return { error: "Paste one column of numbers, or two." };
    const all = lines.map(({ line }) => line).join("\n");
    const unquoted = (cell) => cell.trim().replace(/^"(.*)"$/, "$1");
    const hasHeading =
      lines.length > 1 &&
      !/(^|[\s,;"])[-+−]?[.,]?\d/.test(lines[0].line.replace(/\p{L}[^\t,;]*/gu, ""));
    const body = lines.slice(Number(hasHeading));
    const isLike = (pattern) => body.every(({ line }) => pattern.test(line.trim()));

    const commasAreDecimal =
      isLike(/^[-+−]?\d+(,\d+)?$/) && !(hasHeading && lines[0].line.includes(","));
    if (commasAreDecimal && !hasHeading && isLike(/,/)) {
      return {
        error: `“${body[0].line.trim()}” could be one number or two. Add a first line that says y for one column, or x,y for two.`,
      };
    }
    const separator =
      [/\t/, /;/].find((mark) => mark.test(all)) ??
      (commasAreDecimal
        ? /\t/
        : isLike(/^[^,]*$|^[-+−\d]+(,\d+)?( +[-+−\d]+(,\d+)?)+$/)
          ? / +/
          : /,/);

    const rows = [];
    for (const { line, place } of body) {
      const cells = (separator.source === " +" ? line.trim() : line).split(separator).map(unquoted);
      const row = cells.map((cell) => numberIn(cell.replace(",", ".")));
      const bad = cells.find((_, i) => Number.isNaN(row[i]));
      if (bad === "") return { error: `Line ${place} has an empty cell.` };
      if (bad) return { error: `“${bad.slice(0, 40)}” in line ${place} is not a number.` };
      if (lines.length > 1 && (row.length > 2 || row.length !== (rows[0] ?? row).length)) {
        return {
          error: `Line ${place} has ${row.length} ${row.length > 1 ? "numbers" : "number"}. Give each line one, y, or each line two, x and y.`,
        };
      }
      rows.push(row);
    }
    const withComma = body
      .flatMap(({ line }) => line.split(separator))
      .map(unquoted)
      .filter((cell) => cell.includes(","));
    if (withComma.length && withComma.every((cell) => /^[-+−]?[1-9]\d{0,2},\d{3}$/.test(cell))) {
      return {
        error: `The comma in “${withComma[0]}” could mark decimals or thousands. Use a decimal point, and no mark for thousands.`,
      };
    }
    if (lines.length === 1) return checked(rows[0]);
    return checked(
      rows.map((row) => row.at(-1)),
      rows[0].length > 1 ? rows.map((row) => row[0]) : undefined,
    );
  }

  return { EXAMPLES, MOST_POINTS, LARGEST, count, numberIn, checked, readColumns };
})();
