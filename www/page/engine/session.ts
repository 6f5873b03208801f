// What the page can ask of the worker. It holds a copy of each pane, and the cluster that was last read from them.
import * as leeway from "#leeway";
import { type Draft, type Pane, PANES, toFragment, type View } from "../draft/format";
import { saveDraft } from "../draft/store";
import { messageOf } from "../words";

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** `file` is the pane, and `why` comes from the rule's documentation. */
export type Finding = leeway.Finding & { why?: string };

export interface Analysis extends Omit<leeway.Check, "findings"> {
  /** The first findings, and how many there are. */
  findings: Finding[];
  total: number;
  /** The panes that cannot be read, and whether the pictures are of an earlier text for that reason. */
  broken: Pane[];
  stale: boolean;
  subjects: leeway.ObjectName[];
  changed: leeway.ObjectName[];
  nodes: string[];
  targets: leeway.Target[];
  milliseconds: number;
}

interface Shown {
  cluster?: leeway.Cluster;
  change: string;
  changed: leeway.ObjectName[];
  settings: leeway.Settings | null;
}

const NOTHING_SHOWN: Shown = { change: "", changed: [], settings: null };
const MOST_FINDINGS = 200;
const MOST_STEPS = 300;
const LARGEST_FILES = 100 << 20;

let texts: Record<Pane, string> = { manifests: "", change: "", settings: "" };
/** The manifests as they stand, until they are edited. */
let latest: leeway.Cluster | undefined;
/** What the pictures are drawn from: each pane as it last could be read. */
let shown: Shown = { ...NOTHING_SHOWN };
let reasons: Map<string, string> | undefined;

const cluster = () => (shown.cluster ??= latest ??= new leeway.Cluster(texts.manifests));
const context = () => ({ settings: shown.settings });

function forgetLatest() {
  if (latest !== shown.cluster) latest?.free();
  latest = undefined;
}

function readManifests(): [leeway.Cluster, Finding[]] {
  latest ??= new leeway.Cluster(texts.manifests);
  const problems = latest.problems();
  // An earlier text is worth keeping only if all of it could be read.
  const keepsEarlier = problems.length > 0 && shown.cluster?.problems().length === 0;
  if (latest !== shown.cluster && !keepsEarlier) {
    shown.cluster?.free();
    shown.cluster = latest;
  }
  return [latest, problems];
}

function readChange(): Finding[] {
  const change = new leeway.Cluster([{ name: "change", text: texts.change }]);
  const problems = change.problems();
  if (!problems.length) [shown.change, shown.changed] = [texts.change, change.subjects()];
  change.free();
  return problems;
}

function readSettings(): Finding[] {
  try {
    shown.settings = leeway.parseSettings(texts.settings);
    return [];
  } catch (error) {
    const hint = "the last settings that could be read still apply";
    return [
      {
        rule: "settings",
        severity: "invalid",
        message: messageOf(error),
        hint,
        object: null,
        field: "",
        file: "settings",
      },
    ];
  }
}

function analyse(): Analysis {
  const start = performance.now();
  const [manifests, inManifests] = readManifests();
  const problems = { manifests: inManifests, change: readChange(), settings: readSettings() };
  const check = manifests.check(context());
  const findings = [...problems.settings, ...problems.change, ...check.findings];
  const why = (reasons ??= new Map(leeway.rules().map((rule) => [rule.id, rule.why])));
  return {
    ...check,
    findings: findings.slice(0, MOST_FINDINGS).map((finding) => ({ ...finding, why: why.get(finding.rule) })),
    total: findings.length,
    broken: PANES.filter((pane) => problems[pane].length),
    stale: cluster() !== manifests || problems.change.length > 0 || problems.settings.length > 0,
    subjects: cluster().subjects(),
    changed: shown.changed,
    nodes: cluster().nodes(),
    targets: cluster().targets(),
    milliseconds: performance.now() - start,
  };
}

/** Whatever is stored or shared passes through here. */
function withoutSecrets(view: View): { draft: Draft; removed: number } {
  const draft = { ...texts, view };
  let removed = 0;
  for (const pane of PANES) {
    const redacted = leeway.withoutSecrets(texts[pane]);
    draft[pane] = redacted.text;
    removed += redacted.removed;
  }
  return { draft, removed };
}

async function readFiles(files: File[]): Promise<string> {
  if (files.reduce((sum, file) => sum + file.size, 0) > LARGEST_FILES) {
    throw new Error(`the page opens up to ${LARGEST_FILES >> 20} MiB; the \`leeway\` command has no limit`);
  }
  const read = async (file: File) => {
    try {
      const text = leeway.decode(new Uint8Array(await file.arrayBuffer()));
      return files.length > 1 ? `# ${file.name.replace(/\s/g, " ")}\n${text}${text.endsWith("\n") ? "" : "\n"}` : text;
    } catch (error) {
      throw new Error(`\`${file.name}\`: ${messageOf(error)}`, { cause: error });
    }
  };
  return (await Promise.all(files.map(read))).join("---\n");
}

export const session = {
  /** Starts on other texts, so that no picture of the earlier ones is kept. */
  load(loaded: Record<Pane, string>) {
    forgetLatest();
    shown.cluster?.free();
    [texts, shown] = [loaded, { ...NOTHING_SHOWN }];
  },
  /** Each edit counts its places in the text that the ones before it left. */
  edit(pane: Pane, edits: Edit[]) {
    for (const { from, to, insert } of edits) texts[pane] = texts[pane].slice(0, from) + insert + texts[pane].slice(to);
    if (pane === "manifests") forgetLatest();
  },
  analyse,
  readFiles,
  completions: leeway.completions,

  saveDraft: (view: View) => saveDraft(withoutSecrets(view).draft),
  async makeLink(view: View) {
    const { draft, removed } = withoutSecrets(view);
    return { fragment: await toFragment(draft), removed };
  },

  settings: () => shown.settings,
  budget: (name: leeway.ObjectName, unready: string[]) => cluster().budget(name, { ...context(), unready }),
  spread: (name: leeway.ObjectName, replicas?: number) => cluster().spread(name, { replicas }),
  drain(nodes: string[] | undefined, force: boolean) {
    // The causes say what the blocked pods would, and there can be thousands of those.
    const { blocked: _, steps = [], ...drain } = cluster().drain({ ...context(), nodes, force, steps: MOST_STEPS });
    return { ...drain, steps, isCut: steps.length === MOST_STEPS };
  },
  rollout: (neverReady: boolean) => cluster().rollout(shown.change, { ...context(), neverReady }),
  nextManifest: (name: leeway.ObjectName) => cluster().nextManifest(name),
  status: () => cluster().status(),
  history: (target: leeway.Target) => cluster().history(target),
  undo: (target: leeway.Target, toRevision?: number) => cluster().undo(target, { ...context(), toRevision }),
  trial: (name: leeway.ObjectName, operation: leeway.Operation) =>
    cluster().trial(name, operation, shown.change, context()),
};

export type Session = typeof session;
