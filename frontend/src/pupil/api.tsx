import { useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, createApi } from "../api/client";
import { Notice } from "../ui/Notice";

export const api = createApi({ credentials: "omit" });

/** Runs one request at a time. */
export function useRequest() {
  const [state, setState] = useState<{ isPending?: boolean; error?: unknown }>({});
  function run(request: () => Promise<void>) {
    if (state.isPending) return;
    setState({ isPending: true });
    request().then(
      () => setState({}),
      (error: unknown) => setState({ error }),
    );
  }
  return { ...state, run };
}

export function Failure({ error, namespace = "pupil" }: { error: unknown; namespace?: string }) {
  const { t } = useTranslation(namespace);
  if (!error) return null;
  const code = error instanceof ApiError ? error.code : "unreachable";
  return (
    <Notice tone="danger" role="alert">
      {t([`errors.${code}`, "errors.other"])}
    </Notice>
  );
}
