// Draws a figure with Plotly.react, which keeps pan and zoom, and sends clicks back.

const FRAME_MILLISECONDS = 20;

// A theme switch reruns no Python, so the page's colours are put in here.
function inPageColours(data, element) {
  const style = getComputedStyle(element);
  let text = data.figure;
  for (const [colour, variable] of Object.entries(data.colours)) {
    text = text.replaceAll(JSON.stringify(colour), JSON.stringify(style.getPropertyValue(variable).trim()));
  }
  return text;
}

// A shape named "visible" frames, on an overview, what the first two axes show. Its path is set by hand, since
// Plotly.relayout would draw the whole figure again.
function frameVisible(plot) {
  const index = plot.layout.shapes?.findIndex((shape) => shape.name === "visible") ?? -1;
  if (index < 0) return;
  const [[x0, x1], [y0, y1]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const { xref, yref } = Object.assign(plot.layout.shapes[index], { x0, x1, y0, y1 });
  const [across, down] = [xref, yref].map((id) => {
    const axis = plot._fullLayout[`${id[0]}axis${id.slice(1)}`];
    return (value) => axis._offset + axis.l2p(value);
  });
  const path = plot.querySelector(`.shapelayer path[data-index="${index}"]`);
  path?.setAttribute("d", `M${across(x0)},${down(y0)}H${across(x1)}V${down(y1)}H${across(x0)}Z`);
}

// With `scaleanchor`, plotly widens one of the given ranges, later takes that for a change, and drops the user's pan.
function keepAnchoredRanges(plot, { uirevision, xaxis, yaxis }) {
  if (!uirevision || !yaxis?.scaleanchor) return;
  const given = JSON.stringify([uirevision, xaxis.range, yaxis.range]);
  if (given === plot.givenRanges) [xaxis.range, yaxis.range] = [[...plot.layout.xaxis.range], [...plot.layout.yaxis.range]];
  plot.givenRanges = given;
}

function listen(plot) {
  for (const event of ["click", "relayout", "afterplot"]) plot.removeAllListeners(`plotly_${event}`);
  plot.on("plotly_click", ({ points: [point] }) => {
    const { data, setTriggerValue } = plot.component;
    const pick = { x: point.x, y: point.y, data: point.customdata ?? null };
    if (data.sendsClicks) setTriggerValue("click", pick);
  });
  plot.on("plotly_relayout", (change) => {
    if (Object.keys(change).some((key) => key.includes("range"))) frameVisible(plot);
  });
  plot.on("plotly_afterplot", () => writeCellLabels(plot));
  writeCellLabels(plot);
  followPointer(plot, () => !plot.component.data.sendsClicks);
}

async function draw(plot) {
  const Plotly = await loadPlotly();
  const { data } = plot.component;
  const text = inPageColours(data, plot);
  const isNew = text !== plot.drawnText;
  if (isNew) {
    const isFirst = plot.drawnText === undefined;
    const figure = { ...JSON.parse(text), config: withCamera(data.config) };
    // After Plotly.react, "Reset axes" would go back to the ranges of an earlier figure.
    const startsAfresh = isFirst || figure.layout.uirevision !== plot.layout?.uirevision;
    plot.drawnText = text;
    figure.layout.height = plot.clientHeight || figure.layout.height;
    figure.data = withoutCellLabels(figure.data);
    keepAnchoredRanges(plot, figure.layout);
    await (startsAfresh ? Plotly.newPlot : Plotly.react)(plot, figure);
    frameVisible(plot);
    if (startsAfresh) listen(plot);
    if (isFirst) followSize(plot);
  }
  plot.ariaBusy = String(data !== plot.component.data);
  if (isNew) await new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
}

// With `scaleanchor`, plotly only ever widens ranges, so a sidebar that slides in would shrink the drawing for good.
// Size and ranges change in one step, so that a pan or zoom cannot fall between them and be undone.
function resize(plot) {
  const { clientWidth: width, clientHeight: height, _fullLayout: drawn } = plot;
  if (!plot.offsetParent || Math.abs(width - drawn.width) + Math.abs(height - drawn.height) < 1) return;
  const change = { width, height };
  if (plot.givenRanges) {
    const [x, [, [left, right]]] = [plot.layout.xaxis.range, JSON.parse(plot.givenRanges)];
    const [middle, half] = [(x[0] + x[1]) / 2, Math.min(x[1] - x[0], right - left) / 2];
    Object.assign(change, { "xaxis.range": [middle - half, middle + half], "yaxis.range": [...plot.layout.yaxis.range] });
  }
  window.Plotly.relayout(plot, change);
}

function followSize(plot) {
  let timer;
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(resize, 80, plot);
  }).observe(plot);
}

function run(data, { parentElement, setTriggerValue }) {
  const plot = parentElement.querySelector(".chart");
  plot.component = { data, setTriggerValue };
  plot.dataset.chart = data.name;
  plot.classList.toggle("panned", data.isPanned);
  plot.style.setProperty("--height", data.height);
  plot.ariaBusy = "true";
  // Charts take turns, with a frame between them, so that the main one shows before the next is drawn.
  window.chartTurn = Promise.resolve(window.chartTurn).then(() => plot.isConnected && draw(plot)).catch(reportError);
}
