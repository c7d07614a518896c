import { useSuspenseQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { useMe } from "../access/useMe";
import { HandOverButton } from "../sharing/HandOverButton";
import { unwrap } from "../../api/client";
import { api } from "../api";
import { Confirm } from "../shell/Confirm";
import { Page } from "../shell/Page";
import { Invitations, InviteDialog } from "./Invitations";
import { usersQuery } from "./records";
import { RecoveryDialog } from "./RecoveryDialog";
import { SignInRules } from "./SignInRules";
import { AddUserDialog, EditUserDialog } from "./UserDialogs";

type User = Schemas["User"];

export default function ListScreen() {
  const { t } = useTranslation("users");
  const users = useSuspenseQuery(usersQuery).data;
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<"add" | "invite">();
  const close = () => setDialog(undefined);
  const wanted = search.trim().toLowerCase();
  const shown = users.filter(({ name, email }) =>
    [name, email].some((text) => text?.toLowerCase().includes(wanted)),
  );

  return (
    <Page
      title={t("title")}
      actions={
        <>
          <Button onPress={() => setDialog("add")}>{t("add")}</Button>
          <Button variant="primary" onPress={() => setDialog("invite")}>
            <Plus />
            {t("invitations.invite")}
          </Button>
        </>
      }
    >
      <SearchField label={t("search")} value={search} onChange={setSearch} />
      {shown.length === 0 ? (
        <EmptyState Icon={SearchX} text={t("noMatch", { search })} />
      ) : (
        <List label={t("title")}>
          {shown.map((user) => (
            <UserRow key={user.id} user={user} everyone={users} />
          ))}
        </List>
      )}
      <Invitations />
      <SignInRules users={users} />
      {dialog === "add" && <AddUserDialog onClose={close} />}
      {dialog === "invite" && <InviteDialog onClose={close} />}
    </Page>
  );
}

function UserRow({ user, everyone }: { user: User; everyone: User[] }) {
  const { t } = useTranslation("users");
  const [state, setState] = useState<"editing" | "recovering">();
  const close = () => setState(undefined);
  const isOwn = useMe().id === user.id;
  const details = [
    t(`roles.${user.role}`),
    user.name && user.email,
    user.totp_enabled && t("twoSteps"),
    user.signs_on && t("signsOn"),
  ];
  return (
    <ListRow
      title={user.name ?? user.email}
      badge={!user.active && <Badge>{t("inactive")}</Badge>}
      detail={details.filter(Boolean).join(" · ")}
      actions={
        <>
          {everyone.length > 1 && <HandOverButton user={user} everyone={everyone} />}
          {user.signs_on && (
            <Confirm
              label={t("unlink")}
              subject={user.email}
              variant="quiet"
              namespace="users"
              action={() =>
                unwrap(
                  api.DELETE("/api/v1/users/{user_id}/sign-on", {
                    params: { path: { user_id: user.id } },
                  }),
                )
              }
            >
              {t("unlinkText")}
            </Confirm>
          )}
          {user.active && !isOwn && (
            <Button
              variant="quiet"
              aria-label={`${t("recovery.title")}: ${user.email}`}
              onPress={() => setState("recovering")}
            >
              <KeyRound />
              {t("recovery.title")}
            </Button>
          )}
          <Button
            aria-label={`${t("common:edit")}: ${user.email}`}
            onPress={() => setState("editing")}
          >
            <Pencil />
            {t("common:edit")}
          </Button>
          {state === "editing" && <EditUserDialog user={user} onClose={close} />}
          {state === "recovering" && <RecoveryDialog user={user} onClose={close} />}
        </>
      }
    />
  );
}
