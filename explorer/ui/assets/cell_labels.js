// Writes the labels of heatmap cells as plotly would, several times as fast. Plotly formats and styles each one anew.

const LINE_SPACING = 1.3;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#123;": "{" };

function withoutCellLabels(traces) {
  return traces.map(({ texttemplate, ...trace }) => (
    trace.type === "heatmap" && texttemplate === "%{text}" ? { ...trace, hasCellLabels: true } : { ...trace, texttemplate }));
}

function withCellLabels(traces) {
  return traces.map((trace) => (trace.hasCellLabels ? { ...trace, texttemplate: "%{text}" } : trace));
}

function cellLabels(plot, trace) {
  const [across, down] = axesOf(plot, trace);
  const middle = (axis, edges, at) => (edgePixel(axis, edges, at) + edgePixel(axis, edges, at + 1)) / 2 - axis._offset;
  return trace.text.flatMap((texts, row) => texts.flatMap((text, column) => {
    if (!text) return [];
    const lines = text.split("<br>").map((line) => line.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity));
    return { lines, x: middle(across, trace.x, column), y: middle(down, trace.y, row) };
  }));
}

function fittingSize(plot, trace, labels) {
  const [width, height] = axesOf(plot, trace).map((axis) => Math.abs(axis.l2p(1) - axis.l2p(0)));
  const letters = Math.max(...labels.flatMap(({ lines }) => lines.map((line) => line.length)));
  const rows = Math.max(...labels.map(({ lines }) => lines.length));
  const room = Math.min((2 * (width - trace.xgap)) / letters, (height - trace.ygap) / rows);
  return Math.min(Math.floor(room / LINE_SPACING), plot._fullLayout.font.size);
}

function writeCellLabels(plot) {
  for (const heatmap of plot.querySelectorAll(".hm")) {
    const { trace } = heatmap.__data__[0];
    const { hasCellLabels, textfont } = plot.data[trace.index];
    const labels = hasCellLabels ? cellLabels(plot, trace) : [];
    const size = textfont?.size ?? fittingSize(plot, trace, labels);
    const lines = labels.flatMap(({ lines, x, y }) => lines.map((text, row) => (
      { text, x, y: y + size * (1 + LINE_SPACING * (row - lines.length / 2)) })));
    const group = heatmap.querySelector(".cell-labels") ?? heatmap.appendChild(svgElement("g", { class: "cell-labels" }));
    Object.assign(group.style, { fontSize: `${size}px`, fontFamily: plot._fullLayout.font.family, fill: textfont?.color });
    // Most edits move no cell and change few labels, so the elements are kept.
    const elements = [...group.children];
    for (const spare of elements.splice(lines.length)) spare.remove();
    lines.forEach(({ text, ...place }, at) => {
      const element = elements[at] ?? group.appendChild(svgElement("text", { "text-anchor": "middle" }));
      for (const [name, value] of Object.entries(place)) {
        if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
      }
      if (element.textContent !== text) element.textContent = text;
    });
  }
}
