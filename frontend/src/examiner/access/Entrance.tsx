import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { languageNames, languages } from "../../i18n/languages";
import { Button } from "../../ui/Button";
import { Logo } from "../../ui/Logo";
import { showLanguage, useLanguage } from "../shell/language";
import { useTabTitle } from "../shell/Page";
import styles from "./Entrance.module.css";

/** The frame of a screen that is shown before sign-in. */
export function Entrance(props: { title: string; intro?: string; children: ReactNode }) {
  const { t } = useTranslation("shell");
  const current = useLanguage();
  useTabTitle(props.title);
  return (
    <div className={styles.entrance}>
      <header className={styles.cover}>
        <Halvings />
        <p>{t("tagline")}</p>
      </header>
      <main className={styles.content}>
        <div className={styles.top}>
          <Logo />
          <div role="group" aria-label={t("language")} className={styles.languages}>
            {languages.map((language) => (
              <Button
                key={language}
                variant="quiet"
                aria-pressed={language === current}
                onPress={() => showLanguage(language)}
              >
                <span lang={language}>{languageNames[language]}</span>
              </Button>
            ))}
          </div>
        </div>
        <div className={styles.heading}>
          <h1>{props.title}</h1>
          {props.intro && <p>{props.intro}</p>}
        </div>
        {props.children}
      </main>
    </div>
  );
}

/** The half-split rule: each answer leaves half of what was still possible. */
function Halvings() {
  const point = (turn: number) =>
    `${100 * Math.sin(2 * Math.PI * turn)} ${-100 * Math.cos(2 * Math.PI * turn)}`;
  const fills = ["#1f6f71", "#3b8c89", "#6db3ab", "#a9d4ca", "#f7f4ed"];
  const sector = (from: number, to: number) => `M0 0L${point(from)}A100 100 0 0 1 ${point(to)}z`;
  return (
    <svg viewBox="-102 -102 204 204" aria-hidden>
      {fills.map((fill, step) => (
        <path key={fill} fill={fill} d={sector(0.5 - 2 ** -step, 0.5 - 2 ** -(step + 1))} />
      ))}
      <path fill="#e19a3c" d={sector(0.5 - 2 ** -fills.length, 0.5)} />
    </svg>
  );
}
