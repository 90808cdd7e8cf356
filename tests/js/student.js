// A student with a storage and a clock of her own, and a small course.
for (const name of ["formula", "judge", "record", "mastery", "plan", "work"]) {
  require(`../../riskmin_course/site/practice/static/${name}.js`);
}

function newStorage(stored = {}) {
  return {
    stored,
    getItem: (key) => stored[key] ?? null,
    setItem: (key, text) => Object.assign(stored, { [key]: text }),
  };
}

function section(key) {
  const family = (kind, minutes, count = 30) => ({
    id: `${key}/${kind}`,
    file: "a.js",
    kind,
    minutes,
    count,
  });
  const question = (n) => ({ id: `${key}/quiz${n}`, file: "a.js", kind: "quiz", minutes: 1 });
  const items = [family("proof", 5, 10), family("derivation", 8), family("calculation", 4)];
  items.push(family("error", 4), ...[1, 2, 3].map(question));
  return {
    key,
    items: [...items, { id: `${key}/box`, kind: "exercise" }, { id: `${key}/code`, kind: "code" }],
  };
}

// Every part's key is 1.
const problemOf = (count) => ({
  parts: Array(count).fill({ kind: "number", key: 1, decimals: 2, points: 2 }),
});

function student(keys = ["1.1", "1.2"]) {
  const storage = newStorage();
  let time = 1e12;
  let state = 1;
  const now = () => time;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const changed = () => plan.update();
  const progress = riskminRecord.open({ storage: () => storage, course: "/", now, changed });
  const plan = riskminPlan.create(keys.map(section), progress, { now, random });
  const item = (id) => plan.items.get(id);
  const open = (task, count = 1) =>
    riskminWork.on(task, item(task.id), problemOf(count), progress, now);

  function wait(minutes) {
    time += minutes * 60_000;
  }

  // Takes a task, or an item's id, and checks these answers in turn.
  function answer(task, ...texts) {
    const work = open(task.id ? task : plan.task(item(task)), texts.length);
    wait(1);
    texts.forEach((text, i) => {
      work.answer(i, text);
      work.check(i);
    });
    return work;
  }

  return { plan, progress, item, open, answer, wait };
}

module.exports = { newStorage, student };
