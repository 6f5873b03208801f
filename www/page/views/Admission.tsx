import type { ObjectName, Operation } from "#leeway";
import { useState } from "preact/hooks";
import policies from "../../../policies/admission.yaml?raw";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout } from "../parts/Callout";
import { Card, Empty } from "../parts/Card";
import { Copyable } from "../parts/Code";
import { Choice, Some, usePick } from "../parts/Controls";
import { count, fullName } from "../words";
import { workspace } from "../workspace";

export function Admission({ subjects, changed, findings }: Analysis) {
  const all = [...new Map([...subjects, ...changed].map((name) => [fullName(name), name])).values()];
  const suspect = findings.find(({ object }) => object)?.object;
  const [subject, picker] = usePick("Object", all, fullName, suspect ? fullName(suspect) : "");
  const [operation, setOperation] = useState<Operation>("CREATE");
  const { answer: settings } = useAnswer("settings");
  const isChanged = changed.some((name) => subject && fullName(name) === fullName(subject));
  return (
    <>
      {all.length ? (
        <div class="controls">
          {picker}
          <Choice<Operation>
            label="Sent as"
            options={[
              ["CREATE", "a create"],
              ["UPDATE", "an update"],
            ]}
            value={operation}
            onPick={setOperation}
          />
        </div>
      ) : (
        <Empty
          title="Nothing to admit"
          text="Add a budget, a spread, a workload or an autoscaler to see the policy's verdict on it."
        />
      )}
      {subject && <Verdict key={fullName(subject)} subject={subject} operation={operation} isChanged={isChanged} />}
      <div class="card">
        <div class="heading">
          <h2>Enforce this with Kubewarden</h2>
          <button onClick={() => workspace.showPane("settings")}>Edit the settings</button>
        </div>
        <Copyable
          title="ClusterAdmissionPolicies with your settings"
          text={policies.replace("settings: {}", () => `settings: ${JSON.stringify(settings ?? {})}`)}
        />
      </div>
    </>
  );
}

function Verdict({ subject, operation, isChanged }: { subject: ObjectName; operation: Operation; isChanged: boolean }) {
  const { answer, error } = useAnswer("trial", subject, operation);
  if (!answer) return <Callout tone="warn" text={error} />;
  const { status, warnings = [] } = answer.response;
  const allowed = warnings.length ? `Allowed, with ${count(warnings.length, "warning")}` : "Allowed";
  return (
    <Card
      of={subject}
      verdict={status ? ["bad", `Denied with ${status.code}`] : [warnings.length ? "warn" : "good", allowed]}
    >
      <p class="muted">
        It is sent as the {isChanged ? "Change" : "Manifests"} pane has it, to a cluster that holds the other manifests.
        {operation === "UPDATE" && " An update is judged only on the hazards that it introduces."}
      </p>
      <Some of={status?.details.causes ?? []} nameOf={({ message }) => message}>
        {({ message }) => <Callout key={message} tone="bad" text={message} />}
      </Some>
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn" text={warning} />
      ))}
      {operation === "UPDATE" && !isChanged && (
        <div class="controls">
          <button onClick={() => void workspace.startChange(subject)}>Edit a copy in the Change pane</button>
        </div>
      )}
    </Card>
  );
}
