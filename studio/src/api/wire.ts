// Written by tools/page_types.py, from fab/_studio. Change that, not this.

export type Value = string | number | boolean | Value[] | {[key: string]: Value};
export type Changes = Record<string, Value | null>;

export interface Api {
  get: GetEndpoints;
  post: PostEndpoints;
  meshes: MeshesEndpoints;
  download: DownloadEndpoints;
  upload: UploadEndpoints;
  refused: Refused;
}
export interface GetEndpoints {
  state: GetState;
  catalogue: GetCatalogue;
  shapes: GetShapes;
  fonts: GetFonts;
  jobs: GetJobs;
  "font-sample": GetFontSample;
  "picture-sample": GetPictureSample;
  symbols: GetSymbols;
  toolpaths: GetToolpaths;
  measured: GetMeasured;
  rolls: GetRolls;
  contests: GetContests;
  "go-first": GetGoFirst;
  task: GetTask;
}
export interface GetState {
  asked: null;
  answer: State;
}
/**
 * `job` is the open job's id, and `file` its name in the folder, or "" if it was never saved.
 *
 * `typedText` was typed into the editor of its file, and not yet applied. It is stale if the job has changed
 * since. `remark` says what was left out as the job opened. `awaitedFiles` are those that it names and
 * lacks, without their folders. `rolls` is the log in view, which has the id `log`. A later state has a
 * greater `revision`.
 */
export interface State {
  revision: number;
  job: string;
  title: string;
  file: string;
  folder: string;
  isSaved: boolean;
  isEdited: boolean;
  conflict: string;
  remark: string;
  steps: Steps;
  text: string;
  typedText: string | null;
  isTypedTextStale: boolean;
  design: DesignState;
  awaitedFiles: string[];
  log: string;
  rolls: RollLog;
  rollsSteps: Steps;
  otherLogs: OtherLog[];
}
/**
 * Which ways a history can be walked.
 */
export interface Steps {
  canUndo: boolean;
  canRedo: boolean;
}
/**
 * What the job's text means. `faces` has what is set for a face on every die. If the text cannot be read
 * at all, there are no `dice`, and `problems` says why.
 */
export interface DesignState {
  settings: {
    [k: string]: Value;
  };
  onRoute: string[];
  faces: {
    [k: string]: {
      [k: string]: Value;
    };
  };
  route: string | null;
  problems: Note[];
  dice: DieState[];
}
/**
 * A problem or a finding. `cause` is what it shares with other dice's, and `detail` is its own.
 *
 * `isEntry` marks one that is about a line of the job file. `lostFace` names a table of settings whose face
 * no longer exists.
 */
export interface Note {
  severity: "error" | "info" | "warning";
  message: string;
  remedies: RemedyButton[];
  code?: string;
  cause?: string;
  detail?: string;
  die?: string | null;
  option?: string | null;
  face?: string | null;
  isEntry?: boolean;
  lostFace?: string | null;
}
/**
 * Settings that would put a problem right, and the words for their button.
 */
export interface RemedyButton {
  label: string;
  changes: Changes;
}
/**
 * One die. Its `id` stays when it is renamed. `key` changes whenever the die would, and is null while its
 * settings rule it out. `onRoute` lists its settings that hold for the chosen route alone. `solving` names
 * the task of a search that still runs.
 */
export interface DieState {
  id: string;
  name: string;
  die: string;
  key: string | null;
  isExported: boolean;
  settings: {
    [k: string]: Value;
  };
  onRoute: string[];
  faces: Faces;
  problems: Note[];
  findings: Note[];
  readings: Readings;
  readingsSteps: Steps;
  searches: Search[];
  copied: {
    [k: string]: string[];
  };
  solving: string | null;
}
/**
 * A die's faces, which are known even if it cannot be made. Each goes by its value.
 *
 * `values` are lowest first. `own` has what the die sets for each, and `shared` the other tables that reach
 * it, the weakest first. `ranks` says which values are its highest and its lowest.
 */
