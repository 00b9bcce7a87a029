// What every page does in the browser.

// The report's tabs lie at the foot of the window, where a click on one would seem to do nothing.
function revealTab({ target }) {
  const tabs = target.closest('[role="tab"]')?.closest('[class*="-report-tab"]');
  if (!tabs) return;
  const hidden = tabs.getBoundingClientRect().top + parseFloat(getComputedStyle(tabs).minHeight) - innerHeight;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  if (hidden > 0) tabs.closest('[data-testid="stMain"]').scrollBy({ top: hidden, behavior });
}

function run(_, { parentElement }) {
  // Streamlit tells its colours to components alone.
  const paper = getComputedStyle(parentElement).getPropertyValue("--st-background-color");
  document.documentElement.style.setProperty("--paper", paper);
  loadPlotly(); // While the server works out the first picture.
  document.addEventListener("click", revealTab, { capture: true });
  return () => document.removeEventListener("click", revealTab, { capture: true });
}
