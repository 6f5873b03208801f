import type { Draft, View } from "./draft/format";

const files = import.meta.glob<string>("../../examples/**/*.yaml", { query: "?raw", import: "default", eager: true });
const file = (path: string) => files[`../../examples/${path}.yaml`];

const CHANGE = `# Manifests to apply over the others. The Rollout view plays what follows,
# and the Admission view judges them as updates.
`;

const SETTINGS = `# The same settings serve the command, the policy and this page.

# The lowest severity that denies a request: invalid, error, warning or note.
failOn: error
# Whether hazards that depend on other objects deny a request, or only warn.
denyAcrossObjects: false
# A rule's id, and off, note, warning or error.
rules: {}
`;

export const BLANK: Draft = { manifests: "", change: CHANGE, settings: SETTINGS, view: "budgets" };

function example(id: string, title: string, view: View) {
  const manifests = file(id) ?? "";
  const story = /^# (.*)/.exec(manifests)?.[1] ?? "";
  return { id, title, story, draft: { ...BLANK, manifests, change: file(`changes/${id}`) ?? CHANGE, view } };
}

export const EXAMPLES = [
  example("blocked-drain", "The drain that never ends", "budgets"),
  example("quiet-night", "Drains that hang only at night", "budgets"),
  example("empty-zone", "Three zones, one empty", "spreads"),
  example("overflowing-spread", "More pods than the caps hold", "spreads"),
  example("snapshot", "A snapshot with a crashing pod", "drain"),
  example("overlapping-budgets", "Two budgets for one pod", "drain"),
  example("stalled-recreate", "The release that never starts", "rollout"),
  example("forgotten-partition", "A partition left behind", "rollout"),
  example("two-zone-control-plane", "A control plane in two zones", "rollout"),
  example("stuck-rollback", "The rollback that changes nothing", "history"),
  example("misspelt-field", "One letter off", "admission"),
] as const;

export type Example = (typeof EXAMPLES)[number];