export interface Faces {
  values: string[];
  own: {
    [k: string]: {
      [k: string]: Value;
    };
  };
  shared: {
    [k: string]: FaceTable[];
  };
  ranks: {
    [k: string]: string;
  };
}
/**
 * Settings for the faces called `name`: a value, or "highest" or "lowest".
 */
export interface FaceTable {
  scope: "die" | "set";
  name: string;
  settings: {
    [k: string]: Value;
  };
}
/**
 * One die's calliper readings as typed, by the key of each gauge. `error` is in millimetres.
 */
export interface Readings {
  across?: {
    [k: string]: string;
  };
  units?: "in" | "mm";
  error?: string;
}
/**
 * A result of the solver. It `fits` unless the die's shape or values have changed since.
 */
export interface Search {
  solved: Solved;
  fits: boolean;
}
/**
 * What one search found on a `shape`. `faces` has each face's value, or none if it found no numbering.
 */
export interface Solved {
  task: "solve";
  rules: SolverRules;
  shape: string;
  status: "best-found" | "infeasible" | "optimal" | "unknown";
  faces: string[];
  evenness: {
    [k: string]: Evenness;
  };
  protection?: Protection | null;
}
/**
 * The options of `layout solve`, as typed. `apart` has pairs such as "6,9". An empty flaw is usual.
 */
export interface SolverRules {
  opposite?: string;
  require?: string;
  minimise?: string;
  minGap?: string;
  apart?: string[];
  seed?: number;
  timeLimit?: string;
  shift?: string;
  squash?: string;
}
/**
 * How even one family of sums is. `miss` is the total by which they miss their ideals.
 *
 * `score` is 1 if they miss nothing, and 0 if they miss as much as a shuffled die's. `isBest` means that no
 * numbering could bring any sum nearer.
 */
export interface Evenness {
  miss: number;
  score: number;
  isBest: boolean;
}
/**
 * The most that a shift and a squash move the mean roll, and any one value's chance as a share of it.
 *
 * `shift` is in mm, on a die `size` mm across, and `squash` in percent. It `isThrown` if either was too
 * large to be estimated.
 */
export interface Protection {
  shiftMean: number;
  shiftValue: number;
  squashMean: number;
  squashValue: number;
  size: number;
  shift: number;
  squash: number;
  isThrown: boolean;
}
/**
 * Real rolls, the die that they are of, and how to read them.
 *
 * `die` is written as in a game, such as 2d6, or is empty if the log must say. `ownDice` are ids of dice in
 * the job `job`, and win over `die` for as long as that job has them.
 */
export interface RollLog {
  text?: string;
  die?: string;
  job?: string;
  ownDice?: string[];
  readAs?: string;
  column?: string;
  sheet?: string;
  each?: boolean;
  oneDie?: boolean;
}
/**
 * A log of rolls that is not in view, and how its text starts.
 */
export interface OtherLog {
  id: string;
  die: string;
  ownDice: string[];
  start: string;
}
export interface GetCatalogue {
  asked: null;
  answer: Catalogue;
}
/**
 * All that the page needs to draw its forms. `terms` explains words that a maker may not know.
 */
export interface Catalogue {
  options: {
    [k: string]: Option;
  };
  groups: string[];
  routes: {
    [k: string]: Route;
  };
  styles: {
    [k: string]: Style;
  };
  examples: {
    [k: string]: string;
  };
  terms: {
    [k: string]: string;
  };
  maxUpload: number;
}
/**
 * One setting. `kind` chooses its control.
 *
 * It takes one of its `choices`, or anything like its `examples`. `word` is the value that leaves it to
 * dicefab, such as "auto". `lengths` has the usual length of each choice that takes one: 0 if it takes none,
 * or null if none is usual. `choiceWords` names choices for a maker, and `choiceHints` explains them.
 */
