// Read a typed formula, write it as TeX, and turn it into a function. No page is needed.
//
//   read(text, symbols)     { tree, doubt }, or { error, at, length } with the place in `text`
//   tex(tree)               the formula as it was read
//   compile(tree, symbols)  a function that takes the symbols' values, in that order
//
// A symbol is a name such as "eta", "m1" or "ybar", or { name, tex }. A tree is { op, args },
// and its leaves are numbers, symbols and constants. docs/practice.md lists the notation.
globalThis.riskminFormula = (() => {
  const LONGEST = 299; // Characters.

  // biome-ignore format: a table
  const GREEK = {
    alpha: "α", beta: "β", gamma: "γ", delta: "δ", epsilon: "ε", zeta: "ζ", eta: "η",
    theta: "θ", kappa: "κ", lambda: "λ", mu: "μ", nu: "ν", xi: "ξ", pi: "π", rho: "ρ",
    sigma: "σ", tau: "τ", phi: "φ", chi: "χ", psi: "ψ", omega: "ω", Gamma: "Γ", Delta: "Δ",
    Theta: "Θ", Lambda: "Λ", Sigma: "Σ", Phi: "Φ", Psi: "Ψ", Omega: "Ω",
  };
  const ACCENTS = { bar: "\u0304", hat: "\u0302" };
  const CONSTANTS = { e: Math.E, pi: Math.PI };
  const FUNCTIONS = {
    abs: Math.abs,
    sign: Math.sign,
    sqrt: Math.sqrt,
    exp: Math.exp,
    log: Math.log,
    log2: Math.log2,
    log10: Math.log10,
    logit: (p) => Math.log(p / (1 - p)),
    sigmoid: (f) => 1 / (1 + Math.exp(-f)),
    sin: Math.sin,
    cos: Math.cos,
    tan: Math.tan,
    arctan: Math.atan,
    sinh: Math.sinh,
    cosh: Math.cosh,
    tanh: Math.tanh,
    artanh: Math.atanh,
    max: Math.max,
    min: Math.min,
  };
  // biome-ignore format: a table
  const OTHER_NAMES = {
    ln: "log", sgn: "sign", "√": "sqrt", expit: "sigmoid", atan: "arctan", atanh: "artanh",
    arctanh: "artanh", log_2: "log2", "log_{2}": "log2", log_10: "log10", "log_{10}": "log10",
  };
  const CLOSING = { "(": ")", "[": "]", "{": "}" };
  const takesList = (name) => name === "max" || name === "min";

  class Unreadable extends Error {
    constructor(message, { from, to }) {
      super(message);
      Object.assign(this, { from, to });
    }
  }

  // Symbols.

  // Returns a symbol's name, its TeX, its letter for a key or a message, and its spellings.
  function describe(symbol) {
    const name = symbol.name ?? symbol;
    const [, stem, accent, index = ""] = /^(.+?)(?:_?(bar|hat))?(?:_?(\d+|(?<=_).+))?$/.exec(name);
    const greek = Object.hasOwn(GREEK, stem) ? GREEK[stem] : "";
    const marked = ((greek || stem) + (ACCENTS[accent] ?? "")).normalize();
    const heads = accent ? [stem + accent, `${stem}_${accent}`, marked] : [stem, marked];
    const tails = index ? [index, `_${index}`, `_{${index}}`] : [""];
    const lowered = index.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);

    let written = greek ? `\\${stem}` : stem.length > 1 ? `\\mathit{${stem}}` : stem;
    if (accent) written = `\\${accent}{${written}}`;
    if (index) written += `_{${index}}`;
    return {
      name,
      tex: symbol.tex || written,
      letter: marked + (/\D/.test(index) ? `_${index}` : lowered),
      spellings: heads.flatMap((head) => tails.map((tail) => head + tail)),
    };
  }

  // Every word that may be typed with its token, longest first. A symbol hides a constant.
  function vocabulary(symbols) {
    const words = new Map([["frac", { kind: "frac" }]]);
    for (const word of [...Object.keys(FUNCTIONS), ...Object.keys(OTHER_NAMES)]) {
      const token = { kind: "function", name: OTHER_NAMES[word] ?? word };
      for (const spelling of [word, word[0].toUpperCase() + word.slice(1), word.toUpperCase()]) {
        words.set(spelling, token);
      }
    }
    for (const [op, described] of [
      ["constant", Object.keys(CONSTANTS).map(describe)],
      ["symbol", symbols],
    ]) {
      for (const { name, tex, spellings } of described) {
        for (const word of spellings) words.set(word, { kind: "name", leaf: { op, name, tex } });
      }
    }
    return [...words].sort(([a], [b]) => b.length - a.length);
  }

  // From text to tokens.

  const LOOKALIKES = [
    [/[⁰¹²³⁴-⁹⁺⁻]+/y, (raised) => `^(${raised.normalize("NFKC").replace("−", "-")})`],
    [/(?<!\d\s*)[¼-¾⅐-⅞]/y, (part) => `(${part.normalize("NFKC").replace("⁄", "/")})`],
    [/[¼-¾⅐-⅞]/y, (part) => ` ${part.normalize("NFKC").replace("⁄", "/")}`],
    [/\*\*|ˆ/y, () => "^"],
    [/[·⋅∙•×∗]|\\cdot|\\times/y, () => "*"],
    [/[−–—‐‑]/y, () => "-"],
    [/[÷⁄∕]/y, () => "/"],
    [/∣|\\[lr]?vert/y, () => "|"],
    [/\\[dt]frac/y, () => "frac"],
    [/\\operatorname\{\w+\}/y, (command) => ` ${command.slice(14, -1)}`],
    [/\\left|\\right|\\[,;! ]|\\var|\\(?=[A-Za-z{}])|\$/y, () => " "],
    [/[\u200b-\u200d\u2060]/y, () => ""],
    [/[\s\S]\p{M}*/uy, (letter) => letter.normalize("NFKC")],
  ];

  function matchAt(pattern, text, at) {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  }

  // Returns the text with one spelling for each sign, and where each character was typed.
  function simplify(typed) {
    let text = "";
    const places = [];
    for (let from = 0; from < typed.length; ) {
      const [pattern, replace] = LOOKALIKES.find(([pattern]) => matchAt(pattern, typed, from));
      const found = matchAt(pattern, typed, from);
      text += replace(found);
      while (places.length < text.length) places.push({ from, to: from + found.length });
      from += found.length;
    }
    return { text, places };
  }

  // Spaces may group digits in threes, as in 1 200 and 0.625 000.
  const WHOLE = String.raw`(?:[1-9]\d{0,2}(?: \d{3})+(?!\d)|\d+)`;
  const DECIMALS = String.raw`(?:(?:\d{3} )+\d{1,3}(?!\d)|\d+)`;
  const numberWith = (mark) =>
    new RegExp(
      String.raw`(?:${WHOLE}(?:${mark}${DECIMALS}|\.)?|${mark}${DECIMALS})(?:[eE][-+]?\d+)?(?: ?%)?`,
      "y",
    );
  const NUMBER = numberWith("[.,]");
  const NUMBER_IN_LIST = numberWith(String.raw`\.`);

  // `places` counts the decimals that the number shows: 3 for 0.625, 6.25e-1 and 62.5%.
  function numberLeaf(typed) {
    const text = typed.replaceAll(" ", "").replace(",", ".").toLowerCase();
    const [, digits, power = 0, percent] = /^([\d.]+)(?:e([-+]?\d+))?(%)?$/.exec(text);
    const shift = Number(power) - (percent ? 2 : 0);
    const places = (digits.split(".")[1] ?? "").length - shift;
    return { op: "number", value: Number(`${digits}e${shift}`), text, places };
  }

  // In max(0,5) the comma separates. In max(0,5; x) and max(0,5, x) something else does.
  function bareCommasSeparate(rest) {
    let depth = 0;
    for (const [sign] of rest.matchAll(/[([{}\]);]|, /g)) {
      if ("([{".includes(sign)) depth += 1;
      else if (")]}".includes(sign)) depth -= 1;
      else if (depth === 1) return false;
      if (!depth) break;
    }
    return true;
  }

  function tokenize(typed, symbols) {
    const { text, places } = simplify(typed);
    const place = (at, length) => ({ from: places[at].from, to: places[at + length - 1].to });
    const words = vocabulary(symbols);

    // The longest word after which the remaining letters are words too, as in "xln" or "weta".
    const wordsAt = new Map();
    function wordAt(at) {
      const fits = ([word]) => {
        if (!text.startsWith(word, at)) return false;
        const end = at + word.length;
        if (/^log\d+$/i.test(word)) return text[end] === "("; // "log2" alone is log 2.
        return !matchAt(/\p{L}/uy, text, end) || wordAt(end);
      };
      if (!wordsAt.has(at)) wordsAt.set(at, words.find(fits));
      return wordsAt.get(at);
    }

    function unknown(at) {
      const word = matchAt(/\p{L}[\p{L}\p{M}]*/uy, text, at);
      const sign = word ?? matchAt(/[\s\S]/uy, text, at);
      const letters = symbols.map((symbol) => symbol.letter).join(", ");
      const cure = letters ? `The symbols here are ${letters}.` : "The answer is a number.";
      const message = word ? `“${word}” is not known. ${cure}` : `“${sign}” has no meaning here.`;
      return new Unreadable(message, place(at, sign.length));
    }

    const equals = text.lastIndexOf("=");
    if (equals >= 0) {
      throw new Unreadable("Type only what comes after the equals sign.", place(0, equals + 1));
    }
    const tokens = [];
    const lists = []; // For each open bracket, whether a comma between digits separates.
    for (let at = 0; at < text.length; ) {
      const add = (length, token) => {
        tokens.push({ ...token, ...place(at, length), spaced: /\s/.test(text[at - 1] ?? "") });
        at += length;
      };
      const sign = text[at];
      const separates = sign === "," && (lists.at(-1) || /[\p{L})\]}|]/u.test(text[at - 1] ?? ""));
      const number = !separates && matchAt(lists.at(-1) ? NUMBER_IN_LIST : NUMBER, text, at);
      if (/\s/.test(sign)) at += 1;
      else if (number) add(number.length, { kind: "number", leaf: numberLeaf(number) });
      else if (wordAt(at)) add(wordAt(at)[0].length, wordAt(at)[1]);
      else if ("+-*/^|,;([{}])".includes(sign)) {
        if (CLOSING[sign]) {
          lists.push(takesList(tokens.at(-1)?.name) && bareCommasSeparate(text.slice(at)));
        } else if (")]}".includes(sign)) lists.pop();
        add(1, { kind: sign === ";" ? "," : sign });
      } else throw unknown(at);
    }
    return tokens;
  }

  // From tokens to a tree.

  const node = (op, ...args) => ({ op, args });

  function parse(tokens, typed, greedy) {
    let at = 0;
    let inBars = false;
    let doubt = false;
    const sees = (...kinds) => kinds.includes(tokens[at]?.kind);
    const take = (...kinds) => (sees(...kinds) ? tokens[at++] : undefined);
    const quote = ({ from, to }) => `“${typed.slice(from, to)}”`;

    // Whether a factor follows with no sign before it.
    function factorFollows() {
      if (!sees("number")) {
        return sees("name", "function", "frac", "(", "[", "{") || (sees("|") && !inBars);
      }
      const [before, number] = [tokens[at - 1], tokens[at]];
      const both = { from: before.from, to: number.to };
      if (before.kind === "number") {
        const cure = "Put a sign between two numbers, and leave out marks for thousands.";
        throw new Unreadable(`${quote(both)} is not one number. ${cure}`, both);
      }
      if (number.spaced) return true;
      throw new Unreadable(`Put ^ or * before ${quote(number)}, for a power or a product.`, number);
    }

    // In 1/2x and e^2x, the x may be meant to stand with the 2. Only `greedy` reads it so.
    function withFactorsInDoubt(first) {
      let tree = first;
      doubt ||= factorFollows();
      while (greedy && factorFollows()) tree = node("*", tree, power());
      return tree;
    }

    function sum() {
      let tree = product();
      while (sees("+", "-")) tree = node(tokens[at++].kind, tree, product());
      return tree;
    }

    function product() {
      if (take("-")) return node("neg", product());
      let tree = signed(power);
      for (;;) {
        if (take("*")) tree = node("*", tree, signed(power));
        else if (take("/")) tree = node("/", tree, withFactorsInDoubt(signed(power)));
        else if (factorFollows()) tree = node("*", tree, power());
        else return tree;
      }
    }

    function signed(operand) {
      if (take("+")) return signed(operand);
      return take("-") ? node("neg", signed(operand)) : operand();
    }

    function power() {
      const base = atom();
      if (!take("^")) return base;
      const bracketed = sees("(", "[", "{");
      const exponent = signed(power);
      const plain = bracketed || (exponent.op === "number" && base.name !== "e"); // As in x^2y.
      return node("^", base, plain ? exponent : withFactorsInDoubt(exponent));
    }

    // What stands between the bracket or bar that comes next and its partner.
    function enclosed(inside) {
      const opening = tokens[at++];
      const outer = inBars;
      inBars = opening.kind === "|";
      const tree = inside();
      inBars = outer;
      if (take(CLOSING[opening.kind] ?? "|")) return tree;
      if (sees(",")) throw misplaced();
      throw new Unreadable(`This ${quote(opening)} is never closed.`, opening);
    }

    function list() {
      const args = [sum()];
      while (take(",")) args.push(sum());
      return args;
    }

    function call(token) {
      const { name } = token;
      if (takesList(name)) {
        const args = sees("(", "[", "{") ? enclosed(list) : [];
        if (args.length > 1) return node(name, ...args);
        throw new Unreadable(`${quote(token)} needs two values, as in ${name}(0, 1).`, token);
      }
      if (sees("(", "[", "{")) return node(name, enclosed(sum));
      // Without brackets it takes what is written together: ln 2x is ln(2x), ln 2 x is not.
      let argument = signed(power);
      while (sees("name") && !tokens[at].spaced) argument = node("*", argument, power());
      return node(name, argument);
    }

    function atom() {
      if (sees("number", "name")) return tokens[at++].leaf;
      if (sees("(", "[", "{")) return enclosed(sum);
      if (sees("|")) return node("abs", enclosed(sum));
      if (sees("function")) return call(tokens[at++]);
      if (take("frac")) return node("/", atom(), atom());
      const before = tokens[at - 1];
      if (!before) throw misplaced();
      throw new Unreadable(`Something is missing after ${quote(before)}.`, before);
    }

    function misplaced() {
      const token = tokens[at];
      if (sees(")", "]", "}")) return new Unreadable(`This ${quote(token)} closes nothing.`, token);
      if (sees(",")) return new Unreadable(`Give one value here, with no ${quote(token)}.`, token);
      return new Unreadable(`Something is missing before ${quote(token)}.`, token);
    }

    const tree = sum();
    if (at < tokens.length) throw misplaced();
    return { tree, doubt };
  }

  // `doubt` says that the text has a second reading, which the option `greedy` gives.
  function read(typed, symbols = [], { greedy = false } = {}) {
    if (typed.length > LONGEST) {
      const error = `This is too long. A formula has at most ${LONGEST} characters.`;
      return { error, at: LONGEST, length: typed.length - LONGEST };
    }
    try {
      const tokens = tokenize(typed, symbols.map(describe));
      if (!tokens.length) return { error: "Nothing is typed yet.", at: 0, length: 0 };
      return parse(tokens, typed, greedy);
    } catch (fault) {
      if (!(fault instanceof Unreadable)) throw fault;
      return { error: fault.message, at: fault.from, length: fault.to - fault.from };
    }
  }

  // From a tree to TeX.

  const isSum = ({ op }) => ["+", "-", "neg"].includes(op);
  const isAtom = ({ op, text = "" }) =>
    ["number", "symbol", "constant", "abs"].includes(op) && !/[e%]/.test(text);
  const bracket = (tree, needed = true) => (needed ? `\\left(${tex(tree)}\\right)` : tex(tree));

  function tex(tree) {
    const { op, args = [] } = tree;
    const [a, b] = args;
    switch (op) {
      case "number":
        return tree.text.replace(/e\+?(-?\d+)/, " \\cdot 10^{$1}").replace("%", "\\%");
      case "symbol":
      case "constant":
        return tree.tex;
      case "+":
      case "-":
        return `${tex(a)} ${op} ${bracket(b, isSum(b))}`;
      case "neg":
        return `-${bracket(a, isSum(a))}`;
      case "*": {
        const right = bracket(b, isSum(b));
        const dot = /^([\d.]|\\frac)/.test(right) ? "\\cdot " : "";
        return `${bracket(a, isSum(a))} ${dot}${right}`;
      }
      case "/":
        return `\\frac{${tex(a)}}{${tex(b)}}`;
      case "^":
        return `{${bracket(a, !isAtom(a))}}^{${tex(b)}}`;
      case "abs":
        return `\\left|${tex(a)}\\right|`;
      case "sqrt":
        return `\\sqrt{${tex(a)}}`;
      default: {
        const [, name, base] = /^(\D+)(\d*)$/.exec(op);
        const head = `\\operatorname{${name}}${base && `_{${base}}`}`;
        return `${head}\\left(${args.map(tex).join(", ")}\\right)`;
      }
    }
  }

  // From a tree to a function: each node becomes a closure over those of its arguments.

  function closure(tree, names) {
    if (tree.op === "symbol") {
      const index = names.indexOf(tree.name);
      if (index < 0) throw new RangeError(`The symbol ${tree.name} is given no value.`);
      return (values) => values[index];
    }
    if (!tree.args) {
      const value = tree.value ?? CONSTANTS[tree.name];
      return () => value;
    }
    const args = tree.args.map((argument) => closure(argument, names));
    const [a, b] = args;
    switch (tree.op) {
      case "+":
        return (values) => a(values) + b(values);
      case "-":
        return (values) => a(values) - b(values);
      case "*":
        return (values) => a(values) * b(values);
      case "/":
        return (values) => a(values) / b(values);
      case "^":
        return (values) => a(values) ** b(values);
      case "neg":
        return (values) => -a(values);
      default: {
        const apply = FUNCTIONS[tree.op];
        if (!b) return (values) => apply(a(values));
        return args.reduce((left, right) => (values) => apply(left(values), right(values)));
      }
    }
  }

  // Where the formula is undefined, the function returns NaN or an infinity.
  function compile(tree, symbols = []) {
    const names = symbols.map((symbol) => symbol.name ?? symbol);
    const evaluate = closure(tree, names);
    return (...values) => evaluate(values);
  }

  return { read, tex, compile, describe };
})();
