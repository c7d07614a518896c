import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Face } from "../../instruments/statement/Face";
import { Button } from "../../ui/Button";
import type { Ticket } from "../session/ticket";
import { apiFor } from "../session/token";
import styles from "./QuestionnaireOffer.module.css";

/** Under the closing message. Nothing is stored unless it is accepted. */
export function QuestionnaireOffer({ ticket }: { ticket: Ticket }) {
  const { t } = useTranslation("statement");
  const [stage, setStage] = useState<"offered" | "opening" | "failed" | "declined">("offered");

  async function accept() {
    setStage("opening");
    const { id, token, language } = await unwrap(
      apiFor(ticket.token).POST("/api/v1/sessions/{session_id}/questionnaire", {
        params: { path: { session_id: ticket.session } },
        signal: AbortSignal.timeout(15_000),
      }),
    );
    const here = ticket.here ? "1" : "0";
    const link = { session: id, token, lang: language, here, report: ticket.session };
    location.replace(`/run#${new URLSearchParams(link)}`);
  }

  if (stage === "declined") return null;
  return (
    <section className={styles.offer} aria-label={t("offer.question")}>
      <div className={styles.faces}>
        {[0, 2, 4].map((index) => (
          <Face key={index} index={index} />
        ))}
      </div>
      <p aria-live="polite">{stage === "failed" ? t("offer.failed") : t("offer.question")}</p>
      <div className={styles.answers}>
        <Button size="large" isDisabled={stage === "opening"} onPress={() => setStage("declined")}>
          {t("offer.decline")}
        </Button>
        <Button
          variant="primary"
          size="large"
          isPending={stage === "opening"}
          onPress={() => void accept().catch(() => setStage("failed"))}
        >
          {t("offer.accept")}
        </Button>
      </div>
    </section>
  );
}
