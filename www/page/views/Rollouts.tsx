import type { ObjectName } from "#leeway";
import { useState } from "preact/hooks";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout } from "../parts/Callout";
import { Empty } from "../parts/Card";
import { Check, Some, usePick } from "../parts/Controls";
import { fullName } from "../words";
import { workspace } from "../workspace";
import { RolloutCard } from "./RolloutCard";

const rolls = ({ kind }: ObjectName) => /^(Deployment|(Stateful|Daemon|Clone|ControlPlaneMachine)Set)$/.test(kind);

export function Rollouts({ subjects, changed }: Analysis) {
  return changed.some(rolls) ? <Played /> : <Invitation workloads={subjects.filter(rolls)} />;
}

function Invitation({ workloads }: { workloads: ObjectName[] }) {
  const [workload, picker] = usePick("Workload", workloads, fullName);
  return (
    <Empty
      title="No change to play"
      text="Put the next version of a workload in the Change pane, and see it roll out wave by wave."
    >
      {workloads.length > 0 && (
        <div class="controls">
          {picker}
          <button class="primary" onClick={() => workload && void workspace.startChange(workload)}>
            Start from this one
          </button>
        </div>
      )}
    </Empty>
  );
}

function Played() {
  const [neverReady, setNeverReady] = useState(false);
  const { answer, error } = useAnswer("rollout", neverReady);
  return (
    <>
      <div class="controls">
        <Check label="The new pods never turn ready" value={neverReady} onChange={setNeverReady} />
        <button class="link" onClick={() => workspace.showPane("change")}>
          Edit the change
        </button>
      </div>
      <Callout tone="bad" text={error} />
      <Some of={answer?.refused ?? []} nameOf={({ message }) => message}>
        {({ object, field, message, hint }) => (
          <Callout
            key={field + message}
            tone="bad"
            title={`The cluster would refuse ${object ? fullName(object) : "it"}`}
            text={`\`${field}\`: ${message}; ${hint}`}
          />
        )}
      </Some>
      <Some of={answer?.rollouts ?? []} nameOf={fullName}>
        {(rollout) => <RolloutCard key={fullName(rollout) + rollout.ending} {...rollout} />}
      </Some>
    </>
  );
}
