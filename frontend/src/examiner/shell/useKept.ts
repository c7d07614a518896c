import { useState } from "react";

import { fieldsOf } from "../../ui/useFields";
import { useMe } from "../access/useMe";

/** Gives each examiner's own key for a name. */
export function useKeptKeys(): (name: string) => string {
  const { id } = useMe();
  return (name) => `halfsplit.kept.${id}.${name}`;
}

function read<Value>(storage: Storage, key: string) {
  return JSON.parse(storage.getItem(key) ?? "null") as Value | null;
}

/**
 * State that outlives the screen, a reload and a lapsed sign-in. `null` clears it.
 * It stays on a device that is handed over, so it must hold nothing about a test-taker.
 */
export function useKept<Value>(storage: Storage, name: string) {
  const key = useKeptKeys()(name);
  const [value, setValue] = useState(() => read<Value>(storage, key));
  function keep(changed: Value | null) {
    setValue(changed);
    if (changed === null) storage.removeItem(key);
    else storage.setItem(key, JSON.stringify(changed));
  }
  return [value, keep] as const;
}

/** `useFields`, with the edits kept in this browser until `reset` is called. */
export function useKeptFields<Values extends object>(name: string, saved: Values) {
  const key = useKeptKeys()(name);
  const [edits, keep] = useKept<Partial<Values>>(localStorage, name);
  return fieldsOf(saved, edits ?? {}, (update) => {
    // Read again, since one event may change several fields.
    const next = update({ ...edits, ...read<Partial<Values>>(localStorage, key) });
    keep(Object.keys(next).length > 0 ? next : null);
  });
}
