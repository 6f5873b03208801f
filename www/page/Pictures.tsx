import { VIEWS } from "./draft/format";
import { Callout } from "./parts/Callout";
import { Tabs } from "./parts/Tabs";
import { Admission } from "./views/Admission";
import { Budgets, isBudget } from "./views/Budgets";
import { Drain } from "./views/Drain";
import { History } from "./views/History";
import { Rollouts } from "./views/Rollouts";
import { isSpread, Spreads } from "./views/Spreads";
import { capital } from "./words";
import { workspace } from "./workspace";

const PICTURES = {
  budgets: Budgets,
  spreads: Spreads,
  drain: Drain,
  rollout: Rollouts,
  history: History,
  admission: Admission,
};

export function Pictures() {
  const { analysis, view, opened } = workspace.state;
  const Picture = PICTURES[view];
  const badges = {
    budgets: analysis?.subjects.filter(isBudget).length,
    spreads: analysis?.subjects.filter(isSpread).length,
  };
  const [broken] = analysis?.broken ?? [];
  return (
    <section class="pictures" aria-label="Pictures">
      <Tabs label="Views" tabs={VIEWS} badges={badges} active={view} onPick={(picked) => workspace.showView(picked)}>
        {analysis && broken && (
          <Callout
            tone="warn"
            title={analysis.stale ? "Stale" : "Incomplete"}
            text={`part of the ${capital(broken)} pane cannot be read, so this ${analysis.stale ? "shows the last text that could be" : "leaves that part out"}.`}
          />
        )}
        <div key={opened} class={analysis?.stale ? "stack stale" : "stack"}>
          {analysis && <Picture {...analysis} />}
        </div>
      </Tabs>
    </section>
  );
}
