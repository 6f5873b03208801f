import type { Machine, Rollout, Wave } from "#leeway";
import { Callout, type Tone } from "../parts/Callout";
import { Assumptions, Card } from "../parts/Card";
import { Legend, Pod, Pods } from "../parts/Pods";
import { Prose } from "../parts/Prose";
import { Timeline } from "../parts/Timeline";
import { count, figure } from "../words";

const ENDINGS: Record<Rollout["ending"], [Tone, string]> = {
  completes: ["good", "Completes"],
  held: ["info", "Held on purpose"],
  stuck: ["bad", "Gets stuck"],
};

export function RolloutCard(rollout: Rollout) {
  const { ending, why, waves, desired, replaced, mostPods, fewestReady, deleteByHand } = rollout;
  const noun = waves[0]?.machines ? "machine" : "pod";
  const last = waves.length - 1;
  const [tone] = ENDINGS[ending];
  return (
    <Card of={rollout} verdict={ENDINGS[ending]}>
      <p class="lead">
        It replaces {figure(replaced)} of {count(desired, noun)}, with at most {figure(mostPods)} at once and at least{" "}
        {figure(fewestReady)} ready.
      </p>
      <Callout
        tone={tone}
        title={why && (last ? `It stops at wave ${figure(waves.length)}` : "It stops at once")}
        text={why && `${why}.`}
      >
        {deleteByHand.length > 0 && (
          <p>
            <Prose text={`Delete by hand: \`${deleteByHand.join("`, `")}\`.`} />
          </p>
        )}
      </Callout>
      <Timeline
        noun="Wave"
        steps={waves}
        start={why ? last : 0}
        draw={(wave, index) => ({
          bar: [
            ["new", wave.new],
            ["old", wave.old],
          ],
          label: figure(index + 1),
          stuck: ending === "stuck" && index === last,
        })}
      >
        {(wave) => <Stage {...wave} />}
      </Timeline>
      <Assumptions of={rollout.assumptions} />
    </Card>
  );
}

function Stage(wave: Wave) {
  return (
    <div class="stage">
      {wave.machines ? (
        <Machines machines={wave.machines} />
      ) : (
        <div class="flock">
          <Pods look="old" number={wave.old} />
          <Pods look="new" number={wave.new} />
        </div>
      )}
      <Legend
        entries={[
          ["old", wave.old, "old"],
          ["new", wave.new, "new"],
          ["evicted", wave.ready, "ready"],
        ]}
      />
      {!wave.machines && wave.updated?.length ? <p class="muted">New ordinals: {wave.updated.join(", ")}</p> : null}
    </div>
  );
}

function Machines({ machines }: { machines: Machine[] }) {
  const indexes = [...new Set(machines.map(({ index }) => index))].toSorted((a, b) => a - b);
  return (
    <div class="bins">
      {indexes.map((index) => (
        <div key={index} class="bin">
          <b>{index < 0 ? "No index" : `Index ${index}`}</b>
          <ul class="roll">
            {machines
              .filter((machine) => machine.index === index)
              .map(({ name, domain, upToDate, ready, deleting }) => (
                <li key={name} title={name}>
                  <Pod look={upToDate ? "new" : "old"} />
                  <div>
                    {upToDate ? "New" : "Old"}, {deleting ? "being deleted" : ready ? "ready" : "not ready"}
                    <p class="muted">{domain}</p>
                  </div>
                </li>
              ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
