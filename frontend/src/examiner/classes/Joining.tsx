import { useQuery } from "@tanstack/react-query";
import { Presentation } from "lucide-react";
import { useState } from "react";
import { Dialog, Heading, Modal } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Card, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { ReadableCode } from "../../ui/ReadableCode";
import { QrCode, ShareLink } from "../../ui/ShareLink";
import { Switch } from "../../ui/Switch";
import { api, useChange } from "../api";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { isLocal } from "../shell/links";
import { addressOf } from "../shell/Slips";
import styles from "./Joining.module.css";
import { changeClass, classQuery, ofClass, type SchoolClass } from "./records";

const WATCH_INTERVAL_MS = 4000;

export function Joining({ schoolClass }: { schoolClass: SchoolClass }) {
  const { t } = useTranslation("classes");
  const { id, join_code, join_link, joining_open } = schoolClass;
  const [isProjecting, setProjecting] = useState(false);
  const open = useChange((joining_open: boolean) => changeClass(id, { joining_open }));
  return (
    <Card title={t("joining.title")}>
      <p className={styles.address}>{t("joining.how", { address: addressOf(join_link) })}</p>
      <Row>
        <ReadableCode code={join_code} />
        <Button variant="primary" onPress={() => setProjecting(true)}>
          <Presentation />
          {t("joining.project")}
        </Button>
      </Row>
      {isLocal(join_link) && <Notice tone="caution">{t("joining.local")}</Notice>}
      <Switch
        label={t("joining.open")}
        hint={t("joining.openHint")}
        isSelected={open.isPending ? open.variables : joining_open}
        onChange={open.mutate}
      />
      <ErrorNotice error={open.error} />
      <Disclosure title={t("joining.link")}>
        <ShareLink link={join_link} />
        <Row>
          <Confirm
            label={t("joining.renew")}
            namespace="classes"
            action={() => unwrap(api.POST("/api/v1/classes/{class_id}/join-code", ofClass(id)))}
          >
            {t("joining.renewText")}
          </Confirm>
        </Row>
      </Disclosure>
      {isProjecting && (
        <Projection schoolClass={schoolClass} onClose={() => setProjecting(false)} />
      )}
    </Card>
  );
}

/** Fills the screen, so that the class sees no names and no results. It speaks their language. */
function Projection({ schoolClass, onClose }: { schoolClass: SchoolClass; onClose: () => void }) {
  const { id, name, language, join_code, join_link, pupil_count } = schoolClass;
  const { t } = useTranslation("classes", { lng: language, useSuspense: false });
  const own = useTranslation().t;
  useQuery({ ...classQuery(id), refetchInterval: WATCH_INTERVAL_MS });
  return (
    <Modal isOpen onOpenChange={onClose} className={styles.screen}>
      <Dialog className={styles.projection}>
        <QrCode link={join_link} />
        <div lang={language}>
          <Heading slot="title">{name}</Heading>
          <p>{t("joining.scan")}</p>
          <strong>{addressOf(join_link)}</strong>
          <ReadableCode code={join_code} />
          <p role="status">{t("pupilCount", { count: pupil_count })}</p>
        </div>
        <Button onPress={onClose}>{own("close")}</Button>
      </Dialog>
    </Modal>
  );
}
