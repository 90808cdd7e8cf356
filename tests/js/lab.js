// Load the lab's logic, as its page does. Each script sets one global.
const SITE = `${__dirname}/../../riskmin_course/site`;
require(`${SITE}/practice/static/formula.js`);
for (const name of "search losses regression density classification words data challenges address".split(
  " ",
)) {
  require(`${SITE}/lab/static/lab-${name}.js`);
}
