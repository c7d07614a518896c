import i18next from "i18next";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../api/client";
import { newKey } from "../api/idempotency";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Card } from "../ui/Layout";
import { Notice } from "../ui/Notice";
import { api, Failure, useRequest } from "./api";
import { CodeField } from "./CodeField";
import { pupilLanguage } from "./language";
import { memberships } from "./memberships";

export interface Arrival {
  code?: string | null;
  returnCode?: string | null;
  /** The server no longer takes this device's token. */
  signedOut?: boolean;
}

type OnEnter = (token: string, isNew?: boolean) => void;

export function Entrance({ onEnter, ...arrival }: Arrival & { onEnter: OnEnter }) {
  const { t } = useTranslation("pupil");
  const [returning, setReturning] = useState(Boolean(arrival.returnCode || arrival.signedOut));
  const [code, setCode] = useState(arrival.returnCode ?? arrival.code ?? "");
  const [className, setClassName] = useState<string>();
  const [nickname, setNickname] = useState("");
  // If a reply is lost, the next tap on "Join" finds the same pupil.
  const [requestId] = useState(newKey);
  const request = useRequest();

  async function comeBack() {
    const body = { return_code: code };
    onEnter((await unwrap(api.POST("/api/v1/pupil/return", { body }))).token);
  }

  async function findClass() {
    const found = await unwrap(api.POST("/api/v1/pupil/class-preview", { body: { code } }));
    await i18next.changeLanguage(pupilLanguage(found.language));
    setClassName(found.name);
  }

  async function join() {
    const body = { code, nickname, request_id: requestId };
    onEnter((await unwrap(api.POST("/api/v1/pupil/join", { body }))).token, true);
  }

  const submit = () => request.run(returning ? comeBack : className ? join : findClass);
  // A code that came in the link needs no tap.
  const linkWaits = useRef(code !== "");
  useEffect(() => {
    if (linkWaits.current) submit();
    linkWaits.current = false;
  });

  function switchWay() {
    request.run(async () => {
      setReturning(!returning);
      setClassName(undefined);
      setCode("");
    });
  }

  // Whoever scans the same code again should go on as themselves, and not join twice.
  const known = memberships().filter((it) => !className || it.className === className);
  return (
    <>
      <h1>{className ?? (returning ? t("return.title") : t("join.title"))}</h1>
      {arrival.signedOut && <Notice tone="caution">{t("signedOut")}</Notice>}
      {known.map(({ token, name, className }) => (
        <Button key={token} variant="primary" size="large" onPress={() => onEnter(token)}>
          {t("continueAs", { name, className })}
        </Button>
      ))}
      <Card>
        <Form onSubmit={submit}>
          {className ? (
            <TextField
              key="nickname"
              label={t("join.nickname")}
              hint={t("join.nicknameHint")}
              value={nickname}
              onChange={setNickname}
              maxLength={40}
              autoComplete="off"
            />
          ) : (
            <CodeField
              key={String(returning)}
              label={returning ? t("return.code") : t("join.code")}
              hint={returning ? t("return.hint") : t("join.hint")}
              value={code}
              onChange={setCode}
            />
          )}
          <Failure error={request.error} />
          <Button
            type="submit"
            variant={known.length > 0 ? "secondary" : "primary"}
            size="large"
            isPending={request.isPending}
          >
            {className ? t("join.submit") : t("continue")}
          </Button>
        </Form>
      </Card>
      <Button variant="quiet" onPress={switchWay}>
        {returning ? t("join.instead") : t("return.instead")}
      </Button>
    </>
  );
}
