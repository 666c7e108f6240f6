// The figures on their floor, drawn by three.js. All panels share one renderer, and copy its picture.

function decoded(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
}

// The inverse of `packed` in player.py: a function from a row's number to its values.
function unpack({ counts, step, width }) {
  const numbers = new Int16Array(decoded(counts));
  return (row) => Array.from(numbers.subarray(row * width, (row + 1) * width), (n) => (n === -32768 ? NaN : n * step));
}

function meshOf({ vertices, faces, part, colour }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(unpack(vertices)(0), 3));
  geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(decoded(faces)), 1));
  const material = new THREE.MeshPhongMaterial({ flatShading: true, shininess: 8, side: THREE.DoubleSide });
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, userData: { part, colour } });
}

// The world is kept about the origin: the figure is placed from the camera's focus, and the grid slides.
class Scene {
  constructor(data, { width, height }) {
    const { span, camera } = (this.data = data), radius = 0.44 * span;
    this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    this.renderer.setSize(width, height, false);
    this.renderer.shadowMap.enabled = true;
    this.camera = new THREE.OrthographicCamera(-span / 2, span / 2, span * (height / width - 0.5), -span / 2, 0, 8 * span);
    this.camera.up.set(0, 0, 1);

    const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 0.4), { castShadow: true });
    sun.position.set(...camera.light).multiplyScalar(2 * span);
    Object.assign(sun.shadow.camera, { left: -span, right: span, top: span, bottom: -span, near: 0, far: 4 * span });
    sun.shadow.mapSize.set(1024, 1024);
    this.headlamp = new THREE.DirectionalLight(0xffffff, 0.36);

    const tile = Object.assign(document.createElement("canvas"), { width: 128, height: 128 }), pen = tile.getContext("2d");
    Object.assign(pen, { fillStyle: "#dfe4ed", strokeStyle: "#c6cedb", lineWidth: 4 });
    pen.fillRect(0, 0, 128, 128);
    pen.strokeRect(0, 0, 128, 128);
    this.grid = Object.assign(new THREE.CanvasTexture(tile), { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 4 });
    this.grid.repeat.set(6, 6);
    this.cell = radius / 3;
    const disc = new THREE.CircleGeometry(radius, 72);
    const floor = new THREE.Mesh(disc, new THREE.MeshBasicMaterial({ map: this.grid, depthWrite: false }));
    floor.renderOrder = -1;
    const shadow = Object.assign(new THREE.Mesh(disc, new THREE.ShadowMaterial({ opacity: 0.14 })), { receiveShadow: true });

    this.figures = Object.entries(data.figures).map(([name, surfaces]) => Object.assign(new THREE.Group().add(...surfaces.map(meshOf)), { name }));
    this.world = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.45), sun, this.headlamp, floor, shadow, ...this.figures);
  }

  // Returns the canvas that holds the picture until the next call.
  render(name, turns, places, focus, falling, { yaw, pitch }) {
    const { camera, data } = this, eye = data.camera.eye * data.span;
    this.headlamp.position.set(Math.cos(pitch) * Math.cos(yaw), Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch));
    camera.position.copy(this.headlamp.position).multiplyScalar(4 * data.span).z += eye;
    camera.lookAt(0, 0, eye);
    this.grid.offset.set(focus[0] / this.cell, focus[1] / this.cell);
    for (const figure of this.figures) figure.visible = figure.name === name;
    for (const { position, quaternion, material, userData: { part, colour } } of this.world.getObjectByName(name).children) {
      position.fromArray(places, 3 * part);
      quaternion.fromArray(turns, 4 * part).normalize();
      material.color.fromArray(colour).lerp(new THREE.Color(...data.fallen), falling ? 0.45 : 0);
    }
    this.renderer.render(this.world, camera);
    return this.renderer.domElement;
  }

  // Where a point of the last picture lies in it, as shares of its width and height.
  seen(point) {
    const { x, y } = point.project(this.camera);
    return [(1 + x) / 2, (1 - y) / 2];
  }
}
