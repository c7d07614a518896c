import { useQuery } from "@tanstack/react-query";
import { ArrowRightLeft } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { SelectField } from "../../ui/Field";
import { Facts } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { Confirmation } from "../../ui/Notice";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { asOption } from "./records";

interface Props {
  user: Schemas["User"];
  everyone: Schemas["User"][];
}

const HELD = ["test_takers", "classes", "studies"] as const;

export function HandOverButton(props: Props) {
  const { t } = useTranslation("sharing");
  const [isOpen, setOpen] = useState(false);
  const title = `${t("handOver.title")}: ${props.user.email}`;
  return (
    <>
      <Button variant="quiet" aria-label={title} onPress={() => setOpen(true)}>
        <ArrowRightLeft />
        {t("handOver.title")}
      </Button>
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <HandOver {...props} onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function HandOver({ user, everyone, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation("sharing");
  const [successor, setSuccessor] = useState("");
  const params = { path: { user_id: user.id } };
  const { data, error } = useQuery({
    queryKey: ["holdings", user.id],
    queryFn: () => unwrap(api.GET("/api/v1/users/{user_id}/holdings", { params })),
  });
  const body = { to_user_id: successor };
  const move = useChange(() =>
    unwrap(api.POST("/api/v1/users/{user_id}/hand-over", { params, body })),
  );
  const held = move.data ?? data;
  const canMove = data !== undefined && HELD.some((kind) => data[kind] > 0);
  const others = everyone.filter(({ id, active }) => active && id !== user.id);

  return (
    <>
      <p>{t("handOver.about")}</p>
      {!held && !error && <Loading />}
      {held && (
        <Facts facts={HELD.map((kind) => ({ label: t(`handOver.${kind}`), value: held[kind] }))} />
      )}
      {canMove && (
        <SelectField
          label={t("handOver.to")}
          options={[{ value: "", label: t("choose") }, ...others.map(asOption)]}
          value={successor}
          onChange={setSuccessor}
        />
      )}
      {move.isSuccess && <Confirmation>{t("handOver.done")}</Confirmation>}
      <ErrorNotice error={error ?? move.error} namespace="sharing" />
      <DialogActions>
        <Button onPress={onClose}>{t("common:close")}</Button>
        {canMove && (
          <Button
            variant="primary"
            isPending={move.isPending}
            isDisabled={!successor}
            onPress={() => move.mutate()}
          >
            {t("handOver.title")}
          </Button>
        )}
      </DialogActions>
    </>
  );
}
