import { useState } from "preact/hooks";
import { PANES } from "./draft/format";
import type { Analysis, Finding } from "./engine/session";
import { Explanation } from "./parts/Explanation";
import { Icon } from "./parts/Icon";
import { Prose } from "./parts/Prose";
import { capital, count, figure, fullName } from "./words";
import { workspace } from "./workspace";

const ICONS = { invalid: "barred", error: "error", warning: "warning", note: "note" } as const;
/** The browser's work on each key grows with the page, so the list starts short. */
const ROWS_AT_FIRST = 20;
const paneOf = (file?: string) => PANES.find((pane) => pane === file) ?? "manifests";

export function Findings() {
  const { analysis, busy } = workspace.state;
  return (
    <section class="findings" aria-labelledby="findings" aria-busy={busy || !analysis}>
      <div class="summary">
        <h2 id="findings">{analysis ? count(analysis.total, "finding") : "Findings"}</h2>
        <p class="muted">{busy || !analysis ? "Checking…" : tally(analysis)}</p>
      </div>
      {analysis && <List {...analysis} />}
    </section>
  );
}

function tally({ objects, skipped, silenced, milliseconds }: Analysis) {
  const checked = `${count(objects, "object")} checked in ${figure(Math.ceil(milliseconds))} ms`;
  const rest = [skipped && `${count(skipped, "document")} skipped`, silenced && `${figure(silenced)} silenced`];
  return [checked, ...rest].filter(Boolean).join(", ");
}

function List({ findings, total, objects, notChecked }: Analysis) {
  const [isLong, setLong] = useState(false);
  const rows = isLong ? findings : findings.slice(0, ROWS_AT_FIRST);
  return (
    <ul>
      {rows.map((finding, index) => (
        <Row key={index} finding={finding} />
      ))}
      {rows.length < findings.length && (
        <li>
          <button class="link" onClick={() => setLong(true)}>
            Show more
          </button>
        </li>
      )}
      {isLong && total > findings.length && (
        <li class="muted">And {figure(total - findings.length)} more, which the command lists.</li>
      )}
      {total === 0 && objects === 0 && <li class="muted">There are no Kubernetes objects to check.</li>}
      {total === 0 && objects > 0 && (
        <li class="clear">
          <Icon name="check" /> Nothing is wrong in what was checked.
        </li>
      )}
      {notChecked.length > 0 && (
        <li>
          <details class="muted">
            <summary>{count(notChecked.length, "check")} lacked the input to run</summary>
            {notChecked.map(({ rule, reason }) => (
              <p key={rule + reason}>
                <Prose text={`\`${rule}\`: ${reason}`} />
              </p>
            ))}
          </details>
        </li>
      )}
    </ul>
  );
}

function Row({ finding }: { finding: Finding }) {
  const { severity, rule, object, line, fix, why } = finding;
  const pane = paneOf(finding.file);
  const place = [pane !== "manifests" && pane, line && `line ${line}`].filter(Boolean).join(", ");
  return (
    <li class={`finding ${severity}`}>
      <div class="row">
        <strong class="severity">
          <Icon name={ICONS[severity]} /> {capital(severity)}
        </strong>
        {object && <span>{fullName(object)}</span>}
        <button class="link" onClick={() => workspace.showPane(pane, finding)}>
          {capital(place)}
        </button>
      </div>
      <Explanation finding={finding} />
      <div class="row">
        {fix && (
          <button class="primary" onClick={() => workspace.editors[paneOf(fix.file)].apply(fix)}>
            <Prose text={`Fix: ${fix.title}`} />
          </button>
        )}
        {why && (
          <details class="muted">
            <summary>Why it matters</summary>
            <Prose text={why} />
          </details>
        )}
        <span class="rule">{rule}</span>
      </div>
    </li>
  );
}
