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
  escaping?: boolean;
  exposed?: boolean;
}

interface Step {
  firstPoint?: number;
  lastPoint?: number;
  way: string;
  type?: string;
  name?: string;
  featureIds?: string[];
  lengthM?: number;
  durationS?: number;
  turnDeg?: number;
}

interface Path {
  points: PathPoint[];
  legs: { lastPoint?: number }[];
  lengthM?: number;
  durationS?: number;
  ascentM?: number;
  descentM?: number;
  steepestGradePercent?: number;
  unmappedM?: number;
  exposedM?: number;
  departAtS?: number;
  steps?: Step[];
}

interface MakePathResponse {
  outcome: string;
  worldVersion: string;
  detail?: string;
  location?: Geodetic;
  path?: Path;
  alternatives?: Path[];
  lateS?: number;
  startOffsetM?: number;
  viaOffsetsM?: number[];
  goalOffsetM?: number;
  explored?: Ring[];
  statistics?: { nodesExpanded?: string; nodeSpacingM?: number; planningTimeMs?: number };
}

interface MarchTableRow {
  name: string;
  location: Geodetic;
  distanceM?: number;
  arriveS?: number;
  clearS?: number;
}

interface UnitPlan {
  outcome: string;
  worldVersion: string;
  route?: Path;
  marchTable?: MarchTableRow[];
  lengthM?: number;
  passTimeS?: number;
  speedKmh?: number;
}

interface TerrainSample {
  types?: string[];
  slopePercent?: number;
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
  conditions?: string[];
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
  oneway: -1 | 0 | 1;
  area: boolean;
  runs: number[][];
}

// The page's own.

// Latitude and longitude. Where a world crosses longitude 180, its eastern part lies past 180. A stop that was typed
// with a height has that as a third number, which Leaflet takes though its types do not.
type Place = [number, number];

// A place, or the text of one that the server has not read, or could not.
type Stop = Place | string;

// What has been typed, by each field's key.
type Texts = Record<string, string>;

interface Field<T = number> {
  key: string;
  path: string;
  label: string;
  // While its box is empty: the text that the page goes by, or else words for the server's own default.
  preset?: string;
  unset?: string;
  read: (text: string) => T;
}

interface Zone {
  corners: Place[];
  typed: Texts;
}

interface Observer {
  at: Stop;
  typed: Texts;
}

// The features that one click closed, and where their sign stands.
interface ClosedRoad {
  ids: string[];
  at: Place;
  typed: Texts;
}

// All that the URL holds.
interface State {
  world: string;
  start: Stop | null;
  via: Stop[];
  goal: Stop | null;
  profile: string;
  moveType: string;
  metric: string;
  conditions: string;
  formation: string;
  typed: Texts;
  observers: Observer[];
  // Which of a plan's routes is on show. 0 is the main one.
  choice: number;
  zones: Zone[];
  closed: ClosedRoad[];
  shown: string[];
  colouring: string;
  view: number[];
}

// A link or Back; a stop placed on the map; a stop typed; or any other choice.
type Cause = "link" | "pointer" | "typing" | "setting";

// Gives the progress of some work, with a fraction from 0 to 1.
type Tell = (text: string, fraction?: number) => void;

// A stop, by its index, that the route meets somewhere else.
interface Move {
  stop: number;
  to: Place;
  lengthM: number;
  why: string;
}

interface Plan extends MakePathResponse {
  stops: Place[];
  moves: Move[];
  unit?: UnitPlan;
  members?: Path[];
}

interface Tile {
  x: number;
  y: number;
  z: number;
}

interface NearLine {
  line: Piece;
  pixels: number;
  bearingDeg: number;
}

// A point of a route, with every field set.
interface Moment {
  place: Place;
  way: string;
  isSeen: boolean;
  distanceM: number;
  timeS: number; // On the scenario's clock.
  heightM: number;
  speedKmh: number;
  headingDeg: number;
  gradePercent: number;
}

interface Band {
  label: string;
  colour: string;
}

// The parts of the state that are chosen from a list.
type Choice = "profile" | "moveType" | "metric" | "conditions" | "formation" | "colouring";
