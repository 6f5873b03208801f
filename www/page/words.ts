import type { ObjectName } from "#leeway";

export const figure = (number: number) => number.toLocaleString("en");
export const count = (number: number, noun: string) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const fullName = ({ kind, namespace, name }: ObjectName) => `${kind} ${namespace}/${name}`;
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
