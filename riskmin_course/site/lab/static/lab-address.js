// The lab's state, as the fragment of its address. docs/lab.md gives the format.
// Needs lab-data.js and lab-challenges.js.
//
// A state is { view, loss, vs, data, x, y, eta, ask, challenge }. The losses are text, `data` is
// the name of an example that is still unchanged, and x is undefined for one column.
globalThis.riskminAddress = (() => {
  const { EXAMPLES, numberIn, checked } = riskminData;
  const VERSION = "1";
  const LONGEST_QUESTION = 400;
  const KEYS = ["v", "view", "loss", "vs", "data", "x", "y", "eta", "ask", "challenge"];
  const VIEWS = {
    constant: { family: "regression", loss: "l2", vs: "l1", data: "trips" },
    line: { family: "regression", loss: "l2", vs: "l1", data: "outlier" },
    margin: { family: "margin", loss: "bernoulli", vs: "hinge", data: "trips" },
    probability: { family: "probability", loss: "brier", vs: "abs(y - p)", data: "trips" },
  };

  const example = (data) => ({ data, x: EXAMPLES[data].x?.slice(), y: EXAMPLES[data].y.slice() });

  function start(view) {
    const { loss, vs, data } = VIEWS[view];
    return { view, loss, vs, ...example(data), eta: 0.7, ask: "", challenge: "" };
  }

  function challengeState(challenge) {
    const { view, loss, data, y } = riskminChallenges.ALL[challenge].start;
    const points = y ? { data: "", x: undefined, y: y.slice() } : data && example(data);
    return { ...start(view), loss, vs: "", ...points, challenge };
  }

  // A plus sign is a plus, and not a space as in a form's address.
  const fieldsOf = (fragment) =>
    new URLSearchParams(fragment.replace(/^#/, "").replaceAll("+", "%2B"));
  const isState = (fragment) => fieldsOf(fragment).has("v");

  // Returns the state, and a sentence for each part of the address that could not be used.
  function read(fragment) {
    const fields = fieldsOf(fragment);
    if (!fields.has("v")) return { state: start("constant"), faults: [] };
    if (fields.get("v") !== VERSION) {
      return {
        state: start("constant"),
        faults: ["This address is for another version of the lab, so it could not be used."],
      };
    }
    const faults = [];
    const quoted = (text) => `“${text.slice(0, 40)}”`;
    const oneOf = (key, table) => {
      const name = fields.get(key);
      if (name === null || Object.hasOwn(table, name)) return name;
      faults.push(
        `The address has ${key} = ${quoted(name)}, but the choices are ${Object.keys(table).join(", ")}.`,
      );
    };
    for (const key of new Set(fields.keys())) {
      if (!KEYS.includes(key) && faults.length < 3)
        faults.push(`The address has a setting ${quoted(key)}, which the lab does not know.`);
    }

    const challenge = oneOf("challenge", riskminChallenges.ALL);
    const state = challenge ? challengeState(challenge) : start(oneOf("view", VIEWS) ?? "constant");
    if (fields.has("loss")) Object.assign(state, { loss: fields.get("loss"), vs: "" });
    state.vs = fields.get("vs") ?? state.vs;
    state.ask = (fields.get("ask") ?? "").replaceAll("_", " ").slice(0, LONGEST_QUESTION);

    const data = oneOf("data", EXAMPLES);
    if (data) Object.assign(state, example(data));
    if (fields.has("x") || fields.has("y")) {
      const [y = [], x] = ["y", "x"].map((key) => fields.get(key)?.split(",").map(numberIn));
      const points = [...y, ...(x ?? [])].some(Number.isNaN)
        ? { error: "They must be numbers with commas between them." }
        : checked(y, x);
      if (points.error) faults.push(`The points in the address could not be used. ${points.error}`);
      else Object.assign(state, points, { data: "" });
    }
    const eta = fields.has("eta") ? numberIn(fields.get("eta")) : state.eta;
    if (eta >= 0 && eta <= 1) state.eta = eta;
    else faults.push("In the address, eta must be a number from 0 to 1.");
    return { state, faults };
  }

  // The signs of a formula stay readable. The points or η come last, because mail
  // programs leave a final bracket out of a link.
  function write({ view, loss, vs, data, x, y, eta, ask, challenge }) {
    const hasPoints = VIEWS[view].family === "regression";
    const fields = {
      v: VERSION,
      challenge,
      view: view !== "constant" && view,
      loss: loss || " ",
      vs,
      ask: ask.replaceAll(" ", "_"),
      ...(hasPoints ? (data ? { data } : { x: x?.join(), y: y.join() }) : { eta: String(eta) }),
    };
    const encoded = (text) =>
      encodeURIComponent(text.toWellFormed()).replace(/%(2B|2C|2F|3A)/g, decodeURIComponent);
    const written = Object.entries(fields).filter(([, text]) => text);
    return `#${written.map(([key, text]) => `${key}=${encoded(text)}`).join("&")}`;
  }

  return { VIEWS, example, start, challengeState, isState, read, write };
})();