export interface Option {
  title: string;
  help: string;
  kind: string;
  group: string;
  default: Value;
  defaultText: string;
  scopes: ("die" | "face" | "set")[];
  routes: string[];
  isCommon: boolean;
  isDesign: boolean;
  choices: string[];
  examples: string[];
  word: string | null;
  unit: string;
  lengths: {
    [k: string]: number | null;
  };
  colours: {
    [k: string]: string;
  };
  choiceWords: {
    [k: string]: string;
  };
  choiceHints: {
    [k: string]: string;
  };
  onFace: OnFace | null;
}
/**
 * What an option means for a face, where that is another thing than for its die.
 */
export interface OnFace {
  title: string;
  help: string;
}
/**
 * One way to make the dice. `usual` has its own defaults, and `fields` its first settings.
 */
export interface Route {
  title: string;
  summary: string;
  usual: {
    [k: string]: Value;
  };
  formats: string[];
  fields: string[];
}
/**
 * A whole look, with its `settings` as a job has them. `picture` is a data URL.
 */
export interface Style {
  summary: string;
  settings: {
    [k: string]: Value;
  };
  picture: string;
}
export interface GetShapes {
  asked: null;
  answer: ShapeOffer[];
}
/**
 * A kind of die on one shape. `isSimulated` marks a shape that no symmetry makes fair.
 */
export interface ShapeOffer {
  die: string;
  shape: string;
  sides: number;
  title: string;
  isUsual: boolean;
  isSimulated: boolean;
  sketch: LitFace[];
}
/**
 * One face of a shape's picture: an SVG path within 50 of the origin, and its light from 0 to 1.
 */
export interface LitFace {
  path: string;
  light: number;
}
export interface GetFonts {
  asked: null;
  answer: FontOffer[];
}
/**
 * A font for numerals. Only a bundled one has a `look`.
 */
export interface FontOffer {
  name: string;
  look: string;
}
export interface GetJobs {
  asked: null;
  answer: Jobs;
}
/**
 * What can be opened: the job files in the folder, and the unsaved jobs other than the open one.
 */
export interface Jobs {
  files: string[];
  drafts: Draft[];
}
/**
 * A job with work that was never saved. `changedAt` is in seconds since 1970.
 */
export interface Draft {
  job: string;
  title: string;
  dice: string[];
  changedAt: number;
}
export interface GetFontSample {
  asked: Named;
  answer: Sketch;
}
export interface Named {
  name: string;
}
/**
 * An SVG path to fill by the even-odd rule, and its view box.
 */
export interface Sketch {
  path: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  box: [number, number, number, number];
}
export interface GetPictureSample {
  asked: OfPicture;
  answer: PictureSample;
}
/**
 * `invert` cuts the light parts if it is true, and the dark ones if it is false.
 */
export interface OfPicture {
  name: string;
  invert?: boolean | null;
}
/**
 * The part of a picture that would be cut, and how the picture was read.
 */
export interface PictureSample {
  sketch: Sketch;
  notes: Note[];
}
export interface GetSymbols {
  asked: SymbolSearch;
  answer: Symbols;
}
/**
 * Words, or the symbols themselves. They are drawn in the font of this `face` of this `die`.
 */
export interface SymbolSearch {
  search: string;
  die: string;
  face: string;
}
/**
 * The first symbols that match a search, and how many `more` do.
 */
export interface Symbols {
  symbols: SymbolOffer[];
  more: number;
}
export interface SymbolOffer {
  symbol: string;
  name: string;
  sketch: Sketch;
}
export interface GetToolpaths {
  asked: OfDie;
  answer: Toolpaths;
}
export interface OfDie {
  die: string;
}
/**
 * The plan for the die that has this `key`, or why there is none.
 */
export interface Toolpaths {
  key: string;
  plan: Plan | null;
  problems: Note[];
}
/**
 * A die's faces in the order of turning. `isByFace` if the export has a program for each.
 */
export interface Plan {
  time: string;
  isByFace: boolean;
  rapidRate: number;
  finisher: string;
  rougher: string | null;
  faces: MilledFace[];
  findings: Note[];
}
/**
 * From `edge` on, the texts are SVG path data. A face with nothing to cut has no time.
 */
