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

// A shoved replay lasts longer than the motion. While it is shown, the position counts its frames, and the others follow it.
const ownClock = () => panels[1].take.ticks;
const lastPosition = () => (ownClock()?.length ?? data.ticks) - 1;
const tickOf = (take) => (take.ticks ? undefined : ownClock()?.[Math.floor(position)]) ?? Math.floor(position);
const seconds = (name) => data.takes[name].shown[tickOf(data.takes[name])] * data.frameSeconds;

// The robot's tempo varies, so the video is not played but sought. A seek under way is left to finish.
function seekVideo() {
  const wanted = seconds("teacher");
  if (video && !video.seeking && wanted !== video.wanted) video.currentTime = video.wanted = wanted;
}

function draw() {
  const tick = Math.floor(position);
  scrub.value = tick;
  time.textContent = `${(tick * data.frameSeconds).toFixed(2)} s`;
  scrub.ariaValueText = time.textContent;
  document.getElementById("timelines").style.setProperty("--played", `${(100 * tick) / lastPosition()}%`);
  for (const panel of panels) panel.draw(tickOf(panel.take), view);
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
  position = Math.min(position, lastPosition());
  lastDrawn = now;
  draw();
  if (position < lastPosition()) request = requestAnimationFrame(advance);
  else setPlaying(false);
}

function setPlaying(wanted) {
  playing = wanted;
  play.textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(request);
  if (!playing) return;
  if (position >= lastPosition()) position = 0;
  lastDrawn = performance.now();
  request = requestAnimationFrame(advance);
}

function seek(wanted) {
  setPlaying(false);
  [position, poster] = [Math.min(Math.max(wanted, 0), lastPosition()), -1];
  draw();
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

// Shows the chosen take, at the moment that says most: a shove, the end of a fall, or else the boldest pose.
function choose() {
  if (chosen) panels[1].show(chosen.value);
  const isShown = (element, among) => among.some(({ name }) => name === element.dataset.take);
  for (const column of document.querySelectorAll(".column, .landings")) column.hidden = !isShown(column, panels);
  for (const timeline of document.querySelectorAll(".timeline")) timeline.hidden = !isShown(timeline, ownClock() ? [panels[1]] : panels);
  scrub.max = lastPosition();
  const fallen = panels.find(({ take }) => take.fallsFrom <= take.shown.at(-1))?.take.shown;
  const shove = panels[1].take.notices.find(({ kind }) => kind === "shove");
  if (!playing) poster = position = shove?.first ?? (fallen ? fallen.indexOf(fallen.at(-1)) : data.poster);
  position = Math.min(position, lastPosition());
  draw();
}

play.addEventListener("click", () => {
  if (position === poster) position = 0;
  setPlaying(!playing);
  draw();
});
scrub.addEventListener("input", () => seek(+scrub.value));
for (const timeline of document.querySelectorAll(".timeline")) connectTimeline(timeline, seek);
video?.addEventListener("seeked", seekVideo);
chosen?.addEventListener("change", choose);
document.getElementById("watch")?.addEventListener("click", () => {
  chosen.value = "shoved";
  choose();
  play.focus({ preventScroll: true });
  document.getElementById("player").scrollIntoView();
  seek(0);
  setPlaying(true);
});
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
