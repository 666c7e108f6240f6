// The player's clock and controls, and the cursors that follow it in the charts.

const data = JSON.parse(document.getElementById("data").textContent);
const [play, scrub, time, speed, chosen] = ["play", "scrub", "time", "speed", "chosen"].map((id) => document.getElementById(id));
const panels = [...document.querySelectorAll(".panel")].map((element) => new Panel(element, data));
const camera = { ...data.camera };
let position = 0, playing = false, lastDrawn = 0, request = 0;

function draw() {
  const tick = Math.floor(position), seconds = (take) => data.takes[take].shown[tick] * data.frameSeconds;
  scrub.value = tick;
  time.textContent = `${(tick * data.frameSeconds).toFixed(2)} s`;
  for (const panel of panels) panel.draw(tick, camera);
  for (const cursor of document.querySelectorAll(".cursor")) {
    const { take, left, right, end } = cursor.dataset;
    cursor.setAttribute("transform", `translate(${+left + (right - left) * Math.min(seconds(take) / end, 1)})`);
  }
  for (const space of document.querySelectorAll(".space")) {
    const { points } = space.querySelector("polyline");
    const { x, y } = points[Math.min(Math.round(seconds("teacher") * data.teacherRate), points.length - 1)];
    space.querySelector(".now").setAttribute("transform", `translate(${x} ${y})`);
  }
}

function advance(now) {
  position += (Math.max(now - lastDrawn, 0) / 1000 / data.frameSeconds) * speed.value;
  position = Math.min(position, data.ticks - 1);
  lastDrawn = now;
  draw();
  if (position < data.ticks - 1) request = requestAnimationFrame(advance);
  else setPlaying(false);
}

function setPlaying(wanted) {
  playing = wanted;
  play.textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(request);
  if (!playing) return;
  if (position >= data.ticks - 1) position = 0;
  lastDrawn = performance.now();
  request = requestAnimationFrame(advance);
}

play.addEventListener("click", () => setPlaying(!playing));
scrub.addEventListener("input", () => { setPlaying(false); position = +scrub.value; draw(); });
chosen?.addEventListener("change", () => { panels[1].show(chosen.value); draw(); });
for (const scene of document.querySelectorAll(".scene")) {
  scene.addEventListener("pointerdown", (event) => scene.setPointerCapture(event.pointerId));
  scene.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    camera.yaw -= event.movementX / 100;
    camera.pitch = Math.min(Math.max(camera.pitch + event.movementY / 200, 0.03), 1.4);
    if (!playing) draw();
  });
}

// It opens on the moment that says most: the end of the first fall, or else the middle of the motion.
// The first Play starts from the beginning, unless the time has been moved.
const fallen = panels.find(({ take }) => take.fallsFrom <= take.shown.at(-1))?.take.shown;
const poster = (position = fallen ? fallen.indexOf(fallen.at(-1)) : data.ticks >> 1);
play.addEventListener("click", () => { if (position === poster) position = 0; }, { once: true });
if (chosen) chosen.selectedIndex = 0;
draw();
