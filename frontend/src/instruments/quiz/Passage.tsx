import { useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Formatted } from "./content/Formatted";
import styles from "./Question.module.css";

/** Each question is mounted afresh, and the reader keeps their place. */
let place = { id: "", top: 0 };

export function Passage({ passage }: { passage: Schemas["Passage"] }) {
  const { t } = useTranslation("quiz");
  const { id = "" } = passage;
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (body.current && place.id === id) body.current.scrollTop = place.top;
  }, [id]);
  return (
    <details open className={styles.passage}>
      <summary>{t("passage")}</summary>
      <div
        ref={body}
        role="region"
        aria-label={t("passage")}
        tabIndex={0}
        onScroll={({ currentTarget }) => (place = { id, top: currentTarget.scrollTop })}
      >
        <Formatted shown={passage} />
      </div>
    </details>
  );
}
