import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../words";
import { workspace } from "../workspace";
import { type Answer, ask, type Call } from "./client";
import type { Session } from "./session";

/** The worker's answer, asked anew whenever the arguments or the texts change. The last one stays meanwhile. */
export function useAnswer<C extends Call>(call: C, ...args: Parameters<Session[C]>) {
  const [state, setState] = useState<{ answer?: Answer<C>; error?: string }>({});
  const { analysis } = workspace.state;
  const question = JSON.stringify([call, args]);
  useEffect(() => {
    ask(call, ...args).then(
      (answer) => setState({ answer }),
      (error) => setState({ error: messageOf(error) }),
    );
    // oxlint-disable-next-line react/exhaustive-deps -- `question` compares the call and its arguments by value.
  }, [question, analysis]);
  return state;
}
