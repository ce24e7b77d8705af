// The parts of the service's JSON that the page reads. A field that holds its default is left out.

interface Geodetic {
  latitudeDeg: number;
  longitudeDeg: number;
  heightM?: number;
}

interface Ring {
  points: { geodetic: Geodetic }[];
}

interface PathPoint {
  geodetic: Geodetic;
  way: string;
  distanceM?: number;
  timeS?: number;
  speedMps?: number;
  headingDeg?: number;
  pitchDeg?: number;
  tightTurn?: boolean;
}

interface Path {
  points: PathPoint[];
  legs: { lastPoint?: number }[];
  lengthM?: number;
  durationS?: number;
  ascentM?: number;
  descentM?: number;
  steepestGradePercent?: number;
}

interface MakePathResponse {
  outcome: string;
  worldVersion: string;
  detail?: string;
  location?: Geodetic;
  path?: Path;
  startOffsetM?: number;
  goalOffsetM?: number;
  explored?: Ring[];
  statistics?: { nodesExpanded?: string; nodeSpacingM?: number; planningTimeMs?: number };
}

interface Progress {
  nodesExpanded?: string;
  fraction?: number;
}

interface FindReachResponse {
  detail?: string;
  reaches?: { timeS: number; areaM2?: number; polygons?: { outer: Ring; holes?: Ring[] }[] }[];
}

interface Profile {
  name: string;
  description?: string;
  metric: string;
  mobility: Record<string, unknown>;
}

interface World {
  name: string;
  worldVersion: string;
  extent: { southDeg?: number; westDeg?: number; northDeg?: number; eastDeg?: number };
  profiles: Profile[];
  metrics: string[];
  worlds: string[];
}

// A part of a feature, in a tile's pixels.
interface Piece {
  type: string;
  level: "ground" | "bridge" | "tunnel";
  id: string;
  name: string;
  area: boolean;
  runs: number[][];
}

// The page's own.

// Latitude and longitude. Where a world crosses longitude 180, its eastern part lies past 180.
type Place = [number, number];

// All that the URL holds.
interface State {
  world: string;
  start: Place | null;
  via: Place[];
  goal: Place | null;
  profile: string;
  moveType: string;
  metric: string;
  limits: Record<string, number>;
  zones: Place[][];
  closed: { id: string; at: Place }[];
  shown: string[];
  colouring: string;
  reachMinutes: number;
  view: number[];
}

// A point of a route, with every field set.
interface Moment {
  place: Place;
  way: string;
  distanceM: number;
  timeS: number;
  heightM: number;
  speedKmh: number;
  headingDeg: number;
  gradePercent: number;
}

interface Band {
  label: string;
  colour: string;
}
