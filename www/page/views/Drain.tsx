import type { DrainCause, DrainStep } from "#leeway";
import { useState } from "preact/hooks";
import type { Answer } from "../engine/client";
import type { Analysis } from "../engine/session";
import { useAnswer } from "../engine/useAnswer";
import { Callout } from "../parts/Callout";
import { Assumptions, Empty } from "../parts/Card";
import { Check, Some, usePick } from "../parts/Controls";
import { Legend, Pod } from "../parts/Pods";
import { Prose } from "../parts/Prose";
import { Timeline } from "../parts/Timeline";
import { count, figure, fullName } from "../words";

const EVERY_NODE = "Every node in turn";

export function Drain({ nodes }: Analysis) {
  const [node = EVERY_NODE, picker] = usePick("Drain", [EVERY_NODE, ...nodes], String);
  const [force, setForce] = useState(false);
  const { answer, error } = useAnswer("drain", node === EVERY_NODE ? undefined : [node], force);
  if (answer?.steps.length === 0) {
    return (
      <Empty
        title="Nothing to drain"
        text="Add workloads and their budgets, or a snapshot from `kubectl get nodes,pods,deploy,rs,sts,ds,pdb -A -o yaml`."
      />
    );
  }
  return (
    <>
      <div class="controls">
        {picker}
        <Check label="Also evict pods that have no controller" value={force} onChange={setForce} />
      </div>
      {answer ? <Played key={node} {...answer} /> : <Callout tone="bad" text={error} />}
    </>
  );
}

function Played({ completes, rounds, causes, steps, isCut, workloads, assumptions }: Answer<"drain">) {
  return (
    <div class="card">
      {completes ? (
        <Callout
          tone="good"
          title="The drain ends"
          text={
            rounds ? `It waits for replacements ${count(rounds, "time")}.` : "Every pod can be evicted in its turn."
          }
        />
      ) : (
        <Some of={causes} nameOf={({ namespace, why }) => `${namespace} ${why}`} most={3}>
          {(cause) => <Cause key={cause.namespace + cause.why} {...cause} />}
        </Some>
      )}
      <Timeline
        noun="Step"
        steps={steps}
        start={steps.findIndex(({ blocked }) => blocked)}
        draw={(step) => ({
          bar: [
            ["evicted", step.evicted],
            ["waiting", step.waiting],
            ["blocked", step.blocked],
          ],
          label: step.node || (step.pods[0]?.pod.split("/").at(-1) ?? ""),
          stuck: step.blocked > 0,
        })}
      >
        {(step) => <Step {...step} />}
      </Timeline>
      {isCut && (
        <p class="footnote">The timeline ends after {count(steps.length, "step")}. Pick a node to see the others.</p>
      )}
      {workloads.length > 0 && <h3>The fewest ready pods on the way</h3>}
      <Some of={workloads} nameOf={fullName}>
        {(workload) => (
          <p key={fullName(workload)} class="pair">
            <span>{fullName(workload)}</span>{" "}
            <b>
              {figure(workload.fewestReady)} of {figure(workload.ready)}
            </b>
          </p>
        )}
      </Some>
      <Assumptions of={assumptions} />
    </div>
  );
}

function Cause({ kubectl, namespace, pods, nodes, why, remedy }: DrainCause) {
  const who = count(pods, "pod") + (namespace && ` in ${namespace}`);
  const title = `The drain ${kubectl}: ${who} cannot leave${nodes ? ` ${count(nodes, "node")}` : ""}`;
  return (
    <Callout tone="bad" title={title} text={`${why}.`}>
      <p>
        <Prose text={`To free ${pods === 1 ? "it" : "them"}, ${remedy}.`} />
      </p>
    </Callout>
  );
}

function Step({ node, round, evicted, waiting, blocked, pods }: DrainStep) {
  const left = evicted + waiting + blocked - pods.reduce((sum, pod) => sum + pod.count, 0);
  return (
    <div class="stage">
      <p>
        {!node ? (
          "With no pods in the input, each replica is taken to be on a node of its own."
        ) : round ? (
          <>
            Replacements have turned ready, and kubectl tries <b>{node}</b> again.
          </>
        ) : (
          <>
            kubectl cordons <b>{node}</b> and asks to evict its pods.
          </>
        )}
      </p>
      <ul class="roll">
        {pods.map(({ pod, count: number, fate, why }, index) => (
          <li key={index}>
            <Pod look={fate} />
            <div>
              <code>{pod}</code> {number > 1 && `× ${figure(number)} `}
              <b>{fate}</b>
              {why && (
                <p class="muted">
                  <Prose text={why} />
                </p>
              )}
            </div>
          </li>
        ))}
        {left > 0 && <li class="muted">And {figure(left)} more.</li>}
      </ul>
      <Legend
        entries={[
          ["evicted", evicted, "evicted"],
          ["waiting", waiting, "waiting"],
          ["blocked", blocked, "blocked"],
        ]}
      />
    </div>
  );
}
