// The player's clock and controls, and the cursors that follow it in the charts.

const data = JSON.parse(document.getElementById("data").textContent);
const [play, scrub, time, speed, chosen] = ["play", "scrub", "time", "speed", "chosen"].map((id) => document.getElementById(id));
let scene = null;
try {
  scene = new Scene(data, document.querySelector(".scene"));
} catch {
  document.getElementById("no-webgl").hidden = false;
}
const panels = [...document.querySelectorAll(".panel")].map((element) => new Panel(element, data, scene));
const view = { ...data.camera }, STEP = Math.PI / 12;
const video = document.getElementById("video");
let position = 0, poster = -1, playing = false, lastDrawn = 0, request = 0;

// The robot's tempo varies, so the video is not played but sought. A seek under way is left to finish.
function seekVideo() {
  const wanted = data.takes.teacher.shown[Math.floor(position)] * data.frameSeconds;
  if (video && !video.seeking && wanted !== video.wanted) video.currentTime = video.wanted = wanted;
}

function draw() {
  const tick = Math.floor(position), seconds = (take) => data.takes[take].shown[tick] * data.frameSeconds;
  scrub.value = tick;
  time.textContent = `${(tick * data.frameSeconds).toFixed(2)} s`;
  for (const panel of panels) panel.draw(tick, view);
  seekVideo();
  for (const cursor of document.querySelectorAll(".cursor")) {
    const { take, end } = cursor.dataset;
    for (const x of ["x1", "x2"]) cursor.setAttribute(x, `${100 * Math.min(seconds(take) / end, 1)}%`);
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

function turn(yaw, pitch) {
  view.yaw += yaw;
  view.pitch = Math.min(Math.max(view.pitch + pitch, 0.03), 1.4);
  draw();
}

function resetView() {
  Object.assign(view, data.camera);
  draw();
}

// Shows the chosen trial, at the moment that says most: the end of a fall, or else the middle of the motion.
function choose() {
  if (chosen) panels[1].show(chosen.value);
  for (const column of document.querySelectorAll(".column, .landings")) column.hidden = !panels.some(({ name }) => name === column.dataset.take);
  const fallen = panels.find(({ take }) => take.fallsFrom <= take.shown.at(-1))?.take.shown;
  if (!playing) poster = position = fallen ? fallen.indexOf(fallen.at(-1)) : data.ticks >> 1;
  draw();
}

play.addEventListener("click", () => {
  if (position === poster) position = 0;
  setPlaying(!playing);
  draw();
});
scrub.addEventListener("input", () => { setPlaying(false); [position, poster] = [+scrub.value, -1]; draw(); });
video?.addEventListener("seeked", seekVideo);
chosen?.addEventListener("change", choose);
const KEYS = { ArrowLeft: () => turn(STEP, 0), ArrowRight: () => turn(-STEP, 0), ArrowUp: () => turn(0, -STEP / 2),
               ArrowDown: () => turn(0, STEP / 2), Home: resetView, " ": () => play.click() };
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", KEYS[button.dataset.key]);
for (const picture of document.querySelectorAll(".scene")) {
  picture.addEventListener("pointerdown", (event) => picture.setPointerCapture(event.pointerId));
  picture.addEventListener("pointermove", (event) => event.buttons && turn(-event.movementX / 100, event.movementY / 200));
  picture.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });
}
// After Back, a browser may put an earlier choice into the list, and tells of it by no other event.
addEventListener("pageshow", choose);
choose();
