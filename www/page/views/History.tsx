import type { Target, Undo } from "#leeway";
import { useState } from "preact/hooks";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout, type Tone } from "../parts/Callout";
import { Card, Empty } from "../parts/Card";
import { Copyable, Diff } from "../parts/Code";
import { Some, usePick } from "../parts/Controls";
import { Icon } from "../parts/Icon";
import { Prose } from "../parts/Prose";
import { fullName } from "../words";
import { RolloutCard } from "./RolloutCard";

const OUTCOMES: Record<Undo["outcome"], [Tone, string]> = {
  rolledBack: ["info", "The template can be restored"],
  skipped: ["info", "There is nothing to undo"],
  error: ["warn", "It cannot be rolled back"],
};

const nameOf = ({ path, namespace }: Target) => `${path} in ${namespace}`;

export function History({ targets }: Analysis) {
  const [target, picker] = usePick("Workload", targets, nameOf);
  if (!targets.length) {
    return (
      <Empty
        title="No revisions"
        text="They come with a snapshot: `kubectl get deploy,rs,sts,ds,controllerrevisions,pods -o yaml`."
      />
    );
  }
  return (
    <>
      {targets.length > 1 && <div class="controls">{picker}</div>}
      {target && <Revisions key={nameOf(target)} target={target} />}
      <Settling />
    </>
  );
}

function Revisions({ target }: { target: Target }) {
  const [picked, pick] = useState<number>();
  const { answer: history, error } = useAnswer("history", target);
  // Until the user picks one, the latest revision that would change something is shown.
  const wanted = picked ?? history?.revisions.findLast(({ current }) => !current)?.revision;
  const { answer: undo, error: undoError } = useAnswer("undo", target, wanted);
  if (!history || !undo) return <Callout tone="bad" text={error ?? undoError} />;

  const [tone, title] = OUTCOMES[undo.outcome];
  return (
    <>
      <Card of={history}>
        <div class="revisions" role="radiogroup" aria-label="Undo to">
          {history.revisions.toReversed().map(({ revision, current, images, changeCause }) => (
            <label key={revision}>
              <input type="radio" name="revision" checked={revision === wanted} onChange={() => pick(revision)} />
              <b>Revision {revision}</b> <code>{images.join(", ")}</code> <span class="muted">{changeCause}</span>{" "}
              {current && <span class="pill info">Current</span>}
            </label>
          ))}
        </div>
        <Callout tone={tone} title={title} text={`${undo.message}.`} />
        {undo.patch && <Diff title="The template afterwards" lines={undo.diff} />}
      </Card>
      {undo.rollout && <RolloutCard key={undo.message} {...undo.rollout} />}
      {undo.patch && (
        <Copyable title={`For kubectl patch --type ${undo.patch.type}`} text={JSON.stringify(undo.patch.patch)} />
      )}
    </>
  );
}

function Settling() {
  const workloads = useAnswer("status").answer?.workloads.filter(({ owned }) => !owned) ?? [];
  return (
    <div class="card">
      <h2>Has each workload settled?</h2>
      <Some of={workloads.toSorted((a, b) => Number(a.settled) - Number(b.settled))} nameOf={fullName}>
        {(workload) => (
          <p key={fullName(workload)} class="pair">
            <span>{fullName(workload)}</span>{" "}
            <span>
              <Icon name={workload.settled ? "check" : "clock"} /> <Prose text={workload.why ?? "settled"} />
            </span>
          </p>
        )}
      </Some>
    </div>
  );
}
