// How features look on a tile's canvas.

/** Each key is the beginning of a type's name, and the first that fits holds. */
const AREA_COLOURS = Object.entries({
  water: "#a5cbe8",
  river: "#a5cbe8",
  building: "#a99f97",
  barrier: "#8a7f78",
  "landcover.forest": "#d2e8c6",
  "landcover.scrub": "#dbebc4",
  "landcover.heath": "#e8ecc8",
  "landcover.wetland": "#cfe9e2",
  "landcover.farmland": "#fdf8e0",
  "landcover.sand": "#fdf0cb",
  "landcover.rock": "#ebe8e6",
  "landcover.glacier": "#ebf6fd",
  "landcover.residential": "#f2ebea",
  "landcover.industrial": "#ede6ef",
  landcover: "#f0f8e0",
  "": "#d8cde0",
});

/**
 * Likewise, and earlier lines are drawn over later ones. Widths are pixels at zoom 14.
 * @type {[string[], { colour: string, width: number, casing?: string, dash?: number[] }][]}
 */
const LINE_STYLES = [
  [["road.motorway", "road.trunk"], { colour: "#f8c690", casing: "#b58a5a", width: 3.4 }],
  [["road.primary"], { colour: "#fbdfa4", casing: "#b39862", width: 3 }],
  [["road.secondary", "road.tertiary"], { colour: "#fffbe0", casing: "#a69f84", width: 2.4 }],
  [["road.track"], { colour: "#96784e", width: 1.1, dash: [5, 2.5] }],
  [
    ["road.path", "road.footway", "road.steps", "road.cycleway", "road.bridleway", "road.pedestrian"],
    { colour: "#9c8b7c", width: 0.8, dash: [2, 2] },
  ],
  [["road.service"], { colour: "#fff", casing: "#bdbab2", width: 0.8 }],
  [["road"], { colour: "#fff", casing: "#aeaba2", width: 1.5 }],
  [["river.river", "river.canal"], { colour: "#7db2dc", width: 2.2 }],
  [["river", "water"], { colour: "#7db2dc", width: 1 }],
  [[""], { colour: "#6d6460", width: 1 }],
];

const LEVELS = ["tunnel", "ground", "bridge"];

/** @param {Piece[]} pieces */
function pathOf(pieces) {
  const path = new Path2D();
  for (const run of pieces.flatMap((piece) => piece.runs)) {
    path.moveTo(run[0], run[1]);
    for (let i = 2; i < run.length; i += 2) path.lineTo(run[i], run[i + 1]);
  }
  return path;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Piece[]} pieces
 */
function fillAreas(pen, pieces) {
  // The outline hides the seams between the pieces of one area.
  pen.lineWidth = 0.8;
  pen.lineJoin = "round";
  for (const piece of pieces) {
    const colour = AREA_COLOURS.find(([type]) => piece.type.startsWith(type))?.[1] ?? "";
    const path = pathOf([piece]);
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour });
    pen.fill(path, "evenodd");
    pen.stroke(path);
  }
}

/**
 * Land cover tints the relief, and other areas lie on it.
 * @param {CanvasRenderingContext2D} pen
 * @param {ImageBitmap} relief
 * @param {Piece[]} pieces
 */
export function drawGround(pen, relief, pieces) {
  const areas = pieces.filter((piece) => piece.area);
  const cover = areas.filter((piece) => piece.type.startsWith("landcover"));
  const others = areas.filter((piece) => !piece.type.startsWith("landcover"));
  fillAreas(pen, cover);
  pen.globalCompositeOperation = "multiply";
  pen.drawImage(relief, 0, 0);
  pen.globalCompositeOperation = "destination-in";
  pen.drawImage(relief, 0, 0);
  pen.globalCompositeOperation = "source-over";
  fillAreas(pen, others);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {string} strokeStyle
 * @param {number} lineWidth
 * @param {number[]} dash
 */
function stroke(pen, path, strokeStyle, lineWidth, dash = []) {
  Object.assign(pen, { strokeStyle, lineWidth });
  pen.setLineDash(dash);
  pen.stroke(path);
}

/**
 * @param {Piece[]} lines
 * @returns The lines that share a style, the least important first.
 */
function groupByStyle(lines) {
  const groups = LINE_STYLES.map(([types, style]) => ({ types, style, lines: /** @type {Piece[]} */ ([]) }));
  for (const line of lines) {
    groups.find(({ types }) => types.some((type) => line.type.startsWith(type)))?.lines.push(line);
  }
  return groups.reverse().map((group) => ({ ...group.style, path: pathOf(group.lines) }));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Piece[]} pieces
 * @param {number} zoom
 * @param {string[]} closedIds
 */
export function drawLines(pen, pieces, zoom, closedIds) {
  const scale = Math.min(4, Math.max(0.45, 1.38 ** (zoom - 14)));
  pen.lineJoin = "round";
  for (const level of LEVELS) {
    const groups = groupByStyle(pieces.filter((piece) => !piece.area && piece.level === level));
    pen.lineCap = "butt";
    for (const { path, casing, width } of groups) {
      if (level === "bridge") stroke(pen, path, casing ? "#57534e" : "#fff", width * scale + 2.4);
      else if (casing) stroke(pen, path, casing, width * scale + 1.3, level === "tunnel" ? [4, 3] : []);
    }
    for (const { path, colour, width, dash } of groups) {
      pen.lineCap = dash ? "butt" : "round";
      const dashes = dash?.map((length) => length * Math.max(1, scale));
      stroke(pen, path, level === "tunnel" && !dash ? "#eeebe4" : colour, width * scale, dashes);
    }
  }
  stroke(pen, pathOf(pieces.filter((piece) => closedIds.includes(piece.id))), "#c2263f", 3 * scale + 2);
}
