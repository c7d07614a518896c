import { useTranslation } from "react-i18next";

import { ApiError } from "../api/client";
import { Failure } from "../pupil/api";
import { Button } from "../ui/Button";

/** In place of a page that could not be read. */
export function Unavailable({ error, retry }: { error: unknown; retry: () => void }) {
  const { t } = useTranslation("visit");
  const isFinal = error instanceof ApiError && error.code === "not_found";
  return (
    <>
      <h1>{t("title")}</h1>
      <Failure error={error} namespace="visit" />
      {!isFinal && <Button onPress={retry}>{t("retry")}</Button>}
    </>
  );
}
