// Calls the worker as if it were a set of asynchronous functions. They run in the order in which they are made.
import type { Session } from "./session";

export type Call = keyof Session;
export type Answer<C extends Call> = Awaited<ReturnType<Session[C]>>;
export type Request = { id: number; call: Call; args: unknown[] };
export type Reply = { id: number; answer?: unknown; error?: string };

const worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
const waiting = new Map<number, (reply: Reply) => void>();
let lastId = 0;
let failure: string | undefined;

worker.onerror = () => {
  failure = "the engine could not be loaded; reload the page";
  for (const [id, resolve] of waiting) resolve({ id, error: failure });
};

worker.onmessage = ({ data }: MessageEvent<Reply>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
};

export async function ask<C extends Call>(call: C, ...args: Parameters<Session[C]>): Promise<Answer<C>> {
  if (failure) throw new Error(failure);
  const request: Request = { id: ++lastId, call, args };
  const reply = new Promise<Reply>((resolve) => waiting.set(request.id, resolve));
  worker.postMessage(request);
  const { answer, error } = await reply;
  if (error !== undefined) throw new Error(error);
  return answer as Answer<C>;
}
