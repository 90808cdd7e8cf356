// Say a formula in words. A browser leaves MathML out of the name of a box, an option or a button.
globalThis.riskminSpeech = (() => {
  // biome-ignore format: a table
  const WORDS = {
    "=": "equals", "+": "plus", "-": "minus", "<": "is less than", ">": "is greater than",
    "/": "over", "*": "star", "'": "prime", "|": "bar", "&": "", "~": "", "\\{": "{", "\\}": "}",
    "\\%": "percent", "\\|": "norm", "\\le": "is at most", "\\leq": "is at most",
    "\\ge": "is at least", "\\geq": "is at least", "\\ne": "is not", "\\neq": "is not",
    "\\approx": "is about", "\\cdot": "times", "\\to": "tends to", "\\infty": "infinity",
    "\\mid": "given", "\\pm": "plus or minus", "\\sim": "is distributed as", "\\int": "integral",
    "\\prod": "product", "\\varepsilon": "epsilon", "\\varphi": "phi", "\\lvert": "bar",
    "\\rvert": "bar", "\\top": "transposed", "\\nabla": "gradient", "\\ldots": "dots",
  };
  const SILENT = /^\\(left|right|[bB]igg?[lr]?|q?quad|(display|text)style|math[a-z]+|bold.*|\W)$/;
  const POWERS = { 2: "squared", 3: "cubed", star: "star", transposed: "transposed" };

  function say(tex) {
    const tokens = tex.match(/\\(?:text|mathrm|operatorname\*?)\{[^{}]*\}|\\[a-z]+|\\.|\S/gi) ?? [];
    const closed = (words, end) => (words.includes(" ") ? `${words} ${end}` : words);

    function group() {
      const words = [];
      while (tokens.length && tokens[0] !== "}") {
        let word = next();
        while (/^[\d.]+$/.test(word) && /^[\d.]$/.test(tokens[0] ?? "")) word += tokens.shift();
        words.push(word);
      }
      tokens.shift();
      return words.filter(Boolean).join(" ");
    }

    function next() {
      const token = tokens.shift() ?? "";
      if (token === "{") return group();
      if (token.length > 2 && token.endsWith("}")) return token.slice(token.indexOf("{") + 1, -1);
      if (Object.hasOwn(WORDS, token)) return WORDS[token];
      if (token === "_") return `sub ${closed(next(), "end sub")}`;
      if (token === "^") {
        const power = next();
        return POWERS[power] ?? `to the power ${closed(power, "end power")}`;
      }
      if (/^\\[dt]?frac$/.test(token)) {
        const [top, bottom] = [next(), next()];
        const words = `${top} over ${bottom}`;
        return `${top}${bottom}`.includes(" ") ? `fraction ${words} end fraction` : words;
      }
      if (token === "\\sqrt") return `square root of ${closed(next(), "end root")}`;
      if (/^\\(hat|bar|tilde)$/.test(token)) return `${next()} ${token.slice(1)}`;
      return SILENT.test(token) ? "" : token.replace("\\", "");
    }

    return group().replace(/\s+/g, " ").trim();
  }

  return { say };
})();
