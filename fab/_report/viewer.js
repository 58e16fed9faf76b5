// Draws each die's mesh into its canvas with a depth buffer. It needs no WebGL, so it also works
// where that is missing or blocked, and for more dice than a browser gives contexts.
"use strict";
(() => {
  const CAMERA_RADII = 9;
  const LAMP = [-0.515, 0.615, 0.597];
  const KEY_TURNS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const KEY_ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };
  const KEY_ANGLE = Math.PI / 15;
  const MOST_ZOOM = 6;
  const scratch = document.createElement("canvas");

  function decode(text, Type) {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
    return new Type(bytes.buffer);
  }

  // The rows of `rotation`, turned about the screen's vertical and then its horizontal.
  function turned([x, y, z], right, down) {
    const mix = (a, b, angle) => a.map((part, i) => part * Math.cos(angle) + b[i] * Math.sin(angle));
    [x, z] = [mix(x, z, right), mix(z, x, -right)];
    return [x, mix(y, z, -down), mix(z, y, down)];
  }

  // For each colour, its opaque pixel at 256 levels of light.
  function shades(colours) {
    const bytes = colours.flatMap((colour) =>
      Array.from({ length: 256 }, (_, level) => {
        const light = 0.3 + (0.85 * level) / 255;
        const gloss = 0.05 * (level / 255) ** 8;
        return [...colour.map((part) => 255 * (part ** 2.2 * light + gloss) ** (1 / 2.2)), 255];
      }).flat(),
    );
    return new Uint32Array(Uint8ClampedArray.from(bytes).buffer);
  }

  // `a`, `b` and `c` index (column, row, nearness) triples in `screen`.
  function fillTriangle(target, screen, a, b, c, colour) {
    if (screen[a + 1] > screen[b + 1]) [a, b] = [b, a];
    if (screen[b + 1] > screen[c + 1]) [b, c] = [c, b];
    if (screen[a + 1] > screen[b + 1]) [a, b] = [b, a];
    const { size, pixels, nearest } = target;
    const ax = screen[a], ay = screen[a + 1], az = screen[a + 2];
    const bx = screen[b], by = screen[b + 1], bz = screen[b + 2];
    const cx = screen[c], cy = screen[c + 1], cz = screen[c + 2];
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    const perColumn = ((bz - az) * (cy - ay) - (cz - az) * (by - ay)) / area;
    const perRow = ((cz - az) * (bx - ax) - (bz - az) * (cx - ax)) / area;
    for (let y = Math.max(Math.ceil(ay), 0); y < cy && y < size; y++) {
      const one = ax + ((cx - ax) * (y - ay)) / (cy - ay);
      const other = y < by ? ax + ((bx - ax) * (y - ay)) / (by - ay) : bx + ((cx - bx) * (y - by)) / (cy - by);
      const end = Math.min(Math.max(one, other), size);
      for (let x = Math.max(Math.ceil(Math.min(one, other)), 0); x < end; x++) {
        const near = az + perColumn * (x - ax) + perRow * (y - ay);
        if (near > nearest[y * size + x]) {
          nearest[y * size + x] = near;
          pixels[y * size + x] = colour;
        }
      }
    }
  }

  // The mesh has a radius of one.
  function render(mesh, rotation, zoom, size) {
    const { vertices, triangles, coats, palette } = mesh;
    const image = new ImageData(size, size);
    const target = { size, pixels: new Uint32Array(image.data.buffer), nearest: new Float32Array(size * size) };
    const seen = new Float64Array(vertices.length);
    const screen = new Float64Array(vertices.length);
    for (let i = 0; i < vertices.length; i += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const row = rotation[axis];
        seen[i + axis] = row[0] * vertices[i] + row[1] * vertices[i + 1] + row[2] * vertices[i + 2];
      }
      const near = CAMERA_RADII / (CAMERA_RADII - seen[i + 2]);
      screen[i] = size * (0.5 + 0.48 * zoom * near * seen[i]);
      screen[i + 1] = size * (0.5 - 0.48 * zoom * near * seen[i + 1]);
      screen[i + 2] = near;
    }
    for (let t = 0; t < coats.length; t++) {
      const a = 3 * triangles[3 * t], b = 3 * triangles[3 * t + 1], c = 3 * triangles[3 * t + 2];
      const ux = seen[b] - seen[a], uy = seen[b + 1] - seen[a + 1], uz = seen[b + 2] - seen[a + 2];
      const vx = seen[c] - seen[a], vy = seen[c + 1] - seen[a + 1], vz = seen[c + 2] - seen[a + 2];
      const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
      if (nz * (CAMERA_RADII - seen[a + 2]) <= nx * seen[a] + ny * seen[a + 1]) continue;
      const facing = (nx * LAMP[0] + ny * LAMP[1] + nz * LAMP[2]) / Math.sqrt(nx * nx + ny * ny + nz * nz);
      const level = Math.round(255 * ((1 + facing) / 2) ** 2.5);
      fillTriangle(target, screen, a, b, c, palette[256 * coats[t] + level]);
    }
    return image;
  }

  // Returns a function that draws the die for the first time.
  function attach(canvas) {
    const pointers = new Map();
    let mesh, rotation, zoom, queued;

    function load() {
      const data = JSON.parse(canvas.nextElementSibling.textContent);
      mesh = {
        vertices: decode(data.vertices, Float32Array),
        triangles: decode(data.triangles, data.wide ? Uint32Array : Uint16Array),
        coats: decode(data.coats, Uint16Array),
        palette: shades(data.colours),
      };
      reset();
      draw();
    }

    // The mesh comes already turned to show its highest value.
    function reset() {
      rotation = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
      zoom = 1;
    }

    // At rest it is drawn twice as large and scaled down, which smooths the edges.
    function draw() {
      queued = false;
      const size = canvas.width * (pointers.size ? 1 : 2);
      scratch.width = scratch.height = size;
      scratch.getContext("2d").putImageData(render(mesh, rotation, zoom, size), 0, 0);
      const context = canvas.getContext("2d");
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.drawImage(scratch, 0, 0, canvas.width, canvas.height);
    }

    function on(type, change) {
      canvas.addEventListener(type, (event) => {
        if (!mesh) load();
        if (change(event) === false || queued) return;
        queued = true;
        requestAnimationFrame(draw);
      });
    }

    const magnify = (factor) => { zoom = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM); };
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;

    on("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
      return false;
    });
    on("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return false;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      const angle = Math.PI / canvas.clientWidth / zoom;
      if (other) magnify(distance(event, other) / distance(before, other));
      else rotation = turned(rotation, (event.clientX - before.clientX) * angle, (event.clientY - before.clientY) * angle);
    });
    for (const type of ["pointerup", "pointercancel"]) on(type, (event) => pointers.delete(event.pointerId));
    on("dblclick", reset);
    on("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return false;
      if (event.key in KEY_TURNS) rotation = turned(rotation, ...KEY_TURNS[event.key].map((way) => way * KEY_ANGLE));
      else if (event.key in KEY_ZOOMS) magnify(KEY_ZOOMS[event.key]);
      else if (event.key === "Home") reset();
      else return false;
      event.preventDefault();
    });
    return () => mesh || load();
  }

  // A large set opens quickly, because a die is drawn only when it nears the screen or the printer.
  const starters = new Map([...document.querySelectorAll("canvas")].map((canvas) => [canvas, attach(canvas)]));
  const watcher = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => starters.get(entry.target)()),
    { rootMargin: "1500px" },
  );
  starters.forEach((_, canvas) => watcher.observe(canvas));
  addEventListener("beforeprint", () => starters.forEach((start) => start()));
})();
