import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Card, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { api } from "../api";
import { sharingQuery } from "../sharing/records";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import type { TestTaker } from "../test-takers/records";

export function PersonalData({ taker }: { taker: TestTaker }) {
  const { t } = useTranslation("privacy");
  const { data: sharing, error } = useQuery(sharingQuery("testTaker", taker.id));
  const [isErasing, setErasing] = useState(false);
  const params = { path: { test_taker_id: taker.id } };
  const save = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/test-takers/{test_taker_id}/export", { params, parseAs: "blob" })),
  });
  return (
    <Card title={t("personal.title")}>
      {sharing && <Hint>{t(sharing.can_manage ? "personal.about" : "personal.askOwner")}</Hint>}
      {sharing?.can_manage && (
        <Row>
          <Button isPending={save.isPending} onPress={() => save.mutate()}>
            <Download />
            {t("personal.download")}
          </Button>
          <NotForReaders>
            <Button onPress={() => setErasing(true)}>
              <Trash2 />
              {t("erase.open")}
            </Button>
          </NotForReaders>
        </Row>
      )}
      <ErrorNotice error={error ?? save.error} />
      {isErasing && <EraseDialog taker={taker} onClose={() => setErasing(false)} />}
    </Card>
  );
}

const comparable = (code: string) => code.normalize("NFKC").replace(/\s/g, "").toLowerCase();

function EraseDialog({ taker, onClose }: { taker: TestTaker; onClose: () => void }) {
  const { t } = useTranslation("privacy");
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const params = { path: { test_taker_id: taker.id } };
  // Not `useChange`, which would read this screen again and find nobody.
  const erase = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/test-takers/{test_taker_id}", { params })),
    onSuccess: () => navigate({ to: "/erased", replace: true }),
  });
  return (
    <FormDialog
      title={`${t("erase.open")}: ${taker.code}`}
      change={erase}
      submitLabel={t("erase.confirm")}
      isDestructive
      onSubmit={() => erase.mutate()}
      onClose={onClose}
    >
      <Notice tone="caution">{t("erase.what", { number: taker.session_count })}</Notice>
      <p>{t("erase.remains")}</p>
      <TextField
        label={t("erase.typeCode")}
        value={typed}
        onChange={setTyped}
        validate={(text) =>
          comparable(text) === comparable(taker.code) ? null : t("erase.differs")
        }
        autoComplete="off"
        isRequired
      />
    </FormDialog>
  );
}
