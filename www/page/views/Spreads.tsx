import type { ObjectName, SpreadReport } from "#leeway";
import { useState } from "preact/hooks";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout, type Tone } from "../parts/Callout";
import { Card, Empty } from "../parts/Card";
import { Diff } from "../parts/Code";
import { Some } from "../parts/Controls";
import { Pods } from "../parts/Pods";
import { count, figure, fullName } from "../words";

export const isSpread = ({ kind }: ObjectName) => kind === "WorkloadSpread";

const LARGEST_SIZE = 2 ** 31 - 1;

export function Spreads({ subjects }: Analysis) {
  const spreads = subjects.filter(isSpread);
  if (!spreads.length) {
    return <Empty title="No spreads" text="Add a `WorkloadSpread` and its target to see where each pod lands." />;
  }
  return (
    <Some of={spreads} nameOf={fullName}>
      {(name) => <Spread key={fullName(name)} name={name} />}
    </Some>
  );
}

function Spread({ name }: { name: ObjectName }) {
  const [asked, setAsked] = useState<number>();
  const [opened, open] = useState(0);
  const { answer: written } = useAnswer("spread", name);
  const { answer: spread, error } = useAnswer("spread", name, asked);
  if (!spread || !written) return <Callout tone="bad" text={error} />;

  const { subsets, unassigned, autoscaler, changes, target } = spread;
  const subset = subsets[opened] ?? subsets[0];
  const size = {
    min: 0,
    value: asked ?? spread.replicas,
    onInput({ currentTarget: { valueAsNumber } }: { currentTarget: HTMLInputElement }) {
      if (valueAsNumber >= 0) setAsked(Math.min(Math.floor(valueAsNumber), LARGEST_SIZE));
    },
  };
  return (
    <Card of={name} verdict={verdict(spread)}>
      <Callout tone="warn" text={spread.note} />
      <div class="slider">
        <span class="muted">
          Replicas of {target.kind} {target.name}
        </span>
        <input
          type="range"
          aria-label="Replicas"
          max={Math.max(12, written.replicas * 2, autoscaler?.ceiling ?? 0)}
          {...size}
        />
        <input type="number" aria-label="Replicas, as a number" {...size} />
      </div>
      <div class="bins">
        {subsets.map((each, index) => (
          <button
            key={index}
            class={each.pods ? "bin" : "bin vacant"}
            aria-pressed={each === subset}
            onClick={() => open(index)}
          >
            <b>{each.name}</b>{" "}
            <span class="muted">
              {count(each.pods, "pod")}, {each.cap === null ? "no cap" : `cap ${each.cap}`}
            </span>
            {each.pods ? <Pods look="placed" number={each.pods} /> : <span class="void"> Empty</span>}
          </button>
        ))}
        {unassigned > 0 && (
          <div class="bin overflow">
            <b>In no subset</b> <span class="muted">{count(unassigned, "pod")}, placed anywhere</span>
            <Pods look="stray" number={unassigned} />
          </div>
        )}
      </div>
      {changes.length > 0 && (
        <div class="controls">
          <span class="muted">Across the autoscaler's range</span>
          {changes.map(({ replicas, pods, unassigned: left }) => (
            <button key={replicas} onClick={() => setAsked(replicas)}>
              <b>{figure(replicas)}:</b> {pods.map(figure).join(" / ")}
              {left > 0 && `, ${figure(left)} over`}
            </button>
          ))}
        </div>
      )}
      <Callout tone="bad" text={subset?.error} />
      {subset?.pod && <Diff title={`A pod in ${subset.name}, against the template`} lines={subset.diff} />}
    </Card>
  );
}

function verdict({ unassigned, subsets, note }: SpreadReport): [Tone, string] {
  if (note) return ["warn", "Spreads nothing"];
  if (unassigned) return ["warn", `${count(unassigned, "pod")} in no subset`];
  const empty = subsets.filter(({ pods }) => !pods).length;
  return empty ? ["info", `${count(empty, "subset")} empty`] : ["good", "Every pod is placed"];
}
