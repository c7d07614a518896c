import { useState } from "react";

/** Plain data is compared by content, and anything else, such as a file, by identity. */
export function areEqual(first: unknown, second: unknown): boolean {
  if (!isPlain(first) || !isPlain(second)) return Object.is(first, second);
  const names = Object.keys({ ...first, ...second });
  return names.every((name) => areEqual(first[name], second[name]));
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || (value instanceof Object && value.constructor === Object);
}

/** The members of `after` that differ from those of `before`. */
export function changed<Body extends object>(before: Body, after: Body): Partial<Body> {
  const differing = Object.entries(after).filter(
    ([name, value]) => !areEqual(before[name as keyof Body], value),
  );
  return Object.fromEntries(differing) as Partial<Body>;
}

type SetEdits<Values> = (update: (earlier: Partial<Values>) => Partial<Values>) => void;

/** `useFields`, for edits that are held elsewhere. */
export function fieldsOf<Values extends object>(
  saved: Values,
  edits: Partial<Values>,
  setEdits: SetEdits<Values>,
) {
  const values = { ...saved, ...edits };
  function bind<Name extends keyof Values>(name: Name) {
    const onChange = (value: Values[Name]) =>
      setEdits((earlier) => changed(saved, { ...saved, ...earlier, [name]: value }));
    return { value: values[name], onChange };
  }
  const form = {
    isEdited: !areEqual(saved, values),
    /** What to send, so that saving never undoes a colleague's change to another field. */
    changes: <Body extends object = Values>(
      toBody = (fields: Values) => fields as object as Body,
    ) => changed(toBody(saved), toBody(values)),
    reset: () => setEdits(() => ({})),
  };
  return [values, bind, form] as const;
}

/**
 * A form's values, and `bind(name)` for the `value` and `onChange` of the field with each.
 * Only the edits are held, so a field that was not touched follows `saved`.
 */
export function useFields<Values extends object>(saved: Values) {
  const [edits, setEdits] = useState<Partial<Values>>({});
  return fieldsOf(saved, edits, setEdits);
}
