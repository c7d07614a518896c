import { useQuery } from "@tanstack/react-query";
import { Share2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { SelectField } from "../../ui/Field";
import { Hint } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Loading } from "../../ui/Loading";
import { Badge } from "../../ui/Notice";
import { useIsReader } from "../access/readers";
import { useChange } from "../api";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { asOption, type Kind, sharingOf, sharingQuery } from "./records";

type Colleague = Schemas["Colleague"];

interface Props {
  kind: Kind;
  id: string;
}

export function SharingButton(props: Props) {
  const { t } = useTranslation("sharing");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onPress={() => setOpen(true)}>
        <Share2 />
        {t("title")}
      </Button>
      {isOpen && <SharingDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function SharingDialog({ kind, id, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation("sharing");
  const { data, error } = useQuery(sharingQuery(kind, id));
  const [chosen, setChosen] = useState("");
  const { change } = sharingOf(kind, id);
  // The next colleague may have been chosen while this one was being saved.
  const save = useChange(change, (_, { user_id }) =>
    setChosen((now) => (now === user_id ? "" : now)),
  );
  // An owner may have been made a reader since.
  const isReader = useIsReader();
  const canManage = data?.can_manage && !isReader;
  const hasIt = (user: Colleague) => user.access !== "none" || user.inherited;
  const holders = data?.colleagues.filter(hasIt) ?? [];
  const others = data?.colleagues.filter((user) => !hasIt(user)) ?? [];

  function actions(user: Colleague) {
    const subject = user.name ?? user.email;
    if (!canManage || user.access !== "shared") return <></>;
    return (
      <>
        {data?.takes_owner && user.active && (
          <Confirm
            label={t("makeOwner")}
            subject={subject}
            variant="quiet"
            namespace="sharing"
            action={() => change({ user_id: user.id, access: "owner" })}
          >
            {t("makeOwnerText")}
          </Confirm>
        )}
        <Button
          aria-label={`${t("remove")}: ${subject}`}
          onPress={() => save.mutate({ user_id: user.id, access: "none" })}
        >
          {t("remove")}
        </Button>
      </>
    );
  }

  return (
    <Dialog title={t("title")} onClose={onClose}>
      <p>{t(`about.${kind}`)}</p>
      {!data && !error && <Loading />}
      {holders.length > 0 && (
        <List label={t("holders")}>
          {holders.map((user) => (
            <ListRow
              key={user.id}
              title={user.name ?? user.email}
              badge={!user.active && <Badge>{t("inactive")}</Badge>}
              detail={t(`access.${user.inherited ? "inherited" : user.access}`)}
              actions={actions(user)}
            />
          ))}
        </List>
      )}
      {canManage && others.length > 0 && (
        <SelectField
          label={t("colleague")}
          options={[{ value: "", label: t("choose") }, ...others.map(asOption)]}
          value={chosen}
          onChange={setChosen}
        />
      )}
      {data && <Hint>{t(canManage ? "linksEnd" : "askOwner")}</Hint>}
      <ErrorNotice error={error ?? save.error} namespace="sharing" />
      <DialogActions>
        <Button onPress={onClose}>{t("common:close")}</Button>
        {canManage && others.length > 0 && (
          <Button
            variant="primary"
            isPending={save.isPending}
            isDisabled={!chosen}
            onPress={() => save.mutate({ user_id: chosen, access: "shared" })}
          >
            {t("share")}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
