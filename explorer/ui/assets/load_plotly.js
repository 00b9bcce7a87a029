function loadPlotly() {
  window.plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    Object.assign(script, { src: "plotly.min.js", onload: () => resolve(window.Plotly), onerror: reject });
    document.head.append(script);
  });
  return window.plotlyLoaded;
}
