// What the pointer does on a drawn figure, in the app and in offline pages alike.
//
// A heatmap's `meta.links` gives each cell a number or a list of them, and cells that share a number are partners.
// A negative number joins cells that should be partners and are not, and its outline is dashed.

function axesOf(plot, trace) {
  return [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
}

// A heatmap lists the edges of its cells, or has cell k between k - 0.5 and k + 0.5.
function edgePixel(axis, edges, number) {
  return axis._offset + axis.l2p(edges ? edges[number] : number - 0.5);
}

function linkedCells(plot) {
  return plot._fullData.filter((trace) => trace.meta?.links).flatMap((trace) => {
    const [across, down] = axesOf(plot, trace);
    return trace.meta.links.flatMap((line, row) => line.flatMap((links, column) => {
      if (!links) return [];
      const [left, right] = [column, column + 1].map((edge) => edgePixel(across, trace.x, edge));
      const [top, bottom] = [row, row + 1].map((edge) => edgePixel(down, trace.y, edge));
      return { name: `${trace.name} ${row} ${column}`, links: [links].flat(), left, right, top, bottom, ...trace.meta.look };
    }));
  });
}

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function outline({ name, left, right, top, bottom, colour, casing }, isDashed) {
  const box = { x: left, y: top, width: right - left, height: bottom - top, rx: 2, fill: "none" };
  const group = svgElement("g", { "data-cell": name, ...(isDashed && { "stroke-dasharray": "6 5" }) });
  group.append(
    svgElement("rect", { ...box, stroke: casing, "stroke-width": 5.5 }),
    svgElement("rect", { ...box, stroke: colour, "stroke-width": 3 }),
  );
  return group;
}

function partnerOutlines(cell, cells) {
  const wanted = new Set(cell.links);
  return cells.flatMap((each) => {
    const shared = each.links.filter((link) => wanted.has(link));
    return shared.length ? outline(each, each !== cell && shared.every((link) => link < 0)) : [];
  });
}

// Call it after each `Plotly.newPlot`. `holdsClicks` says whether a click pins here, where no server does it.
// Plotly's own hover event is not used, since it waits up to 50 ms.
function followPointer(plot, holdsClicks = () => true) {
  plot.pointing?.abort();
  const { signal } = (plot.pointing = new AbortController());
  const layer = svgElement("g", { class: "partners", "pointer-events": "none" });
  let drawing, cells, pointed, pinned;

  function light(cell) {
    if (cell === pointed && layer.isConnected) return;
    pointed = cell;
    layer.replaceChildren(...(cell ? partnerOutlines(cell, cells) : []));
    if (!layer.isConnected) plot.querySelector(".hoverlayer").before(layer);
  }

  function cellAt({ clientX, clientY }) {
    if (drawing !== plot._fullLayout) [drawing, cells] = [plot._fullLayout, linkedCells(plot)];
    const frame = plot.querySelector(".main-svg").getBoundingClientRect();
    const scale = frame.width / drawing.width; // A page may magnify the drawing.
    const [x, y] = [(clientX - frame.left) / scale, (clientY - frame.top) / scale];
    return cells.find(({ left, right, top, bottom }) => left <= x && x < right && top <= y && y < bottom);
  }

  function forget() {
    drawing = pinned = pointed = undefined;
    layer.replaceChildren();
  }

  plot.addEventListener("mousemove", (event) => light(cellAt(event) ?? pinned), { signal });
  plot.addEventListener("mouseleave", () => light(pinned), { signal });
  plot.addEventListener("mousedown", (event) => {
    const cell = cellAt(event);
    if (holdsClicks()) pinned = cell === pinned ? undefined : cell;
  }, { capture: true, signal });
  // Plotly would take a swipe for a zoom, and a picture wider than the screen could not be scrolled. A tap still clicks.
  plot.addEventListener("touchstart", (event) => {
    if (plot.clientWidth > innerWidth || plot.layout.dragmode !== "pan") event.stopPropagation();
  }, { capture: true, passive: true, signal });
  plot.on("plotly_afterplot", forget);
  signal.onabort = () => layer.remove();
}