export interface MilledFace {
  name: string;
  key: string;
  time: string | null;
  depth: number;
  uncutShare: number;
  /**
   * @minItems 4
   * @maxItems 4
   */
  box: [number, number, number, number];
  /**
   * @minItems 4
   * @maxItems 4
   */
  labelBox: [number, number, number, number];
  edge: string;
  cut: string;
  uncut: string;
  rapids: string;
  roughing: string;
  finishing: string;
}
export interface GetMeasured {
  asked: OfDie;
  answer: Measured;
}
/**
 * There is no `result` until every gauge has a reading that can be right.
 */
export interface Measured {
  method: string;
  gauges: Gauge[];
  problems: Note[];
  result: MeasuredOdds | null;
}
/**
 * One size to read: between the faces `names`, or the height when it shows one. It should be `mm`.
 *
 * Its reading is kept under `key`, which has all its names, so that it never passes to another pair.
 */
export interface Gauge {
  key: string;
  names: string[];
  outcome: number;
  mm: number;
}
/**
 * A measured die's odds, and what to sand: `advice`, and a table whose first row is its heading.
 */
export interface MeasuredOdds {
  odds: Odds;
  reason: string;
  advice: string;
  rows: string[][];
  findings: Note[];
}
/**
 * A die's verdict. `straysText` is how many throws show no value, if that alone keeps it from passing.
 */
export interface Odds {
  verdict: "fail" | "pass" | "unknown" | "warn";
  worst: number;
  worstText: string;
  straysText: string | null;
  warnAbove: number;
  rollsToNotice: string | null;
  sizeTolerance: number;
  sizeToleranceText: string;
  values: ValueOdds[];
}
/**
 * The share by which a value comes up more often than it should, on the best table and the worst.
 */
export interface ValueOdds {
  name: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  change: [number, number];
}
export interface GetRolls {
  asked: null;
  answer: Judged;
}
/**
 * The verdict on a log, or else a `refusal` and the `answers` that would end it. Either way, `faces` has
 * the values that can be tapped in.
 */
export interface Judged {
  faces: RollKey[];
  dice?: JudgedDie[];
  overall?: string;
  findings?: Note[];
  refusal?: string;
  answers?: LogAnswer[];
}
/**
 * A value that can be tapped in, and the word or the picture's name that its face shows instead.
 */
export interface RollKey {
  value: string;
  word: string;
}
export interface JudgedDie {
  name: string;
  n: number;
  verdict: "biased" | "even" | "suspect" | "too-few";
  badge: string;
  headline: string;
  evidence: string;
  cause: string;
  nextStep: string;
  values: RolledValue[];
}
/**
 * A value's `share` of the rolls. `luck` is the least and the greatest that a fair die would give.
 */
export interface RolledValue {
  label: string;
  share: number;
  fair: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  luck: [number, number];
}
/**
 * A way to read a doubtful log, and the words for its button.
 */
export interface LogAnswer {
  key: "column" | "die" | "each" | "one_die" | "read_as" | "sheet";
  value: string;
  label: string;
}
export interface GetContests {
  asked: OfContests;
  answer: Contests;
}
/**
 * The ids of some dice, with commas between, and how many of each are in the sum.
 */
export interface OfContests {
  dice: string;
  counts: string;
}
/**
 * `wins[i][j]` is the chance that die i rolls higher than die j. `counting` says what faces count for.
 */
export interface Contests {
  names: string[];
  means: number[];
  wins: Chance[][];
  distributions: Distribution[];
  counting: string;
  findings: Note[];
}
/**
 * A chance as a share of one, in percent, and as an exact fraction.
 */
export interface Chance {
  share: number;
  text: string;
  exact: string;
}
export interface Distribution {
  title: string;
  sums: SumOdds[];
}
export interface SumOdds {
  sum: string;
  share: number;
  exactly: string;
  atLeast: string;
}
export interface GetGoFirst {
  asked: OfPlayers;
  answer: {
    [k: string]: Value;
  }[];
}
export interface OfPlayers {
  players: string;
}
export interface GetTask {
  asked: OfTask;
  answer: Running | Done | Failed;
}
export interface OfTask {
  task: string;
}
export interface Running {
  status: "running";
  activity: string;
  share: number | null;
}
export interface Done {
  status: "done";
  result: Exported | Compared | Solved | SichermanSets | Checked | Thrown;
}
/**
 * The files in the zip, its size, and how many plates the dice fill.
 */
