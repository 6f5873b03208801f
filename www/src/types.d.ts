// What calls take.

/** YAML streams, JSON, JSON Lines and `List`s: one text, or several files. */
export type Manifests = string | { name: string; text: string }[];
export type Operation = "CREATE" | "UPDATE";

export interface ReadOptions {
  /** The namespace of objects that name none. */
  namespace?: string;
  /** Where pods and machines come from. */
  pods?: "auto" | "given" | "assumed";
}

export interface Settings {
  failOn?: Severity;
  rules?: Record<string, "off" | "note" | "warning" | "error">;
  denyAcrossObjects?: boolean;
  exemptUsers?: string[];
  guardDeletes?: boolean;
  readCluster?: boolean;
  honorIgnoreAnnotations?: boolean;
  kruiseFeatureGates?: Record<string, boolean>;
}

export interface Context {
  /** An object, or the text of a settings file. */
  settings?: Settings | string | null;
  /** The time to answer for, such as `2030-01-31T09:00:00Z`. The default is the present. */
  now?: string;
}

export interface BudgetOptions extends Context {
  /** Pods, as "namespace/name", that are taken to have failed. */
  unready?: string[];
}

export interface SpreadOptions {
  /** A size to ask about in place of the target's own. */
  replicas?: number;
}

export interface DrainOptions extends Context {
  /** The nodes of one `kubectl drain`. The default is every node in turn. */
  nodes?: string[];
  /** Also evict pods that no controller would replace. */
  force?: boolean;
  /** How many steps to keep in the answer. The default is none. */
  steps?: number;
}

export interface RolloutOptions extends Context {
  /** The new pods never turn ready. */
  neverReady?: boolean;
}

export interface UndoOptions extends Context {
  /** The default is the revision before the latest. */
  toRevision?: number;
}

// What calls answer.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** `invalid` means that the cluster would refuse it. */
export type Severity = "invalid" | "error" | "warning" | "note";

export interface ObjectName {
  kind: string;
  namespace: string;
  name: string;
}

/** Both numbers start at 1, and a column counts Unicode code points. */
export interface Position {
  line: number;
  column: number;
}

export interface Check {
  /** Whether no finding is at `failOn` or above. */
  passed: boolean;
  findings: Finding[];
  /** The checks that lacked their input. They have not passed. */
  notChecked: { rule: string; reason: string; count: number; objects: ObjectName[] }[];
  /** How many objects were read. With none, nothing was checked. */
  objects: number;
  /** How many documents were not Kubernetes objects. */
  skipped: number;
  /** How many hazards an annotation silenced. */
  silenced: number;
}

export interface Finding extends Partial<Position> {
  rule: string;
  severity: Severity;
  message: string;
  hint: string;
  object: ObjectName | null;
  /** The path that the cluster would report. The position is the real key's. */
  field: string;
  file?: string;
  endColumn?: number;
  /** The chart's file that Helm rendered its document from. */
  template?: string;
  /** An edit that cures it and brings no other finding. */
  fix?: Fix;
  /** Why an edit that would cure it is not offered. */
  fixWithheld?: string;
}

export interface Fix {
  title: string;
  file: string;
  edits: { start: Position; end: Position; text: string }[];
}

export interface Rule {
  id: string;
  severity: Severity;
  checks: string;
  why: string;
  silent: string;
  /** Manifests on which it fires. */
  bad: string;
  /** The same manifests, mended. */
  good: string;
}

export interface Budgets {
  budgets: BudgetReport[];
}

export interface BudgetReport extends ObjectName {
  minAvailable: string | null;
  maxUnavailable: string | null;
  /** Whether its pods were assumed from the manifests, all healthy. */
  assumed: boolean;
  status?: PodDisruptionBudgetStatus | PodUnavailableBudgetStatus;
  /** The arithmetic, in words. */
  sum?: string;
  /** Why its controller would fail. There is no status then. */
  error?: string;
}

export interface PodDisruptionBudgetStatus {
  expectedPods: number;
  currentHealthy: number;
  desiredHealthy: number;
  disruptionsAllowed: number;
  disruptedPods: Record<string, string>;
}

export interface PodUnavailableBudgetStatus {
  totalReplicas: number;
  currentAvailable: number;
  desiredAvailable: number;
  unavailableAllowed: number;
  disruptedPods: Record<string, string>;
  unavailablePods: Record<string, string>;
}

export interface Sizes {
  floor: number;
  ceiling: number;
}

