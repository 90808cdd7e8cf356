// What a reader's attempts say about an item: a family, a quiz question or an exercise's answer.
globalThis.riskminMastery = (() => {
  const PAUSE = 30 * 60_000; // After she has seen an answer, until giving it counts.
  const DAY = 24 * 60 * 60_000;
  const REVIEW_DAYS = [2, 5, 12, 30, 75, 180];
  const NEARLY = 0.75; // Of a problem's parts.

  // The variants of a proof differ only in their false steps, so it has one answer too.
  const hasOneAnswer = (item) => item.kind === "proof" || (item.count ?? 1) === 1;

  // The time until which a right answer could be copied from memory. A quiz of four options
  // gives itself away by a wrong choice. An exercise's box does not, so she may correct it.
  function pausedUntil(item, attempts, variant) {
    const tells = ({ result }) =>
      result !== "skipped" && !(item.kind === "exercise" && result === "wrong");
    const last = attempts.findLast(
      (attempt) => tells(attempt) && (hasOneAnswer(item) || attempt.variant === variant),
    );
    return last ? last.time + PAUSE : 0;
  }

  // Returns { status, credit, parts, due }. The status is new, skipped, helped, missed, nearly,
  // started or mastered. `credit` runs from 0 to 1, and `due` is the time of the next review.
  function standing(item, attempts) {
    const needed = hasOneAnswer(item) ? 1 : 2;
    let now = { status: "new", credit: 0 };
    let reviews = 0;
    const mastered = (time) => {
      const days = REVIEW_DAYS[Math.min(reviews, REVIEW_DAYS.length - 1)];
      return { status: "mastered", credit: 1, due: time + days * DAY };
    };
    for (const { result, time, parts } of attempts) {
      const share = parts?.[1] ? parts[0] / parts[1] : 0;
      const isUnderWay = ["nearly", "started"].includes(now.status);
      if (result === "right" && now.status === "mastered") {
        if (time < now.due) continue;
        reviews += 1;
        now = mastered(time);
      } else if (result === "right") {
        reviews = 0;
        now = needed === 1 || isUnderWay ? mastered(time) : { status: "started", credit: 0.5 };
      } else if (result === "wrong" || now.credit <= share / 2) {
        const status = share >= NEARLY ? "nearly" : result === "wrong" ? "missed" : result;
        const staysMissed = now.status === "missed" && status !== "nearly";
        now = { status: staysMissed ? "missed" : status, credit: share / 2, parts };
      }
    }
    return now;
  }

  return { PAUSE, hasOneAnswer, pausedUntil, standing };
})();
