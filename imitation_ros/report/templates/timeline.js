// The lanes of one take. Its bars share one tab stop, and the arrow keys go through them in the order of time.

function connectTimeline(element, seek) {
  const bars = [...element.querySelectorAll(".bar")].sort((a, b) => a.dataset.first - b.dataset.first);
  if (bars.length) bars[0].tabIndex = 0;
  bars.forEach((bar, place) => {
    bar.addEventListener("click", () => {
      for (const other of bars) other.tabIndex = other === bar ? 0 : -1;
      document.getElementById("event").textContent = `${element.querySelector("strong").textContent}: ${bar.title}.`;
      seek((+bar.dataset.first + +bar.dataset.last) >> 1);
    });
    bar.addEventListener("keydown", (event) => {
      const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: bars.length - 1 }[event.key];
      if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const next = bars[wanted] ?? bar;
      next.focus();
      next.click();
    });
  });
  const lanes = element.querySelector(".lanes");
  lanes.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = lanes.getBoundingClientRect();
    if (!target.matches(".bar")) seek(Math.round(((clientX - left) / width) * document.getElementById("scrub").max));
  });
}
