/** The server refuses every change by a reader, so no screen offers them one. */

import type { ReactNode } from "react";

import { useMe } from "./useMe";

export const useIsReader = () => useMe().role === "reader";

export function NotForReaders({ children }: { children: ReactNode }) {
  return useIsReader() ? null : children;
}
