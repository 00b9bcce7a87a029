// Lists what is clipped, overlapping or too small on the page.
() => {
  const SLACK = 2, LEAST_TEXT_PIXELS = 7;
  const faults = [];
  const box = (element) => element.getBoundingClientRect();
  const words = (element) => JSON.stringify(element.textContent.trim().slice(0, 40));
  const shared = (a, b) => [Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)];

  for (const plot of document.querySelectorAll(".chart")) {
    const say = (fault) => faults.push(`${plot.dataset.chart}: ${fault}`);
    // A graph is panned, so its labels may lie outside.
    const isPanned = plot.layout.dragmode === "pan";
    const lines = [...plot.querySelectorAll(".main-svg text")]
      .filter((text) => text.checkVisibility({ opacityProperty: true }))
      .flatMap((text) => (text.querySelector("tspan.line") ? [...text.querySelectorAll("tspan.line")] : [text]))
      .filter((line) => line.textContent.trim() && box(line).width && !(isPanned && line.closest(".cartesianlayer")));
    const [frame, places] = [box(plot), lines.map(box)];
    places.forEach((place, number) => {
      const [across, down] = shared(place, frame);
      if (across < place.width - SLACK || down < place.height * 0.75) say(`${words(lines[number])} is clipped`);
      if (place.height < LEAST_TEXT_PIXELS) say(`${words(lines[number])} is tiny`);
      const other = places.findIndex((each, position) => {
        const [across, down] = shared(place, each);
        return position > number && across > SLACK && down > 0.35 * Math.min(place.height, each.height);
      });
      if (other >= 0) say(`${words(lines[number])} overlaps ${words(lines[other])}`);
    });
  }
  const main = document.querySelector('[class*="-tabs-pictures"] .chart');
  // A phone has the picture below the verdict, out of sight.
  if (main && innerWidth > innerHeight && box(main).top + Math.min(box(main).height, 450) > innerHeight + SLACK) faults.push(`${main.dataset.chart}: ends ${Math.round(box(main).bottom - innerHeight)} px below the fold`);
  for (const element of document.querySelectorAll(".stMain, .stHtml, [aria-expanded=true] > [data-testid=stSidebarContent], button p, label p")) {
    if (element.offsetParent && element.clientWidth > 1 && element.scrollWidth > element.clientWidth + SLACK) faults.push(`${words(element)} is too wide`);
  }
  for (const element of document.querySelectorAll("[data-testid=stException]")) faults.push(`traceback: ${words(element)}`);
  return faults;
}
