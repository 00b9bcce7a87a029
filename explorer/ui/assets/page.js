// What every page does in the browser.

function scrollBehavior() {
  return matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
}

// The report's tabs lie at the foot of the window, where a click on one would seem to do nothing.
function revealTab({ target }) {
  const tabs = target.closest('[role="tab"]')?.closest('[class*="-report-tab"]');
  if (!tabs) return;
  const hidden = tabs.getBoundingClientRect().top + parseFloat(getComputedStyle(tabs).minHeight) - innerHeight;
  if (hidden > 0) tabs.closest('[data-testid="stMain"]').scrollBy({ top: hidden, behavior: scrollBehavior() });
}

// A button whose key starts with "to-picture" shows something in the picture, which may be out of sight above it.
function revealPicture({ target }) {
  const main = target.closest('[class*="st-key-to-picture"] button')?.closest('[data-testid="stMain"]');
  main?.scrollTo({ top: 0, behavior: scrollBehavior() });
}

function reveal(event) {
  revealTab(event);
  revealPicture(event);
}

function run(_, { parentElement }) {
  // Streamlit tells its colours to components alone.
  const paper = getComputedStyle(parentElement).getPropertyValue("--st-background-color");
  document.documentElement.style.setProperty("--paper", paper);
  loadPlotly(); // While the server works out the first picture.
  document.addEventListener("click", reveal, { capture: true });
  const stopLimiting = limitPastes();
  return () => {
    document.removeEventListener("click", reveal, { capture: true });
    stopLimiting();
  };
}
