// One panel of the player: a take's figure on the floor, and its feet from above.

const FALLEN = [0.9, 0.2, 0.17];

// The inverse of `packed` in player.py: a function from a frame's number to its values.
function unpack({ counts, step, width }) {
  const numbers = new DataView(Uint8Array.from(atob(counts), (letter) => letter.charCodeAt(0)).buffer);
  return (frame) => Array.from({ length: width }, (_, k) => {
    const count = numbers.getInt16(2 * (frame * width + k), true);
    return count === -32768 ? NaN : count * step;
  });
}

function groups(values, size) {
  return Array.from({ length: values.length / size }, (_, k) => values.slice(k * size, (k + 1) * size));
}

function outline(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.closePath();
}

function dot(pen, [x, y], radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

class Panel {
  constructor(element, data) {
    this.data = data;
    this.find = (selector) => element.querySelector(selector);
    this.pen = this.find(".scene").getContext("2d");
    this.image = this.pen.createImageData(this.pen.canvas.width, this.pen.canvas.height);
    this.depths = new Float32Array(this.image.width * this.image.height);
    this.show(element.dataset.take);
  }

  show(name) {
    const take = (this.take = this.data.takes[name]);
    this.tracks = Object.fromEntries(Object.entries(take.tracks).map(([key, track]) => [key, unpack(track)]));
    this.drawn = "";
    if (this.find("strong")) this.find("strong").textContent = take.title;
    this.find(".outcome").textContent = take.outcome;
    this.find(".outcome").className = `outcome ${take.mood}`;
    this.find(".feet").hidden = !this.tracks.soles;
  }

  draw(tick, camera) {
    const { take, tracks, image, data } = this, frame = take.shown[tick];
    if (this.drawn === (this.drawn = `${frame} ${camera.yaw} ${camera.pitch}`)) return;
    const falling = frame >= take.fallsFrom, focus = tracks.focus(frame);
    const axes = groups(tracks.axes(frame), 3), places = tracks.places(frame);
    const solids = take.solids.map(({ kind, part, placement, colour }) => ({
      kind,
      transform: compose([0, 1, 2].flatMap((k) => [...axes[3 * part + k], places[3 * part + k]]), placement),
      colour: falling ? colour.map((value, k) => 0.55 * value + 0.45 * FALLEN[k]) : colour,
    }));
    const { width, height } = image, at = [...focus, camera.eye * data.span];
    const rays = cameraRays(camera.yaw, camera.pitch, data.span / width, at, [width / 2, height - width / 2]);
    paint(image, this.depths, solids, rays, camera.light);
    this.pen.putImageData(image, 0, 0);
    const toScreen = invert(rays);
    for (const marker of groups(tracks.markers?.(frame) ?? [], 3)) dot(this.pen, apply(toScreen, ...marker), 3.2, "#1d2433");
    this.drawFloor(toScreen, focus);
    if (tracks.soles) this.drawFeet(frame, camera.yaw);

    const tilt = tracks.tilt ? `\ntilt ${((tracks.tilt(frame)[0] * 180) / Math.PI).toFixed(1)}°` : "";
    this.find(".readout").textContent = `${(frame * data.frameSeconds).toFixed(2)} s${tilt}`;
    this.find(".alarm").hidden = !falling;
    this.find(".alarm").textContent = frame === take.shown.at(-1) ? "Fell" : "Falling";
  }

  // A disc about the camera's focus, with a grid that stays put, behind what is already drawn.
  drawFloor(m, focus) {
    const { pen } = this, radius = 0.44 * this.data.span, cell = radius / 3;
    pen.save();
    pen.globalCompositeOperation = "destination-over";
    pen.setTransform(m[0], m[4], m[1], m[5], m[3], m[7]);
    pen.beginPath();
    pen.arc(...focus, radius, 0, 2 * Math.PI);
    pen.clip();
    const [x, y] = focus.map((value) => Math.round(value / cell) * cell), far = 2 * radius;
    pen.beginPath();
    for (let k = -4; k <= 4; k++) {
      pen.moveTo(x + k * cell, y - far); pen.lineTo(x + k * cell, y + far);
      pen.moveTo(x - far, y + k * cell); pen.lineTo(x + far, y + k * cell);
    }
    pen.resetTransform();
    pen.strokeStyle = "#c6cedb";
    pen.lineWidth = 1.4;
    pen.stroke();
    pen.fillStyle = "#dfe4ed";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.restore();
  }

  // Seen from above and turned like the picture, so that left and right agree with it.
  drawFeet(frame, yaw) {
    const pen = this.find(".feet").getContext("2d"), { width, height } = pen.canvas;
    const points = (name) => groups(this.tracks[name](frame), 2), soles = points("soles");
    const middle = [0, 1].map((k) => soles.reduce((sum, corner) => sum + corner[k], 0) / soles.length);
    const reach = Math.max(...soles.map(([x, y]) => Math.hypot(x - middle[0], y - middle[1])));
    const scale = Math.max(2.1 * reach, 0.26 * this.data.span) / height;
    const toScreen = invert(cameraRays(yaw, Math.PI / 2, scale, [...middle, 0], [width / 2, height / 2]));
    const seen = (name) => points(name).map(([x, y]) => apply(toScreen, x, y, 0));
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = "#d5dae4";
    for (const sole of groups(seen("soles"), 4)) { outline(pen, sole); pen.fill(); }
    outline(pen, seen("polygon"));
    Object.assign(pen, { fillStyle: "#1b9e6b22", strokeStyle: "#1b9e6b", lineWidth: 3, lineJoin: "round" });
    pen.fill();
    pen.stroke();
    const loads = this.tracks.loads(frame);
    seen("pads").forEach((pad, k) => dot(pen, pad, 1.5 + 20 * Math.sqrt(loads[k]), "#2563c9b0"));
    dot(pen, seen("centre")[0], 9, "#fff");
    dot(pen, seen("centre")[0], 6.5, "#e8710a");
  }
}
