import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../api/client";
import { api, Failure, useRequest } from "../pupil/api";
import { CodeField } from "../pupil/CodeField";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Card } from "../ui/Layout";

/** For whoever has a printed slip, and no camera to scan it with. */
export function Entry() {
  const { t } = useTranslation("visit");
  const [code, setCode] = useState("");
  const request = useRequest();
  async function enter() {
    const { token } = await unwrap(api.POST("/api/v1/visit/entry", { body: { code } }));
    location.replace(`/visit#${token}`);
  }
  return (
    <Card>
      <Form onSubmit={() => request.run(enter)}>
        <CodeField label={t("entry.code")} hint={t("entry.hint")} value={code} onChange={setCode} />
        <Failure error={request.error} namespace="visit" />
        <Button type="submit" variant="primary" size="large" isPending={request.isPending}>
          {t("entry.open")}
        </Button>
      </Form>
    </Card>
  );
}
