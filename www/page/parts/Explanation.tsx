import type { Finding } from "../engine/session";
import { Prose } from "./Prose";

export function Explanation({ finding, withReason }: { finding: Finding; withReason?: boolean }) {
  const { message, hint, fixWithheld, why } = finding;
  const lines = [message, hint, fixWithheld && `no fix is offered: ${fixWithheld}`, withReason && why];
  return (
    <div class="explanation">
      {lines.map(
        (text, index) =>
          text && (
            <p key={index}>
              <Prose text={text} />
            </p>
          ),
      )}
    </div>
  );
}
