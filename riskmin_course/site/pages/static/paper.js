// A page prints the same whatever the screen shows: in light colors, with every figure and
// all its proofs and digressions, but only with the answers that the reader has opened.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  const folded = [...document.querySelectorAll("details.sd-dropdown:not([open])")].filter(
    (fold) => !fold.closest(".quiz, .exercise") && !/^Hint/.test(fold.textContent.trim()),
  );
  dataset.theme = "light";
  for (const fold of folded) fold.open = true;
  for (const image of document.querySelectorAll("img[loading=lazy]")) image.loading = "eager";

  const restore = () => {
    dataset.theme = theme;
    for (const fold of folded) fold.open = false;
  };
  addEventListener("afterprint", restore, { once: true });
});