export interface Exported {
  task: "export";
  files: string[];
  size: number;
  plates: number;
  findings: Note[];
}
export interface Compared {
  task: "compare";
  numberings: ScoredNumbering[];
}
/**
 * A preset, or with null the die's own layout. The last two are null on a die without such faces.
 */
export interface ScoredNumbering {
  preset: string | null;
  evenness: {
    [k: string]: Evenness;
  };
  protection: Protection;
  sixTouchesNine: boolean | null;
  touchingRerolls: number | null;
}
/**
 * The first sets of dice, and how many `more` there are.
 */
export interface SichermanSets {
  task: "sicherman";
  sets: SichermanDie[][];
  more: number;
}
/**
 * `shape` is null unless the die has no shape of its own.
 */
export interface SichermanDie {
  die: string;
  values: number[];
  shape: string | null;
}
export interface Checked {
  task: "check";
  dice: CheckedDie[];
  findings: Note[];
}
/**
 * One die of a model file. `mesh` is its index among the task's meshes, or null if it is too large.
 *
 * Its odds go by face, unless it `hasValues` from the job.
 */
export interface CheckedDie {
  name: string;
  shape: string;
  size: number;
  grams: number;
  material: string;
  odds: Odds;
  faces: LetteredFace[];
  /**
   * @minItems 3
   * @maxItems 3
   */
  shift: [number, number, number];
  findings: Note[];
  mesh: number | null;
  hasValues: boolean;
}
/**
 * A face's letter, or its value if that is known; and the point that is on top when it shows.
 */
export interface LetteredFace {
  letter: string;
  /**
   * @minItems 3
   * @maxItems 3
   */
  at: [number, number, number];
}
/**
 * `chance` is how often a fair die would roll as unevenly as this.
 */
export interface Thrown {
  task: "throw";
  throws: number;
  chance: number | null;
  mean: number | null;
  fairMean: number;
  values: RolledValue[];
  findings: Note[];
}
export interface Failed {
  status: "failed";
  error: string;
  problems: Note[];
}
export interface PostEndpoints {
  edit: PostEdit;
  action: PostAction;
  "start-task": PostStartTask;
  "end-task": PostEndTask;
  "show-folder": PostShowFolder;
  quit: PostQuit;
}
export interface PostEdit {
  asked:
    | SetOptions
    | ApplyRemedy
    | MoveFace
    | AddDice
    | DuplicateDie
    | RenameDie
    | RemoveDie
    | NumberDie
    | ReplaceText;
  answer: State;
}
/**
 * Change settings of the set or of one `die`, or of some `faces` of either. Null resets one.
 *
 * With `forRoute`, even a setting of the design is changed for the chosen route alone.
 */
