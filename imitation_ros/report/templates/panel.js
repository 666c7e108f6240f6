// One panel of the player: a take's figure on the floor, and its feet from above.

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

function arrow(pen, [x, y], [tipX, tipY], width) {
  const length = Math.hypot(tipX - x, tipY - y), neck = length - Math.min(2.6 * width, 0.7 * length);
  const side = [[0, width / 2], [neck, width / 2], [neck, 1.3 * width]];
  pen.translate(x, y);
  pen.rotate(Math.atan2(tipY - y, tipX - x));
  outline(pen, [...side, [length, 0], ...side.map(([along, across]) => [along, -across]).reverse()]);
  pen.fillStyle = "#c2410c";
  pen.fill();
  pen.resetTransform();
}

class Panel {
  // `scene` is null in a browser without WebGL, which still shows the feet and the figures.
  constructor(element, data, scene) {
    Object.assign(this, { data, scene, find: (selector) => element.querySelector(selector) });
    this.badges = [...element.querySelectorAll(".badge")];
    this.show(element.dataset.take);
  }

  show(name) {
    const take = (this.take = this.data.takes[(this.name = name)]);
    this.tracks = Object.fromEntries(Object.entries(take.tracks).map(([key, track]) => [key, unpack(track)]));
    this.drawn = "";
    this.find("strong").textContent = take.title;
    this.find(".outcome").textContent = take.outcome;
    this.find(".outcome").className = `outcome ${take.mood}`;
    this.find(".scene").ariaLabel = `${take.title}. The arrow keys turn the view, and Home resets it.`;
    this.find(".feet").hidden = !this.tracks.soles;
  }

  draw(tick, view) {
    const { take, tracks, data } = this, frame = take.shown[tick], row = Math.ceil(frame / data.stride);
    if (this.drawn === (this.drawn = `${frame} ${view.yaw} ${view.pitch}`)) return;
    const falling = frame >= take.fallsFrom;
    const notice = falling ? undefined : take.notices.find(({ first, end }) => first <= frame && frame < end);
    if (this.scene) this.drawFigure(row, falling, view);
    if (this.scene && notice?.kind === "shove") this.drawShove(row);
    if (tracks.soles) this.drawFeet(row, view.yaw);
    const tilt = tracks.tilt ? `\ntilt ${((tracks.tilt(row)[0] * 180) / Math.PI).toFixed(1)}°` : "";
    this.find(".readout").textContent = `${(frame * data.frameSeconds).toFixed(2)} s${tilt}`;
    const textContent = notice?.text ?? (frame === take.shown.at(-1) ? "Fell" : "Falling");
    Object.assign(this.find(".alarm"), { hidden: !(falling || notice), className: `alarm ${notice?.kind ?? ""}`, textContent });
  }

  drawShove(row) {
    const { data, take } = this, pen = this.find(".scene").getContext("2d"), { width, height } = pen.canvas;
    const ends = data.arrow.map((share) => {
      const root = new THREE.Vector3().fromArray(this.tracks.places(row));
      const [across, down] = this.scene.seen(root.addScaledVector(new THREE.Vector3(...take.push), -share * data.span));
      return [across * width, down * height];
    });
    arrow(pen, ...ends, height / 30);
  }

  drawFigure(row, falling, view) {
    const { tracks, scene } = this, pen = this.find(".scene").getContext("2d"), { width, height } = pen.canvas;
    const [turns, places, focus] = [tracks.turns(row), tracks.places(row), tracks.focus(row)];
    pen.clearRect(0, 0, width, height);
    pen.drawImage(scene.render(this.take.figure, turns, places, focus, falling, view), 0, 0);
    for (const [x, y, z] of groups(tracks.markers?.(row) ?? [], 3)) {
      const [across, down] = scene.seen(new THREE.Vector3(x - focus[0], y - focus[1], z));
      dot(pen, [across * width, down * height], 3.2, "#1d2433");
    }
    const taken = [];
    this.badges.forEach((badge, k) => {
      const { part, at } = this.data.marks[k], turn = new THREE.Quaternion().fromArray(turns, 4 * part);
      let [across, down] = scene.seen(new THREE.Vector3(...at).applyQuaternion(turn).add(new THREE.Vector3().fromArray(places, 3 * part)));
      while (taken.some(([x, y]) => Math.hypot(x - across, y - down) < 0.05)) down -= 0.02;
      taken.push([across, down]);
      Object.assign(badge, { hidden: false, style: `left: ${100 * across}%; top: ${100 * down}%` });
    });
  }

  // Seen from above and turned like the picture, so that left and right agree with it.
  drawFeet(row, yaw) {
    const pen = this.find(".feet").getContext("2d"), { width, height } = pen.canvas;
    const points = (name) => groups(this.tracks[name](row), 2), soles = points("soles");
    const middle = [0, 1].map((k) => soles.reduce((sum, corner) => sum + corner[k], 0) / soles.length);
    const reach = Math.max(...soles.map(([x, y]) => Math.hypot(x - middle[0], y - middle[1])));
    const scale = Math.max(2.1 * reach, 0.26 * this.data.span) / height;
    const seen = (name) => points(name).map(([x, y]) => {
      const turned = new THREE.Vector2(x - middle[0], y - middle[1]).rotateAround(new THREE.Vector2(), -yaw);
      return [width / 2 + turned.y / scale, height / 2 + turned.x / scale];
    });
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = "#d5dae4";
    for (const sole of groups(seen("soles"), 4)) { outline(pen, sole); pen.fill(); }
    outline(pen, seen("polygon"));
    Object.assign(pen, { fillStyle: "#1b9e6b22", strokeStyle: "#1b9e6b", lineWidth: 3, lineJoin: "round" });
    pen.fill();
    pen.stroke();
    const loads = this.tracks.loads(row);
    seen("pads").forEach((pad, k) => dot(pen, pad, 1.5 + 20 * Math.sqrt(loads[k]), "#2563c9b0"));
    dot(pen, seen("centre")[0], 9, "#fff");
    dot(pen, seen("centre")[0], 6.5, "#e8710a");
  }
}
