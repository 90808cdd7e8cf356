// The lab's verdicts in words. Each is { headline, detail, warning }, all plain text.
globalThis.riskminWords = (() => {
  // Four significant digits, or more where that takes them to show a hundredth of `spread`.
  function number(value, spread = Infinity) {
    if (Number.isNaN(value)) return "undefined";
    const size = Math.abs(value);
    const digits = Math.min(
      15,
      Math.max(
        4,
        Math.ceil(Math.log10(size / spread)) + 3 || 0,
        size < 1e7 ? Math.ceil(Math.log10(size + 1)) : 0,
      ),
    );
    const rounded = Number(value.toPrecision(digits));
    const text =
      size && size < Infinity && (size < 1e-4 || size >= 1e10)
        ? rounded.toExponential()
        : String(rounded);
    return text.replace("Infinity", "∞").replaceAll("-", "−").replace("e+", "e");
  }

  const listed = (items) =>
    items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items[0];
  const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

  // How a loss's predictions are called and written.
  function terms({ family, logLink }, spread) {
    const show = (f) => number(logLink ? Math.exp(f) : f, spread);
    if (family === "margin") return { noun: "score", letter: "f", show };
    if (family === "probability") return { noun: "report", letter: "π", show };
    return { noun: "constant", letter: logLink ? "μ" : "f", show };
  }

  function setOf({ low, high, open = [] }, { letter, show }) {
    if (low === high) return show(low);
    const less = (end) => (open.includes(end) ? "<" : "≤");
    if (low === -Infinity)
      return `every ${letter}${high === Infinity ? "" : ` ${less(high)} ${show(high)}`}`;
    if (high === Infinity) return `every ${letter} ${open.includes(low) ? ">" : "≥"} ${show(low)}`;
    return `every ${letter} with ${show(low)} ${less(low)} ${letter} ${less(high)} ${show(high)}`;
  }

  function setsOf(minimizers, words) {
    const sets = minimizers.map((minimizer) => setOf(minimizer, words));
    return listed(sets.length > 5 ? [...sets.slice(0, 4), "more"] : sets);
  }

  function whereUndefined(loss, { y, f }) {
    if (loss.ofResidual) return `r = ${number(y - f)}`;
    if (loss.ofMargin) return `v = ${number(y * f)}`;
    const { letter, show } = terms(loss);
    return `y = ${number(y)} and ${letter} = ${show(f)}`;
  }

  // The verdicts that constants, lines and classes share.
  function withFaults(loss, result, noun, verdict) {
    const none = `No best ${noun}`;
    if (result.kind === "target") {
      const detail = `This loss needs targets that are ${loss.targets.range}, but one is ${number(result.target)}.`;
      return { headline: none, detail };
    }
    const fault =
      result.undefinedAt &&
      `The formula is undefined, or too large to compute, at ${whereUndefined(loss, result.undefinedAt)}.`;
    if (result.kind === "nowhere") {
      const detail = `The risk is ${fault ? "undefined or infinite" : "infinite, or too large to compute,"} for every ${noun} that the search tried.`;
      return { headline: `${none} found`, detail, warning: fault };
    }
    return {
      ...verdict(none),
      warning: fault && `${fault} The search leaves out every ${noun} for which that happens.`,
    };
  }

  // For a best constant, score or probability.
  function minimum(loss, result, spread) {
    const words = terms(loss, spread);
    const { noun, letter, show } = words;
    return withFaults(loss, result, noun, (none) => {
      if (result.kind === "pole") {
        return {
          headline: none,
          detail: `The risk falls without bound near ${letter} = ${show(result.at)}.`,
        };
      }
      if (result.kind === "falls") {
        const [direction, other] = result.directions;
        const way = other
          ? "moves away in either direction"
          : direction > 0
            ? "grows"
            : "decreases";
        return {
          headline: none,
          detail: `As far as the search can tell, the risk keeps falling as ${letter} ${way}.`,
        };
      }
      const { minimizers, valleys } = result;
      const [first] = minimizers;
      const least = number(
        Math.abs(result.value) < Math.min(1e-12, result.tolerance) ? 0 : result.value,
      );
      if (minimizers.every(({ approached }) => approached)) {
        const detail = `The risk jumps at ${letter} = ${show(first.at)}. It comes close to ${least} beside the jump, but does not seem to reach it.`;
        return { headline: none, detail };
      }
      if (first.low === -Infinity && first.high === Infinity) {
        return {
          headline: `Every ${noun} is equally good`,
          detail: `The risk is ${least} wherever the search looked.`,
        };
      }
      const flat = minimizers.find(({ nearlyFlat }) => nearlyFlat)?.nearlyFlat;
      if (flat) {
        const detail = `From ${show(flat[0])} to ${show(flat[1])}, the risk differs from ${least} by less than the computer can resolve.`;
        return { headline: `Best ${noun}: too close to call`, detail };
      }
      const others =
        valleys.length > 1 ? "other, higher valleys, where" : "a second, higher valley, where";
      const trap = valleys.length ? ` It has ${others} gradient descent could get stuck.` : "";
      if (minimizers.length > 1 || first.low < first.high) {
        const detail = `The risk is ${least} at ${setsOf(minimizers, words)}.${trap}`;
        return { headline: `Several best ${noun}s`, detail };
      }
      const link = loss.logLink
        ? ` The prediction is μ = exp(f), with f = ${number(first.at)}.`
        : "";
      return {
        headline: `Best ${noun}: ${show(first.at)}`,
        detail: `The risk there is ${least}.${link}${trap}`,
      };
    });
  }

  function equation({ logLink }, { intercept, slope }) {
    const sum = `${number(intercept)} ${slope < 0 ? "−" : "+"} ${number(Math.abs(slope))} x`;
    return logLink ? `exp(${sum})` : sum;
  }

  function line(loss, result) {
    return withFaults(loss, result, "line", (none) => {
      if (result.kind === "upright")
        return { headline: none, detail: "A line needs points at two different values of x." };
      if (result.kind === "falls")
        return {
          headline: none,
          detail: "As far as the search can tell, the risk keeps falling and has no minimum.",
        };
      const [best, ...ties] = result.lines;
      const least = number(Math.abs(result.value) < 1e-18 ? 0 : result.value);
      if (result.endless) {
        const detail =
          "The search can make the line ever steeper, and the risk does not rise. Either many lines are best, or none is.";
        return { headline: "No single best line", detail };
      }
      if (ties.length) {
        const detail = `As far as the search can tell, the lines shown all have the least risk, ${least}. One is ${equation(loss, best)}.`;
        return { headline: "Several best lines", detail };
      }
      const trap = result.hasValleys
        ? " The risk has several valleys, so a search can miss the lowest."
        : "";
      const jump = result.jumps
        ? " The risk jumps at this line, so rounding can decide the result."
        : "";
      return {
        headline: `Best line: ${equation(loss, best)}`,
        detail: `Its risk, ${least}, is the least that the search found.${jump || trap}`,
      };
    });
  }

  function density(loss, result) {
    const side = result.direction > 0 ? "positive" : "negative";
    const none = (detail) => ({ headline: "No noise density", detail });
    switch (result.kind) {
      case "density": {
        const z =
          Math.abs(result.logZ) < 500
            ? number(Math.exp(result.logZ))
            : `exp(${number(result.logZ)})`;
        const named = loss.noise ? ` This is ${loss.noise}.` : "";
        return {
          headline: "Implied noise density",
          detail: `Minimizing this loss is maximum likelihood for noise with the density exp(−L(r)) / Z, where Z = ${z}.${named}`,
        };
      }
      case "general":
        return none(
          `The loss does not depend on the residual alone, so it describes no noise that is simply added to the prediction.${loss.distribution ? ` It comes from a ${loss.distribution} distribution of y with the mean μ.` : ""}`,
        );
      case "undefined":
        return none(`The formula is undefined at r = ${number(result.at)}, and so is exp(−L(r)).`);
      case "falls":
        return none(
          `The loss keeps falling for large ${side} residuals, so exp(−L(r)) grows there, and its integral is infinite.`,
        );
      case "bounded":
        return none(
          `As far as the search went, the loss stays bounded for large ${side} residuals. So exp(−L(r)) does not fall to 0, and its integral is infinite.`,
        );
      case "slow":
        return none(
          `As far as the search went, the loss grows no faster than log |r| for large ${side} residuals. So exp(−L(r)) falls too slowly, and its integral is infinite.`,
        );
      default:
        return {
          headline: "Noise density: undecided",
          detail: "The lab cannot tell whether exp(−L(r)) has a finite, positive integral.",
        };
    }
  }

  function property(loss, { kind, example, sweep }) {
    const name = loss.family === "margin" ? "Calibration" : "Properness";
    const undecided = (detail) => ({ headline: `${name}: no verdict`, detail });
    const tried = `At all ${sweep.length} values of η that the search tried`;
    const at = example && `At η = ${number(example.eta)}`;
    const best = example?.minimizers && setsOf(example.minimizers, terms(loss));
    switch (kind) {
      case "undefined":
        return undecided(`The formula needs a value for every ${terms(loss).noun}.`);
      case "bottomless":
        return undecided(
          "The loss seems to fall without bound, so for some η there is no least risk to compare with.",
        );
      case "infinite":
        return undecided("For some η, the risk was infinite wherever the search looked.");
      case "calibrated":
        return {
          headline: "Classification-calibrated",
          detail: `${tried}, except 1/2, the least risk needs a score with the sign of the likelier class.`,
        };
      case "uncalibrated":
        return {
          headline: "Not classification-calibrated",
          detail: `${at}, the likelier class is ${example.eta > 0.5 ? "+1" : "−1"}, but scores f ${example.eta > 0.5 ? "≤" : "≥"} 0 can do as well as any other.`,
        };
      case "improper":
        return {
          headline: "Not proper",
          detail: `${at}, reporting η does not pay: the risk is least at ${best}.`,
        };
      case "proper":
        return {
          headline: "Proper, but not strictly",
          detail: `${tried}, no report beats η. But others can tie with it. ${at}, the risk is least at ${best}.`,
        };
      default:
        return {
          headline: capitalized(kind),
          detail: `${tried}, the only best report is η itself.`,
        };
    }
  }

  return { number, terms, minimum, line, density, property };
})();