export interface SetOptions {
  edit: "set";
  changes: Changes;
  die?: string | null;
  faces?: string[] | null;
  forRoute?: boolean;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
/**
 * Make a remedy's changes hold for these `dice`, or with none, for all of them.
 */
export interface ApplyRemedy {
  edit: "remedy";
  changes: Changes;
  dice?: string[];
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
/**
 * Move the settings of a `face` of the set or of one `die` to another face. With no `to`, remove them.
 */
export interface MoveFace {
  edit: "moveFace";
  face: string;
  die?: string | null;
  to?: string | null;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
/**
 * Add dice, each as its table in a job file.
 */
export interface AddDice {
  edit: "add";
  dice: {
    [k: string]: Value;
  }[];
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
export interface DuplicateDie {
  edit: "duplicate";
  die: string;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
export interface RenameDie {
  edit: "rename";
  die: string;
  name: string;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
export interface RemoveDie {
  edit: "remove";
  die: string;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
/**
 * Give a die its own numbering. `faces` has the value on each face, in the shape's order.
 */
export interface NumberDie {
  edit: "number";
  die: string;
  faces: string[];
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
export interface ReplaceText {
  edit: "text";
  text: string;
  job?: string | null;
  gesture?: string;
  inView?: string | null;
}
export interface PostAction {
  asked:
    | Step
    | Save
    | OpenFile
    | OpenExample
    | NewJob
    | OpenDraft
    | DiscardDraft
    | SettleConflict
    | KeepTypedText
    | SetRolls
    | ShowLog
    | SetReadings
    | KeepCopied;
  answer: State;
}
/**
 * Undo (-1) or redo (1) in the design, in one `log` of rolls, or in one `die`'s readings.
 */
export interface Step {
  action: "step";
  by: -1 | 1;
  of?: "design" | "readings" | "rolls";
  die?: string;
  log?: string | null;
  job?: string | null;
}
/**
 * Write the job, under a new `name` if one is given.
 */
export interface Save {
  action: "save";
  name?: string;
  job?: string | null;
}
/**
 * Open a job file or a shared zip in the studio's folder, with any unsaved work on it.
 */
export interface OpenFile {
  action: "open";
  file: string;
  job?: string | null;
}
export interface OpenExample {
  action: "example";
  name: string;
  job?: string | null;
}
/**
 * Start a job of these dice, each as its table in a job file.
 */
export interface NewJob {
  action: "new";
  dice: {
    [k: string]: Value;
  }[];
  job?: string | null;
}
/**
 * Open the `job` that was left unsaved.
 */
export interface OpenDraft {
  action: "resume";
  job?: string | null;
}
/**
 * Delete the unsaved work on `job`.
 */
export interface DiscardDraft {
  action: "discard";
  job?: string | null;
}
/**
 * Keep the studio's text of the job, or take the file's.
 */
export interface SettleConflict {
  action: "settle";
  keepMine: boolean;
  job?: string | null;
}
/**
 * Keep what has been typed into the editor of the job's file, or with null, forget it.
 */
export interface KeepTypedText {
  action: "typedText";
  text: string | null;
  job?: string | null;
}
/**
 * Change the `log` with this id, or else the one in view. A new id starts a log.
 */
export interface SetRolls {
  action: "rolls";
  rolls: RollLog;
  log?: string | null;
  gesture?: string;
  job?: string | null;
}
export interface ShowLog {
  action: "log";
  log: string;
  job?: string | null;
}
export interface SetReadings {
  action: "readings";
  die: string;
  readings: Readings;
  gesture?: string;
  job?: string | null;
}
/**
 * Keep the numbers that have been typed so far in copying a real die.
 */
export interface KeepCopied {
  action: "copied";
  die: string;
  copied: {
    [k: string]: string[];
  };
  job?: string | null;
}
export interface PostStartTask {
  asked: Export | Compare | Solve | FindSicherman | ThrowBlank;
  answer: string;
}
export interface Export {
  task: "export";
}
/**
 * `shift` and `squash` are the flaws to state protection for, as typed. An empty one is the usual.
 */
export interface Compare {
  task: "compare";
  die: string;
  shift?: string;
  squash?: string;
}
export interface Solve {
  task: "solve";
  die: string;
  rules: SolverRules;
}
/**
 * The options of `sicherman`, as typed. An empty one is not given.
 */
export interface FindSicherman {
  task: "sicherman";
  roll?: string;
  target?: string;
  sides?: string;
}
/**
 * The options of `simulate` for a die's blank, as typed. An empty one is not given.
 */
export interface ThrowBlank {
  task: "throw";
  die: string;
  throws: number;
  surface: string;
  seed?: number;
  shift?: string;
  squash?: string;
}
export interface PostEndTask {
  asked: EndTask;
  answer: null;
}
/**
 * A search can `keepBest`, and end with that. To `drop` a task ends it and deletes what it made.
 */
export interface EndTask {
  task: string;
  how: "drop" | "keepBest";
}
export interface PostShowFolder {
  asked: ShowFolder;
  answer: string;
}
/**
 * `export` names the task whose files are wanted. Without one, it is the studio's own folder.
 */
export interface ShowFolder {
  export?: string | null;
}
export interface PostQuit {
  asked: Quit;
  answer: boolean;
}
export interface Quit {
  evenIfBusy: boolean;
}
export interface MeshesEndpoints {
  preview: MeshesPreview;
  example: MeshesExample;
  moulds: MeshesMoulds;
  "task-meshes": MeshesTaskMeshes;
}
export interface MeshesPreview {
  asked: OfDie;
  answer: Built;
}
/**
 * The die that has this `key`, or why it cannot be made.
 */
export interface Built {
  key: string;
  preview: DiePreview | null;
  problems: Note[];
}
/**
 * The first mesh is the die in its own frame, and `printed` is the index of the one that is exported.
 *
 * `shift` is that of its centre of gravity in micrometres, towards the label `heavyLabel`.
 */
export interface DiePreview {
  findings: Note[];
  scene: Scene;
  adjustments: {
    [k: string]: Adjustment;
  };
  figures: Figures;
  colour: string;
  ink: string;
  odds: Odds;
  /**
   * @minItems 3
   * @maxItems 3
   */
  shift: [number, number, number];
  heavyLabel: string | null;
  printed: number;
  inside: Inside | null;
}
/**
 * A die in its own frame. It `sharesFaces` if a face carries several numerals, as a d4's does.
 */
export interface Scene {
  faces: Face[];
  outcomes: Outcome[];
  sites: Site[];
  sharesFaces: boolean;
  sums: {
    [k: string]: GroupSum[];
  };
}
/**
 * A face's plane and corners, and where it lies on the net. A stray one is a rest with no value.
 */
export interface Face {
  /**
   * @minItems 3
   * @maxItems 3
   */
  normal: [number, number, number];
  height: number;
  corners: [number, number, number][];
  net: [number, number][];
  /**
   * @minItems 3
   * @maxItems 3
   */
  netAxes: [[number, number], [number, number], [number, number]];
  /**
   * @minItems 2
   * @maxItems 2
   */
  netOrigin: [number, number];
  isStray: boolean;
}
/**
 * One way to lie. `key` is its value as a job names it, and `top` then points at the ceiling.
 */
export interface Outcome {
  key: string;
  label: string;
  /**
   * @minItems 3
   * @maxItems 3
   */
  top: [number, number, number];
  depth: number;
  ink: string;
  panelInk: string | null;
}
/**
 * Where a label stands. Its `parts` are rings about `centre`, along `right` and `up`.
 */
export interface Site {
  face: number;
  outcome: number;
  /**
   * @minItems 3
   * @maxItems 3
   */
  centre: [number, number, number];
  /**
   * @minItems 3
   * @maxItems 3
   */
  right: [number, number, number];
  /**
   * @minItems 3
   * @maxItems 3
   */
  up: [number, number, number];
  /**
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
  parts: [number, number][][][];
  isAcross: boolean;
}
/**
 * The sum of a group of so many `faces`. It is as near its `ideal` as can be, or nearer than half of what
 * a shuffled die misses by, or else far from it.
 */
export interface GroupSum {
  sum: number;
  ideal: number;
  faces: number;
  nearness: "best" | "far" | "near";
  /**
   * @minItems 3
   * @maxItems 3
   */
  at: [number, number, number];
}
/**
 * How the maker moved, turned and scaled one face's label.
 */
export interface Adjustment {
  /**
   * @minItems 2
   * @maxItems 2
   */
  offset: [number, number];
  turn: number;
  scale: number;
}
/**
 * A die's measures. `balancing` says what that changed, or is empty if it changed nothing.
 */
export interface Figures {
  shape: string;
  shapeTitle: string;
  proportions: Proportion[];
  stretches: boolean;
  layout: string;
  copies: number;
  size: number;
  depth: number;
  ornamentDepth: number;
  textHeight: number | null;
  grams: number;
  material: string;
  balancing: string;
}
/**
 * One of a shape's own measures, and its range.
 */
export interface Proportion {
  key: string;
  title: string;
  default: number;
  least: number;
  most: number;
  unit: string;
}
/**
 * A hollow die cut open: the index of that mesh, and the places of its parts in it.
 */
export interface Inside {
  mesh: number;
  wall: Width;
  drains: Width[];
  plugs: [number, number, number][];
}
/**
 * The width of a part, and where that part is.
 */
export interface Width {
  width: number;
  /**
   * @minItems 3
   * @maxItems 3
   */
  at: [number, number, number];
}
export interface MeshesExample {
  asked: Named;
  answer: Built;
}
export interface MeshesMoulds {
  asked: null;
  answer: MouldBoxes;
}
/**
 * The set's boxes, with each part in its assembled position, and the dice that could not be made.
 */
export interface MouldBoxes {
  boxes: MouldBox[];
  leftOut: string[];
}
/**
 * `parts` are indices of meshes. The amounts are millilitres.
 */
export interface MouldBox {
  parts: {
    [k: string]: number;
  };
  masters: PlacedMaster[];
  copies: number;
  width: number;
  silicone: number;
  resin: number;
}
/**
 * A die by its name, and its `pose` in a mould box: three rows of four.
 */
export interface PlacedMaster {
  die: string;
  pose: number[][];
}
export interface MeshesTaskMeshes {
  asked: OfTask;
  answer: null;
}
export interface DownloadEndpoints {
  numbering: DownloadNumbering;
  bundle: DownloadBundle;
  "task-file": DownloadTaskFile;
}
export interface DownloadNumbering {
  asked: OfNumbering;
  answer: null;
}
/**
 * A die's numbering as a drawing of its net, or as a layout file.
 */
export interface OfNumbering {
  die: string;
  suffix: ".svg" | ".toml";
}
export interface DownloadBundle {
  asked: null;
  answer: null;
}
export interface DownloadTaskFile {
  asked: OfTask;
  answer: null;
}
export interface UploadEndpoints {
  job: UploadJob;
  "is-sheet": UploadIsSheet;
  missing: UploadMissing;
  asset: UploadAsset;
  shape: UploadShape;
  rolls: UploadRolls;
  readings: UploadReadings;
  check: UploadCheck;
  throw: UploadThrow;
}
export interface UploadJob {
  asked: Upload;
  answer: State;
}
/**
 * The `name` of an uploaded file, and the job and the die that were in view.
 */
export interface Upload {
  name: string;
  job?: string | null;
  die?: string;
}
export interface UploadIsSheet {
  asked: Named;
  answer: boolean;
}
export interface UploadMissing {
  asked: Upload;
  answer: State;
}
export interface UploadAsset {
  asked: Upload;
  answer: string;
}
export interface UploadShape {
  asked: Upload;
  answer: string;
}
export interface UploadRolls {
  asked: Named;
  answer: string;
}
export interface UploadReadings {
  asked: Upload;
  answer: {
    [k: string]: string;
  };
}
export interface UploadCheck {
  asked: CheckModel;
  answer: string;
}
/**
 * The options of `check` for the uploaded file `name`. With `hasPage`, the task's file is its page.
 *
 * A model that `isOfJob` was made from the open job, and is judged by its values.
 */
export interface CheckModel {
  name: string;
  units?: string;
  material?: string;
  fill?: string;
  warnAbove?: string;
  failAbove?: string;
  sizeTolerance?: string;
  hasPage?: boolean;
  isOfJob?: boolean;
}
export interface UploadThrow {
  asked: ThrowModel;
  answer: string;
}
/**
 * The options of `simulate` for the uploaded file `name`.
 */
export interface ThrowModel {
  name: string;
  throws: number;
  surface: string;
  seed?: number;
  solid?: number | null;
  units?: string;
  material?: string;
  fill?: string;
  isOfJob?: boolean;
}
/**
 * The answer to any request that fails.
 */
export interface Refused {
  error: string;
}
