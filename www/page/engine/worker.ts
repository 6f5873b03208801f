import init from "#leeway";
import { messageOf } from "../words";
import type { Reply, Request } from "./client";
import { session } from "./session";

const loaded = init();
const reply: (reply: Reply) => void = self.postMessage.bind(self);

self.onmessage = async ({ data: { id, call, args } }: MessageEvent<Request>) => {
  try {
    await loaded;
    reply({ id, answer: await Reflect.apply(session[call], session, args) });
  } catch (error) {
    reply({ id, error: messageOf(error) });
  }
};