export interface BudgetDetail {
  report: BudgetReport;
  selected: number;
  mustStay: number;
  mayGo: number;
  unhealthy: number;
  /** The first of the selected pods. */
  pods: PodStanding[];
  sizes: Sizes;
  /** Its room at the first sizes of that range, at a few beyond a fixed size, and at the ceiling. */
  roomBySize: { pods: number; room: number; blocks: boolean; inRange: boolean }[];
}

export interface PodStanding {
  name: string;
  healthy: boolean;
  mustStay: boolean;
  /** What an eviction of it alone would be answered: 201, or a refusal's status. */
  evictionCode: number;
  eviction: string;
}

export interface Spreads {
  spreads: SpreadReport[];
}

export interface SpreadReport {
  namespace: string;
  name: string;
  target: ObjectName;
  replicas: number;
  /** Pods that are created without any subset's rules. */
  unassigned: number;
  subsets: SubsetReport[];
  /** Why no pod is spread, where that is so. */
  note?: string;
  autoscaler?: Sizes;
  /** The sizes in the autoscaler's range at which another subset starts to fill, or pods start to be left over. */
  changes: { replicas: number; pods: number[]; unassigned: number }[];
}

export interface SubsetReport {
  name: string;
  cap: string | null;
  pods: number;
  /** A pod as it is injected. */
  pod: Json;
  diff: DiffLine[];
  /** Why the patch does not apply. */
  error?: string;
}

export interface DiffLine {
  change: "same" | "removed" | "added";
  text: string;
}

export interface Drain {
  completes: boolean;
  nodes: number;
  /** How often kubectl has to wait for a replacement. */
  rounds: number;
  blocked: { pod: string; node: string; why: string }[];
  causes: DrainCause[];
  workloads: (ObjectName & { ready: number; fewestReady: number })[];
  assumptions: string[];
  steps?: DrainStep[];
}

export interface DrainCause {
  namespace: string;
  budgets: ObjectName[];
  why: string;
  kubectl: "hangs" | "fails";
  /** The first of the unhealthy pods that use up the budget's room. */
  holdingRoom: string[];
  remedy: string;
  pods: number;
  nodes: number;
  examples: string[];
}

/** One pass of kubectl over the pods that are left on a node. */
export interface DrainStep {
  /** Empty for assumed pods. */
  node: string;
  round: number;
  evicted: number;
  waiting: number;
  blocked: number;
  /** The first of those pods. A name that ends in `*` stands for `count` assumed pods. */
  pods: { pod: string; count: number; fate: "evicted" | "waiting" | "blocked"; why: string | null }[];
}

export interface Rollouts {
  rollouts: Rollout[];
  /** Why the cluster would refuse some of the change. */
  refused: Finding[];
}

export interface Rollout extends ObjectName {
  completes: boolean;
  /** A rollout that is `held` stops on purpose. */
  ending: "completes" | "held" | "stuck";
  why?: string;
  desired: number;
  replaced: number;
  mostPods: number;
  fewestReady: number;
  waves: Wave[];
  deleteByHand: string[];
  assumptions: string[];
}

export interface Wave {
  old: number;
  new: number;
  ready: number;
  /** The ordinals or indexes of the new ones. */
  updated?: number[];
  machines?: Machine[];
}

export interface Machine {
  index: number;
  name: string;
  domain: string;
  upToDate: boolean;
  ready: boolean;
  deleting: boolean;
}

export interface Statuses {
  workloads: (ObjectName & { settled: boolean; why?: string; owned: boolean })[];
}

export interface Target {
  /** `KIND/NAME`, with kubectl's short names and groups. */
  path: string;
  namespace?: string | null;
}

export interface History extends ObjectName {
  revisions: { revision: number; name: string; current: boolean; images: string[]; changeCause: string | null }[];
}

export interface Undo extends ObjectName {
  outcome: "rolledBack" | "skipped" | "error";
  message: string;
  history: number[];
  historyAfter: number[];
  template: Json;
  diff: DiffLine[];
  /** What `kubectl patch` takes. */
  patch: { type: "strategic" | "json"; patch: Json } | null;
  rollout: Rollout | null;
}

export interface AdmissionReview {
  apiVersion: string;
  kind: string;
  response: {
    uid: string;
    allowed: boolean;
    status?: {
      code: number;
      message: string;
      details: { causes: { reason: string; message: string; field?: string }[] };
    };
    warnings?: string[];
  };
}

export interface Completion {
  label: string;
  /** For a key, what it takes. */
  takes: string | null;
  insert: string;
}

export interface Redacted {
  text: string;
  removed: number;
}
