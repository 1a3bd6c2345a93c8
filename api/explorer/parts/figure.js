// Draws the figures of /v1/figures. Plotly is large, so it is loaded only when the first one is shown.
import { go } from "../address.js";
import { h } from "../dom.js";
import { fileName } from "../download.js";

const CONFIG = { displaylogo: false, modeBarButtons: [["toImage", "resetScale2d"]] };
let loading;

function loadPlotly() {
  loading ??= new Promise((onload, reject) => {
    const onerror = () => {
      loading = undefined;
      reject(new Error("The drawing library did not load. Check that psev serve is still running."));
    };
    document.head.append(h("script", { src: "explorer/plotly.min.js", onload, onerror }));
  });
  return loading;
}

function figure(plot, { isOneOfMany = false, onPick = (id) => go("node", { id }) }) {
  const place = h("div", { role: "img", "aria-label": plot.title });
  Object.assign(place.style, { minWidth: `${plot.min_width}px`, height: `${plot.layout.height}px` });
  // It is told at the start, when the place enters the page, whenever its width changes, and when it is taken out.
  const observer = new ResizeObserver(async () => {
    if (place.data && !place.isConnected) {
      observer.disconnect();
      Plotly.purge(place);
    } else if (place.clientWidth && place.data) {
      Plotly.relayout(place, { width: place.clientWidth });
    } else if (place.clientWidth) {
      const config = { ...CONFIG, toImageButtonOptions: { scale: 2, filename: fileName(place) } };
      await Plotly.newPlot(place, plot.data, { ...plot.layout, width: place.clientWidth }, config);
      place.on?.("plotly_click", ({ points: [point] }) => point.customdata && onPick(point.customdata, point));
    }
  });
  observer.observe(place);
  const scroller = h("div.scroll", {}, place);
  return h("figure", {}, isOneOfMany ? [h("h3", {}, plot.title), scroller] : [scroller, h("figcaption", {}, plot.caption)]);
}

export async function figures(asking, options = {}) {
  const [{ items }] = await Promise.all([asking, loadPlotly()]);
  return items.map((plot) => figure(plot, options));
}

// Figures of one kind, side by side, each under its title. They share a caption.
export const sideBySide = async (layout, items) => [
  h(`div.${layout}`, {}, await figures({ items }, { isOneOfMany: true })),
  h("p.muted", {}, items[0]?.caption),
];
