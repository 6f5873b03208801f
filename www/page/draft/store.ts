// The draft lives in IndexedDB, since a snapshot outgrows localStorage and a worker cannot reach that.
import { type Draft, readDraft, VERSION } from "./format";

const STORE = "drafts";
const KEY = "draft";

async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open("leeway", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = database.transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function saveDraft(draft: Draft): Promise<void> {
  await transact("readwrite", (store) => store.put({ version: VERSION, ...draft }, KEY));
}

export async function loadDraft(): Promise<Draft | undefined> {
  const stored = await transact<{ version?: unknown } | undefined>("readonly", (store) => store.get(KEY));
  return stored && readDraft(stored.version, stored);
}
