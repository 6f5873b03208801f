import { capital } from "../words";

/** One of the engine's messages: it starts with a capital here, and what stands in backticks is code. */
export function Prose({ text }: { text: string }) {
  const parts = capital(text).split("`");
  return <span>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>;
}
