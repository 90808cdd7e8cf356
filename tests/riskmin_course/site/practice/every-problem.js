// Faults of the Practice page's math. Every formula is parsed, once for all that differ only
// in their numbers. Each family's longest variant is shown with its solution, and measured.
globalThis.faultsOfEveryProblem = async () => {
  const { plan, problem } = riskminDesk;
  const card = document.getElementById("practice-task");
  const faults = [];
  const shapes = new Map();
  const HTML = ["statement", "prompt", "hint", "solution", "text", "why"];

  async function htmlOf(task) {
    const strings = [];
    JSON.stringify(await problem(task), (name, value) => {
      if (HTML.includes(name)) strings.push(value);
      return value;
    });
    return strings.join(" ");
  }

  for (const item of plan.inSections([])) {
    const texts = [];
    for (let variant = 0; variant < (item.count ?? 1); variant++) {
      texts.push(await htmlOf({ id: item.id, variant }));
    }
    const all = Object.assign(document.createElement("div"), { innerHTML: texts.join() });
    for (const formula of all.querySelectorAll(".math")) {
      const tex = formula.textContent.slice(2, -2);
      shapes.set(tex.replace(/\d+(\.\d+)?/g, "1"), tex);
      formula.remove();
    }
    if (/[$\\`]|\*\*/.test(all.textContent)) faults.push([item.id, "raw markup"]);
    if (!item.count) continue;

    const lengths = texts.map((text) => text.length);
    const { task } = plan;
    plan.task = (item) => ({ ...task(item), variant: lengths.indexOf(Math.max(...lengths)) });
    document.getElementById(`start-${item.id}`).click();
    plan.task = task;
    while (card.inert) await new Promise((resume) => setTimeout(resume));
    card.querySelector("form > .buttons > [type=button]").click();
    await riskminMath.ready();
    const tables = [...card.querySelectorAll(".practice-table")];
    const scrolling = tables.filter((box) => box.scrollWidth > box.clientWidth + 1);
    for (const fault of [...probes.texErrors(), ...probes.cutFormulas(card), ...scrolling]) {
      faults.push([item.id, fault.textContent ?? fault]);
    }
  }
  for (const tex of shapes.values()) {
    const mathml = await MathJax.tex2mmlPromise(tex);
    if (/<merror|mathcolor="red"/.test(mathml)) faults.push(tex);
  }
  return shapes.size > 100 ? faults : ["too few formulas"];
};
