import type { BudgetDetail, ObjectName, PodStanding } from "#leeway";
import { useState } from "preact/hooks";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout, type Tone } from "../parts/Callout";
import { Assumptions, Card, Empty } from "../parts/Card";
import { Choice, Some } from "../parts/Controls";
import { Legend, Pod, Pods } from "../parts/Pods";
import { Prose } from "../parts/Prose";
import { figure, fullName } from "../words";
import { RoomChart } from "./RoomChart";

export const isBudget = ({ kind }: ObjectName) => kind === "PodDisruptionBudget" || kind === "PodUnavailableBudget";

type Action = "evicted" | "unready";
const GRANTED = 201;
const STANDINGS = {
  stays: "must stay",
  goes: "may go",
  blocked: "is refused",
  unready: "is not ready",
  evicted: "is evicted",
};

export function Budgets({ subjects }: Analysis) {
  const budgets = subjects.filter(isBudget);
  if (!budgets.length) {
    return (
      <Empty
        title="No budgets"
        text="Add a `PodDisruptionBudget` or a `PodUnavailableBudget`, and its workload, to see which pods may go."
      />
    );
  }
  return (
    <Some of={budgets} nameOf={fullName}>
      {(name) => <Budget key={fullName(name)} name={name} />}
    </Some>
  );
}

function Budget({ name }: { name: ObjectName }) {
  // To a budget, a pod whose replacement is still starting is as good as an unready one.
  const [down, setDown] = useState(new Map<string, Action>());
  const [action, setAction] = useState<Action>("evicted");
  const [tried, setTried] = useState<{ pod: PodStanding; of: ObjectName }>();
  const { answer: detail, error } = useAnswer(
    "budget",
    name,
    [...down.keys()].map((pod) => `${name.namespace}/${pod}`),
  );
  if (!detail) return <Callout tone="bad" text={error} />;

  const click = (pod: PodStanding) => {
    const next = new Map(down);
    const recovers = next.delete(pod.name);
    if (!recovers && (action === "unready" || pod.evictionCode === GRANTED)) next.set(pod.name, action);
    setDown(next);
    setTried(recovers || action === "unready" ? undefined : { pod, of: name });
  };
  const lookOf = (pod: PodStanding) => down.get(pod.name) ?? standing(pod);
  // Each check names the budget anew, which ends an answer that was about the earlier text.
  const answered = tried?.of === name ? tried.pod : detail.pods.find((pod) => lookOf(pod) === "blocked");
  const { report, selected, mustStay, mayGo, unhealthy } = detail;
  const evicted = detail.pods.filter((pod) => lookOf(pod) === "evicted").length;
  const isFew = detail.pods.length === selected;
  return (
    <Card of={name} verdict={verdict(detail)}>
      <p class="lead">
        <Prose text={`${report.sum ?? report.error}.`} />
      </p>
      {selected > 0 && (
        <div class="stage">
          <div class="flock">
            {isFew ? (
              detail.pods.map((pod) => (
                <button
                  key={pod.name}
                  title={pod.name}
                  aria-label={`${pod.name} ${STANDINGS[lookOf(pod)]}`}
                  onClick={() => click(pod)}
                >
                  <Pod look={lookOf(pod)} />
                  <span>{pod.name.split("-").at(-1)}</span>
                </button>
              ))
            ) : (
              <>
                <Pods look="stays" number={mustStay} />
                <Pods look="goes" number={mayGo} />
                <Pods look="unready" number={unhealthy} />
              </>
            )}
          </div>
          <Legend
            entries={[
              ["stays", mustStay, "must stay"],
              ["goes", mayGo, "may go"],
              ["unready", unhealthy - evicted, "not ready"],
              ["evicted", evicted, "evicted"],
            ]}
          />
        </div>
      )}
      {selected > 0 && isFew && (
        <div class="controls">
          <Choice<Action>
            label="Click a pod to"
            options={[
              ["evicted", "try to evict it"],
              ["unready", "make it unready"],
            ]}
            value={action}
            onPick={setAction}
          />
          {down.size > 0 && (
            <button class="link" onClick={() => (setDown(new Map()), setTried(undefined))}>
              Bring them back
            </button>
          )}
        </div>
      )}
      <div role="status">{answered && <Eviction {...answered} />}</div>
      <RoomChart {...detail} />
      <Assumptions
        of={report.assumed && selected > 0 ? ["every replica is healthy, since the input has no pods"] : []}
      />
    </Card>
  );
}

function standing({ healthy, mustStay, evictionCode }: PodStanding) {
  if (!healthy) return "unready";
  if (mustStay) return "stays";
  return evictionCode === GRANTED ? "goes" : "blocked";
}

function verdict({ report, selected, mayGo, pods }: BudgetDetail): [Tone, string] {
  if (report.error) return ["bad", "Cannot be computed"];
  if (!selected) return ["info", "No pods"];
  if (!mayGo) return ["bad", "No room"];
  return pods.some((pod) => standing(pod) === "blocked")
    ? ["bad", "Evictions fail"]
    : ["good", `Room for ${figure(mayGo)}`];
}

function Eviction({ name, evictionCode, eviction }: PodStanding) {
  const isGranted = evictionCode === GRANTED;
  const title = `${evictionCode}: the eviction of ${name} is ${isGranted ? "granted" : "refused"}`;
  return <Callout tone={isGranted ? "good" : "bad"} title={title} text={eviction} />;
}
