// The camera saves a figure as it looks on the page. Plotly's own file has neither the page's ground nor its font.

function dataAddress(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });
}

// The labels were placed by this font's widths.
async function embeddedFont(plot) {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const face = rules.find(({ type, style }) => type === CSSRule.FONT_FACE_RULE && style.fontStyle !== "italic"
    && plot._fullLayout.font.family.startsWith(style.fontFamily));
  const [, path] = face.cssText.match(/url\("(.+?)"\)/);
  const response = await fetch(new URL(path, face.parentStyleSheet.href ?? document.baseURI));
  return face.cssText.replace(path, await dataAddress(await response.blob()));
}

async function savePicture(plot) {
  const { width, height } = plot._fullLayout;
  const figure = { data: withCellLabels(plot.data), layout: plot.layout };
  const text = await window.Plotly.toImage(figure, { format: "svg", imageDataOnly: true, width, height });
  const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const add = (tag) => picture.insertBefore(document.createElementNS(picture.namespaceURI, tag), picture.firstChild);
  const fill = getComputedStyle(plot).getPropertyValue("--st-background-color").trim();
  const ground = add("rect");
  for (const [name, value] of Object.entries({ width, height, fill })) ground.setAttribute(name, value);
  add("style").textContent = await embeddedFont(plot).catch(() => "");
  // A program that ignores embedded fonts may draw the text wider.
  for (const legend of picture.querySelectorAll(".legend [clip-path]")) legend.removeAttribute("clip-path");
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${plot.dataset.chart}.svg` }).click();
  URL.revokeObjectURL(href);
}

function withCamera(config) {
  const camera = { name: "savePicture", title: "Save as SVG", icon: window.Plotly.Icons.camera, click: savePicture };
  return { ...config, modeBarButtons: config.modeBarButtons.map((row) => row.map((each) => (each === "toImage" ? camera : each))) };
}
