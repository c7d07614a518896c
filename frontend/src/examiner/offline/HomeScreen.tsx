import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { unlock } from "../../tablet/preparation";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Row } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { Entrance } from "../access/Entrance";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import styles from "./HomeScreen.module.css";
import { People } from "./People";
import { useTablet } from "./records";
import { UnsentTests } from "./UnsentTests";

const LOCKS_AFTER_MS = 3 * 60_000;

/** The examiner's screen with no network and no sign-in. */
export default function HomeScreen() {
  const { t } = useTranslation("offline");
  const { dayAndTime } = useDates();
  const tablet = useTablet();
  const [key, setKey] = useState<CryptoKey>();
  useEffect(() => key && whenLeftAlone(() => setKey(undefined)), [key]);

  if (!tablet) return <Loading />;
  const { preparation } = tablet;
  if (!preparation || !key) {
    return (
      <Entrance title={t("home.title")} intro={preparation ? undefined : t("home.notPrepared")}>
        {preparation && <PinForm onOpened={setKey} />}
        <UnsentTests tablet={tablet} />
        {/* A new page, since the server may have been upgraded. */}
        <a href="/tablets">{t("home.signIn")}</a>
      </Entrance>
    );
  }
  return (
    <main className={styles.home}>
      <Page
        title={t("home.title")}
        subtitle={t("home.until", {
          name: preparation.name,
          until: dayAndTime(preparation.expiresAt),
        })}
        actions={
          <Button onPress={() => setKey(undefined)}>
            <Lock /> {t("home.lock")}
          </Button>
        }
      >
        <UnsentTests tablet={tablet} />
        <People tablet={tablet} preparation={preparation} pinKey={key} />
      </Page>
    </main>
  );
}

function whenLeftAlone(act: () => void): () => void {
  const watching = new AbortController();
  let timer = setTimeout(act, LOCKS_AFTER_MS);
  function putOff() {
    clearTimeout(timer);
    timer = setTimeout(act, LOCKS_AFTER_MS);
  }
  for (const event of ["pointerdown", "keydown"]) addEventListener(event, putOff, watching);
  document.addEventListener("visibilitychange", act, watching);
  return () => {
    watching.abort();
    clearTimeout(timer);
  };
}

function PinForm({ onOpened }: { onOpened: (key: CryptoKey) => void }) {
  const { t } = useTranslation("offline");
  const [pin, setPin] = useState("");
  const { data, error, isPending, mutate } = useMutation({
    // Neither the PIN nor the key may stay in the cache of changes.
    gcTime: 0,
    async mutationFn() {
      const found = await unlock(pin);
      setPin("");
      if (!(found instanceof CryptoKey)) return found;
      onOpened(found);
      return null;
    },
  });
  return (
    <Form onSubmit={() => isPending || mutate()}>
      <TextField
        label={t("pin.label")}
        type="password"
        inputMode="numeric"
        autoComplete="off"
        value={pin}
        onChange={setPin}
        isRequired
      />
      {data && (
        <Notice tone="danger" role="alert">
          {data === "wrong"
            ? t("pin.wrong")
            : t("pin.wait", { count: Math.ceil(data.waitMs / 60_000) })}
        </Notice>
      )}
      <ErrorNotice error={error} />
      <Row>
        <Button type="submit" variant="primary" isPending={isPending}>
          {t("pin.open")}
        </Button>
      </Row>
    </Form>
  );
}
