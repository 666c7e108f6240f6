// Draws boxes, cylinders and spheres by casting parallel rays, so that the page needs no WebGL.
// A transform is an array of 12 numbers: three rows of four. raster.py does the same for animations.

const FLUSH = 3e-4; // metres: of two faces this close, the first is shown, so that they do not flicker

function compose(a, b) {
  return a.map((_, k) => {
    const row = k - (k % 4), column = k % 4;
    return a[row] * b[column] + a[row + 1] * b[column + 4] + a[row + 2] * b[column + 8] + (column === 3 ? a[k] : 0);
  });
}

function invert([a, b, c, x, d, e, f, y, g, h, i, z]) {
  const determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
  const rows = [[e * i - f * h, c * h - b * i, b * f - c * e],
                [f * g - d * i, a * i - c * g, c * d - a * f],
                [d * h - e * g, b * g - a * h, a * e - b * d]];
  return rows.flatMap(([p, q, r]) => [p, q, r, -(p * x + q * y + r * z)].map((value) => value / determinant));
}

function apply(m, x, y, z) {
  return [0, 4, 8].map((row) => m[row] * x + m[row + 1] * y + m[row + 2] * z + m[row + 3]);
}

// `rays` takes a pixel's column, row and depth to the world. For each pixel whose ray meets the unit solid
// at `transform`, this calls `hit` with the pixel's index, the depth, and the normal in the solid's own axes.
function cast(kind, transform, rays, width, height, hit) {
  const m = compose(invert(transform), rays), seen = invert(m);
  const [[left, right], [top, bottom]] = [[0, width], [4, height]].map(([row, size]) => {
    const reach = (Math.abs(seen[row]) + Math.abs(seen[row + 1]) + Math.abs(seen[row + 2])) / 2;
    return [Math.max(Math.floor(seen[row + 3] - reach), 0), Math.min(seen[row + 3] + reach, size - 1)];
  });
  const dx = m[2] || 1e-9, dy = m[6] || 1e-9, dz = m[10] || 1e-9;
  const box = kind === "box", sphere = kind === "sphere", round = sphere ? 1 : 0;
  const square = dx * dx + dy * dy + round * dz * dz;
  const halfX = 0.5 / Math.abs(dx), halfY = 0.5 / Math.abs(dy), halfZ = 0.5 / Math.abs(dz);
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      const x = m[0] * column + m[1] * row + m[3];
      const y = m[4] * column + m[5] * row + m[7];
      const z = m[8] * column + m[9] * row + m[11];
      // The ray is inside from `enter` to `leave`: first by x and y, and then between the two ends.
      let enter, leave, nx = 0, ny = 0, nz = 0;
      if (box) {
        const enterX = -x / dx - halfX, enterY = -y / dy - halfY;
        enter = Math.max(enterX, enterY);
        leave = Math.min(enterX + 2 * halfX, enterY + 2 * halfY);
        if (enterX > enterY) nx = -dx; else ny = -dy;
      } else {
        const middle = -(x * dx + y * dy + round * z * dz) / square;
        const spread = middle * middle - (x * x + y * y + round * z * z - 0.25) / square;
        if (spread < 0) continue;
        enter = middle - Math.sqrt(spread);
        leave = 2 * middle - enter;
        nx = x + enter * dx; ny = y + enter * dy; nz = round * (z + enter * dz);
      }
      const enterZ = -z / dz - halfZ;
      if (!sphere && enterZ > enter) { enter = enterZ; nx = ny = 0; nz = -dz; }
      if (enter <= Math.min(leave, enterZ + 2 * halfZ)) hit(row * width + column, enter, nx, ny, nz);
    }
  }
}

// Rays from `yaw` and `pitch`, `scale` metres a pixel, with the point `at` in the pixel `centre`.
function cameraRays(yaw, pitch, scale, at, centre) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  const right = [-sy, cy, 0], down = [sp * cy, sp * sy, -cp], ahead = [-cp * cy, -cp * sy, -sp];
  return [0, 1, 2].flatMap((k) => [
    right[k] * scale, down[k] * scale, ahead[k], at[k] - (right[k] * centre[0] + down[k] * centre[1]) * scale,
  ]);
}

// Rays that come from the light to where each of `rays` meets the floor.
function shadowRays(rays, light) {
  return rays.map((value, k) =>
    k % 4 === 2 ? -light[k >> 2] : value - (rays[(k & ~3) + 2] * rays[8 + (k % 4)]) / rays[10]);
}

// Fills `image` with `solids`, each of which has a kind, a transform and a colour, and with their shadows.
function paint(image, depths, solids, rays, light) {
  const { width, height, data } = image, shadows = shadowRays(rays, light);
  data.fill(0);
  depths.fill(Infinity);
  for (const { kind, transform } of solids) {
    cast(kind, transform, shadows, width, height, (pixel) => { data[4 * pixel + 3] = 34; });
  }
  for (const { kind, transform, colour } of solids) {
    const w = invert(transform), [red, green, blue] = colour;
    cast(kind, transform, rays, width, height, (pixel, depth, a, b, c) => {
      if (depth > depths[pixel] - FLUSH) return;
      depths[pixel] = depth;
      const x = w[0] * a + w[4] * b + w[8] * c, y = w[1] * a + w[5] * b + w[9] * c, z = w[2] * a + w[6] * b + w[10] * c;
      const lit = Math.max(x * light[0] + y * light[1] + z * light[2], 0);
      const facing = -(x * rays[2] + y * rays[6] + z * rays[10]);
      const shade = 255 * (0.42 + (0.42 * lit + 0.36 * facing) / Math.sqrt(x * x + y * y + z * z));
      data[4 * pixel] = red * shade;
      data[4 * pixel + 1] = green * shade;
      data[4 * pixel + 2] = blue * shade;
      data[4 * pixel + 3] = 255;
    });
  }
}
