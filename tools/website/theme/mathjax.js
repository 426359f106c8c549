// Only the parts of MathJax that build.py copies. Its menu and speech would not work from disk.
window.MathJax = {
  loader: {
    load: ["input/tex", "output/chtml", "a11y/assistive-mml"],
    paths: { fonts: "[mathjax]/fonts" },
  },
  options: { processHtmlClass: "math" },
  output: { displayOverflow: "linebreak" },
  startup: {
    ready() {
      delete MathJax.config.options.menuOptions; // assistive-mml sets them even without a menu
      MathJax.startup.defaultReady();
    },
    pageReady() {
      document.addEventListener("toggle", typesetUnfolded, { capture: true });
      return typesetUnfolded();
    },
  },
};

// The practice chapter has thousands of formulas. Those that are folded wait until they are opened,
// and the rest come in batches, so that the top of the page can be read at once.
async function typesetUnfolded() {
  const formulas = [...document.querySelectorAll(".math:not(details:not([open]) *, .seen)")];
  formulas.forEach((formula) => formula.classList.add("seen"));
  while (formulas.length) {
    await MathJax.typesetPromise(formulas.splice(0, 150));
    await new Promise((resume) => setTimeout(resume));
  }
}
