import type * as Leeway from "#leeway";

/** Runs in the page, so it can use nothing from outside itself. `extra` adds objects whose names are known. */
export async function timeCalls(leeway: typeof Leeway, texts: Record<"snapshot" | "repo" | "extra", string>) {
  await leeway.default();
  const times: Record<string, number> = {};
  /** The best of three rounds, each long enough for the browser's coarse clock. */
  const time = (name: string, call: () => unknown) => {
    const round = () => {
      const start = performance.now();
      let calls = 0;
      for (; performance.now() - start < 30; calls++) call();
      return (performance.now() - start) / calls;
    };
    times[name] = Math.min(round(), round(), round());
  };

  for (const input of ["snapshot", "repo"] as const) {
    const text = `${texts[input]}\n---\n${texts.extra}`;
    const on = (call: string, run: () => unknown) =>
      time(`\`${call}\`, ${input === "repo" ? "manifests" : input}`, run);
    const cluster = new leeway.Cluster(text);
    const subjects = cluster.subjects();
    const named = (kind: string) => subjects.filter((subject) => subject.kind === kind);
    const [budget, spread, workload] = ["PodDisruptionBudget", "WorkloadSpread", "Deployment"].map((kind) =>
      named(kind).at(-1),
    );
    const bytes = new TextEncoder().encode(text);

    on("decode", () => leeway.decode(bytes));
    on("withoutSecrets", () => leeway.withoutSecrets(text));
    on("new Cluster", () => new leeway.Cluster(text).free());
    for (const call of ["check", "budgets", "subjects", "status"] as const) on(call, () => cluster[call]());
    on("drain", () => cluster.drain({ steps: 300 }));
    if (budget) on("budget", () => cluster.budget(budget));
    if (budget) on("trial", () => cluster.trial(budget, "CREATE", ""));
    if (input === "repo") {
      const fixes = cluster.check().findings.flatMap(({ fix }) => fix ?? []);
      on("applyFixes", () => leeway.applyFixes(text, fixes));
      on("completions", () => leeway.completions(`${text}---\n`, ""));
      on("spreads", () => cluster.spreads());
      if (spread) on("spread", () => cluster.spread(spread, { replicas: 100 }));
      const change = text.replaceAll("image: ", "image: next-");
      on("rollout of every workload", () => cluster.rollout(change));
    } else {
      const target = { path: "deploy/web", namespace: "shop" };
      const eviction = { operation: "CREATE", kind: {}, resource: { resource: "pods" }, subResource: "eviction" };
      const review = JSON.stringify({ request: { ...eviction, namespace: "shop", name: "web-7b9c4d5f6-2xk4p" } });
      for (const call of ["problems", "nodes", "targets"] as const) on(call, () => cluster[call]());
      on("history", () => cluster.history(target));
      on("undo", () => cluster.undo(target));
      on("admit", () => cluster.admit(review));
      if (workload) on("nextManifest", () => cluster.nextManifest(workload));
    }
    cluster.free();
  }
  time("`rules`", leeway.rules);
  time("`parseSettings`", () => leeway.parseSettings("failOn: warning"));
  return times;
}
