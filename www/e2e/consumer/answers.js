// Makes every call on every example and on every rule's manifests, and prints each call with its answer.
import { readdirSync, readFileSync } from "node:fs";
import * as leeway from "kube-leeway";

const answers = [];

function recorded(target, name) {
  const record =
    (call) =>
    (...args) => {
      const answer = target[call](...args);
      answers.push([`${name}.${call}`, answer]);
      return answer;
    };
  return new Proxy({}, { get: (_, call) => record(call) });
}

const api = recorded(leeway, "leeway");
const read = (file) => api.decode(readFileSync(`examples/${file}`));
const yamlIn = (folder) => readdirSync(folder).filter((file) => file.endsWith(".yaml"));
const open = (text) => recorded(new leeway.Cluster(text), "cluster");

const blocked = read("blocked-drain.yaml");
const texts = [
  ...yamlIn("examples").map(read),
  ...api.rules().map(({ bad }) => bad),
  `${blocked}---\nbroken: [`,
  blocked.replace("spec:\n  minAvailable: 70%", "  annotations: {share: &share 70%}\nspec:\n  minAvailable: *share"),
];
for (const text of texts) {
  const cluster = open(text);
  for (const call of ["problems", "budgets", "spreads", "nodes", "status"]) cluster[call]();
  cluster.drain({ steps: 10 });
  api.applyFixes(
    text,
    cluster.check().findings.flatMap(({ fix }) => fix ?? []),
  );
  for (const subject of cluster.subjects()) {
    cluster.trial(subject, "CREATE", "");
    if (subject.kind.endsWith("Budget")) cluster.budget(subject);
    if (subject.kind === "WorkloadSpread") cluster.spread(subject);
    cluster.nextManifest(subject);
  }
  for (const target of cluster.targets()) {
    for (const { revision } of cluster.history(target).revisions) cluster.undo(target, { toRevision: revision });
    cluster.undo(target, { toRevision: 99 });
  }
}
for (const file of yamlIn("examples/changes")) open(read(file)).rollout(read(`changes/${file}`));
open(blocked).rollout(blocked.replace(": 70%", ": 170%"));

const cloneSets = read("stuck-rollback.yaml").replace(
  /apps\/v1(\s+kind: )StatefulSet/g,
  "apps.kruise.io/v1alpha1$1CloneSet",
);
open(cloneSets).undo({ path: "cloneset/db" });

const request = {
  operation: "CREATE",
  kind: { kind: "Eviction" },
  resource: { resource: "pods" },
  subResource: "eviction",
};
open(read("snapshot.yaml")).admit(
  JSON.stringify({ request: { ...request, namespace: "shop", name: "api-6c5b8d7f4-4hn6v" } }),
);
api.completions("apiVersion: policy/v1\nkind: PodDisruptionBudget\nspec:\n  ", "");
api.parseSettings("failOn: note");
api.withoutSecrets("kind: Secret");

process.stdout.write(JSON.stringify(answers));
