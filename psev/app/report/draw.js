for (const place of document.querySelectorAll("[data-plot]")) {
  const plot = JSON.parse(place.dataset.plot);
  Object.assign(place.style, { minWidth: `${plot.min_width}px`, height: `${plot.layout.height}px` });
  Plotly.newPlot(place, plot.data, plot.layout, { responsive: true, displayModeBar: false });
}
