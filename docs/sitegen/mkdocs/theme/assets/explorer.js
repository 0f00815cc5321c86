// Swaps the still picture of an `rnnlab.explore` figure for a chart with controls.
// Every frame was computed in the build; this file only draws.
(() => {
  const MARGIN = { top: 10, right: 12, bottom: 42, left: 58 };

  function add(parent, tag, attributes = {}, text = "") {
    const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
    const element = parent.appendChild(document.createElementNS(space, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  }

  /** Maps `values` on to the pixels `from` to `to`, and picks round ticks. */
  function axis(values, from, to, { log = false, padding = 0 } = {}) {
    const warp = log ? Math.log10 : (value) => value;
    const shows = (value) => value !== null && Number.isFinite(warp(value));
    const warped = values.filter(shows).map(warp);
    let low = warped.reduce((a, b) => Math.min(a, b), Infinity);
    let high = warped.reduce((a, b) => Math.max(a, b), -Infinity);
    const room = (high - low) * padding + (high === low ? 1 : 0);
    [low, high] = [low - room, high + room];
    const rough = Math.max((high - low) / 6, log ? 1 : 0);
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
    const place = (value) => from + ((value - low) / (high - low)) * (to - from);
    const ticks = [];
    for (let count = Math.ceil(low / step); count * step <= high; count++) {
      const value = Number((count * step).toPrecision(10));
      ticks.push({ at: place(value), label: log && value ? `1e${value}` : `${log ? 1 : value}` });
    }
    return { ticks, shows, place: (value) => place(warp(value)).toFixed(1) };
  }

  /** An SVG path through the points, with a gap wherever one cannot be shown. */
  function trace(xs, ys, x, y) {
    const step = (value, i) =>
      y.shows(value) ? `${i && y.shows(ys[i - 1]) ? "L" : "M"}${x.place(xs[i])},${y.place(value)}` : "";
    return ys.map(step).join("");
  }

  function drawChart(svg, data, frame, width, ink) {
    const height = Math.round(Math.max(230, width * 0.58));
    const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
    // One y axis for all the frames, so that what moves is the data.
    const heights = data.frames.flatMap((f) => [...f.lines.map((l) => l.y), ...(f.band ?? [])].flat());
    const x = axis(frame.x, left, right);
    const y = axis(heights, bottom, MARGIN.top, { log: data.log, padding: 0.04 });
    const label = (text, attributes) => add(svg, "text", { "text-anchor": "middle", ...attributes }, text);

    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const tick of y.ticks) {
      add(svg, "path", { class: "grid-line", d: `M${left},${tick.at}H${right}` });
      label(tick.label, { x: left - 5, y: tick.at + 4, "text-anchor": "end" });
    }
    for (const tick of x.ticks) {
      add(svg, "path", { class: "grid-line", d: `M${tick.at},${MARGIN.top}V${bottom + 4}` });
      label(tick.label, { x: tick.at, y: bottom + 18 });
    }
    label(data.xlabel, { x: (left + right) / 2, y: height - 5 });
    label(data.ylabel, { transform: `translate(11,${(bottom + MARGIN.top) / 2}) rotate(-90)` });
    if (frame.band) {
      const [low, high] = frame.band;
      const d = trace([...frame.x, ...[...frame.x].reverse()], [...low, ...[...high].reverse()], x, y);
      add(svg, "path", { class: "band", d, style: ink(frame.band_colour) });
    }
    for (const line of frame.lines) {
      add(svg, "path", {
        class: "line",
        d: trace(frame.x, line.y, x, y),
        style: ink(line.colour),
        "stroke-dasharray": line.dashed ? "6 4" : "none",
      });
    }
  }

  function drawLegend(legend, frame, ink) {
    legend.replaceChildren();
    for (const line of frame.lines) {
      const entry = add(legend, "span");
      add(entry, "i", { style: ink(line.colour), class: line.dashed ? "dashed" : "" });
      entry.append(line.label);
    }
  }

  /** Native inputs, so keyboards, fingers and screen readers already know how to use them. */
  function addControl(figure, { kind, label, values, start }) {
    const box = add(figure, "label", { class: "control" }, label);
    if (kind === "Choice") {
      const select = add(box, "select");
      values.forEach((value, index) => add(select, "option", { value: index }, value));
      select.value = start;
      return select;
    }
    box.append(": ");
    const readout = add(box, "strong", { "aria-hidden": true });
    const slider = add(box, "input", { type: "range", max: values.length - 1, value: start });
    const tell = () => {
      readout.textContent = values[slider.value];
      slider.setAttribute("aria-valuetext", readout.textContent);
    };
    slider.addEventListener("input", tell);
    tell();
    return slider;
  }

  async function enliven(figure) {
    const data = await (await fetch(figure.dataset.frames)).json();
    const [picture, caption] = figure.children;
    const chart = document.createElement("div");
    const legend = add(chart, "div", { class: "legend" });
    const svg = add(chart, "svg", { role: "img", "aria-label": picture.querySelector("img").alt });
    picture.replaceWith(chart);
    caption.setAttribute("aria-live", "polite");
    const inputs = data.controls.map((control) => addControl(figure, control));

    // The style sheet picks one, by theme and by medium.
    const ink = (colour) => `--light: ${colour}; --dark: ${data.dark[colour] ?? colour}`;
    const draw = () => {
      const index = inputs.reduce((sum, input, i) => sum * data.controls[i].values.length + +input.value, 0);
      const frame = data.frames[index];
      drawChart(svg, data, frame, chart.clientWidth, ink);
      drawLegend(legend, frame, ink);
      caption.textContent = frame.caption;
    };
    figure.addEventListener("input", draw);
    addEventListener("resize", draw);
    draw();
  }

  document.querySelectorAll("figure.explorer").forEach(enliven);
})();
