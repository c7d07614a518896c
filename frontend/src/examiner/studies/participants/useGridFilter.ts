import { useState } from "react";

import { useKept, useKeptKeys } from "../../shell/useKept";

const EVERYONE = { state: "", visit: "", offset: 0 };
// A search is part of someone's code, so it is held only for as long as this page is.
const searches = new Map<string, string>();

/** It is still set after a look at a participant, or at another tab. */
export function useGridFilter(studyId: string) {
  const name = `grid.${studyId}`;
  const key = useKeptKeys()(name);
  const [kept, keep] = useKept<typeof EVERYONE>(sessionStorage, name);
  const [search, setSearch] = useState(searches.get(key) ?? "");
  const filter = { ...(kept ?? EVERYONE), search };
  function setFilter({ search, ...rest }: typeof filter) {
    searches.set(key, search);
    setSearch(search);
    keep(rest);
  }
  return [filter, setFilter] as const;
}
