import type { BudgetDetail } from "#leeway";
import { Icon } from "../parts/Icon";
import { count, figure } from "../words";

/** A budget's room against the size of its workloads. */
export function RoomChart({ roomBySize, sizes: { floor, ceiling }, selected }: BudgetDetail) {
  if (!roomBySize.length) return null;
  const most = Math.max(1, ...roomBySize.map(({ room }) => room));
  const range =
    floor < ceiling
      ? `the autoscaler's range, ${figure(floor)} to ${count(ceiling, "pod")}`
      : `${count(floor, "pod")}, and if there were more`;
  return (
    <figure class="chart">
      <figcaption>
        <h3>How many may go at each size</h3>
        <span class="muted">For {range}</span>
      </figcaption>
      <ol tabIndex={0} aria-label="Room by size">
        {roomBySize.map(({ pods, room, blocks, inRange }, index) => (
          <li
            key={index}
            class={inRange ? "" : "beyond"}
            aria-current={pods === selected}
            aria-label={`${count(pods, "pod")}: ${blocks ? "blocks" : `room for ${room}`}`}
          >
            {blocks ? (
              <span class="plot blocks">
                <Icon name="cross" />
              </span>
            ) : (
              <span class="plot">
                {figure(room)}
                <span style={{ height: `${(75 * room) / most}%` }} />
              </span>
            )}
            <span class="tick">{figure(pods)}</span>
          </li>
        ))}
      </ol>
      <p class="axis muted">
        <span>Pods; the present size is ringed</span>
        {roomBySize.some(({ blocks }) => blocks) && (
          <span>
            <Icon name="cross" /> blocks every drain
          </span>
        )}
      </p>
    </figure>
  );
}
