// Judge the answer to one part of a problem. docs/practice.md gives the rules and their reasons.
//
// A verdict is { result, why }. The result is "right", "wrong" or "again", which costs no attempt.
// `why` is HTML from the course or from this file. Her own text is only ever in `unread`.
globalThis.riskminJudge = (() => {
  const { read, compile } = riskminFormula;
  const right = (why = "") => ({ result: "right", why });
  const wrong = (why = "") => ({ result: "wrong", why });
  const again = (why) => ({ result: "again", why });
  const someNode = (tree, test) => test(tree) || !!tree.args?.some((arg) => someNode(arg, test));
  const decimalsInWords = (count) => (count === 1 ? "1 decimal" : `${count} decimals`);

  // Numbers.

  // `places` is set if she typed one number, and not a calculation such as 14/3 or ln(2).
  function entryOf(tree) {
    const leaf = tree.op === "neg" ? tree.args[0] : tree;
    return {
      value: compile(tree)(),
      places: leaf.places,
      hasDecimals: someNode(tree, (node) => node.places > 0),
    };
  }

  const within = (value, target, error) =>
    Math.abs(value - target) <= error + 1e-9 + 1e-12 * Math.abs(target);
  const rounds = (value, target, places) => within(value, target, 0.5 / 10 ** places);
  const digitsOf = (value, places) => String(Math.round(Math.abs(value) * 10 ** places)).length;

  // The decimals that were asked for, or as many as show two digits of a small number.
  function decimalsNeeded(target, asked) {
    let needed = asked;
    while (target && Math.abs(target) * 10 ** needed < 10 - 1e-9) needed += 1;
    return needed;
  }

  function matches({ value, places, hasDecimals }, target, part) {
    if (within(value, target, 0)) return true;
    const needed = decimalsNeeded(target, part.decimals);
    if (part.rounded && rounds(value, target, part.rounded)) return true;
    if (!target || !rounds(value, target, needed)) return false;
    if (part.irrational) return hasDecimals;
    if (places === undefined) return false;
    // 0.94, 0.940 and 0.941 are 16/17. But 0.9375 is another number, however near.
    const hasMoreDigits = !within(value, Number(value.toFixed(needed)), 0);
    return !hasMoreDigits || within(value, target, 1 / 10 ** (needed + 1));
  }

  // A right rounding to too few decimals. With one digit, it is as likely to be another answer.
  const isCoarse = ({ value, places }, target) =>
    places > 0 && digitsOf(value, places) > 1 && rounds(value, target, places);

  function number(tree, part) {
    const { key, decimals, slips = [] } = part;
    const entry = entryOf(tree);
    const { value, places, hasDecimals } = entry;
    if (!Number.isFinite(value)) return again("This has no finite value.");
    if (matches(entry, key, part)) return right();
    const slip = slips.find(({ value }) => matches(entry, value, part));
    if (slip) return wrong(slip.why);

    const needed = decimalsNeeded(key, decimals);
    const tooFew = again(`Give ${decimalsInWords(needed)}, or the exact value.`);
    const asAsked = key && places >= decimals && places < needed && rounds(value, key, places);
    if (asAsked && part.statesDecimals) return { ...tooFew, asAsked };
    if (isCoarse(entry, key)) return tooFew;
    if (part.perhapsRounded && rounds(value, key, part.perhapsRounded)) {
      return again(`Give your answer rounded to ${decimalsInWords(part.perhapsRounded)}.`);
    }
    if (places === undefined && hasDecimals && key && rounds(value, key, needed)) {
      return again("Work this out as one number.");
    }
    if (places === 3 && Math.abs(key) >= 1000 && within(1000 * value, key, 0)) {
      return again("That reads as a decimal. Leave out the mark for thousands.");
    }
    const near = slips.find(({ value }) => isCoarse(entry, value));
    return wrong(near?.why ?? (matches(entry, -key, part) ? "Check the sign." : ""));
  }

  // Formulas, by their values at the part's sample points.

  const agree = (values, targets, error = 1e-7) =>
    values.every((value, i) => {
      if (!Number.isFinite(value) || !Number.isFinite(targets[i])) {
        return !Number.isFinite(value) && !Number.isFinite(targets[i]);
      }
      const size = Math.max(Math.abs(value), Math.abs(targets[i]));
      return Math.abs(value - targets[i]) <= 1e-9 + error * size;
    });

  function formula(tree, part) {
    // Where a constant is free, the samples come in pairs, and only their differences count.
    const compared = (values) => {
      const all = values.map((value) => value ?? Number.NaN);
      return part.upToConstant ? all.flatMap((v, i) => (i % 2 ? [all[i - 1] - v] : [])) : all;
    };
    const evaluate = compile(tree, part.symbols);
    const values = compared(part.samples.map((point) => evaluate(...point)));
    const key = compared(part.values);
    if (agree(values, key)) return right();
    const slip = part.slips.find((slip) => agree(values, compared(slip.values)));
    if (slip) return wrong(slip.why);
    if (!values.every(Number.isFinite)) {
      return wrong("Your formula is undefined for some values that its symbols can take.");
    }

    const largest = Math.max(...key.map(Math.abs));
    const isRounded = (node) => node.places > 1 && digitsOf(node.value, node.places) > 1;
    const isNear = values.every((value, i) => Math.abs(value - key[i]) <= 0.02 * largest);
    if (someNode(tree, isRounded) && isNear) {
      return again("Keep the numbers in a formula exact: write 1/3 or ln(2), not 0.33 or 0.69.");
    }
    const at = key.findIndex((value) => Math.abs(value) === largest);
    const factor = values[at] / key[at];
    const scaled = key.map((value) => factor * value);
    if (agree([factor], [-1]) && agree(values, scaled)) return wrong("Check the sign.");
    const varies = key.some((value) => value !== key[0]);
    return wrong(varies && factor && agree(values, scaled) ? "A constant factor is off." : "");
  }

  function typedAnswer(typed, part) {
    const reading = read(typed, part.symbols);
    if (reading.error) return { ...again(""), unread: reading };
    const judgeTree = part.kind === "formula" ? formula : number;
    const verdict = judgeTree(reading.tree, part);
    if (verdict.result !== "wrong" || !reading.doubt) return verdict;
    const other = read(typed, part.symbols, { greedy: true }).tree;
    if (!other || judgeTree(other, part).result !== "right") return verdict;
    return again("This can be read in two ways. Add brackets, and see how it is read.");
  }

  // `order` holds indices into the part's steps. A false step has a `why`, a true one its `needs`.
  // `at` is the place of the first step that fails.
  function proof(order, { steps }) {
    for (const [at, index] of order.entries()) {
      const { needs, why } = steps[index];
      const fault = (words) => ({ ...wrong(`Step ${at + 1} ${words}`), at });
      if (!needs) return fault(`does not belong in the proof. ${why}`);
      if (!needs.every((need) => order.slice(0, at).includes(need))) {
        return fault("is true, but it uses something that your proof has not shown by then.");
      }
    }
    const complete = steps.every(({ needs }, index) => !needs || order.includes(index));
    return complete ? right() : wrong("These steps hold, but the proof is not complete.");
  }

  // An answer is a text, the index of an option, or a list of steps. Nothing is judged if it is blank.
  function judge(answer, part) {
    if (isBlank(answer)) return undefined;
    if (part.kind === "proof") return proof(answer, part);
    if (part.kind !== "choice") return typedAnswer(answer, part);
    const { correct, why } = part.options[answer];
    return correct ? right(why) : wrong(why);
  }

  const isBlank = (answer) => !String(answer ?? "").trim();

  // Whether a stored answer still suits its part, which a new edition may have changed.
  function fits(answer, part) {
    if (part.kind === "proof") return Array.isArray(answer) && answer.every((i) => part.steps[i]);
    if (part.kind === "choice") return Number.isInteger(answer) && answer in part.options;
    return typeof answer === "string";
  }

  return { judge, isBlank, fits };
})();
