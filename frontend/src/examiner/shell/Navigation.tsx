import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { ChevronDown, ListPlus, LogOut, ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { signOut } from "../../api/signIn";
import type { Language } from "../../i18n/languages";
import { Button } from "../../ui/Button";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { type Group, GROUPS, mayOpen, navigation, type NavigationEntry } from "../areas";
import { ErrorNotice } from "./ErrorNotice";
import { LanguageField } from "./language";
import styles from "./Navigation.module.css";

// The other groups start folded, so that the whole menu fits a tablet on its side.
const DAILY: Group[] = ["testing", "teaching"];

const namespaces = ["shell", ...navigation.map(({ namespace }) => namespace)];

export function useNavigationTexts() {
  return useTranslation(namespaces).t;
}

export function Navigation({ onNavigate }: { onNavigate?: () => void }) {
  const t = useNavigationTexts();
  const { role, purposes } = useMe();
  const here = useLocation({ select: ({ pathname }) => pathname });

  const isWanted = ({ path, serves }: NavigationEntry) =>
    purposes.length === 0 ||
    here.startsWith(path) ||
    (serves ?? purposes).some((it) => purposes.includes(it));

  function section(group: Group) {
    const entries = navigation.filter(
      (entry) => entry.group === group && mayOpen(role, entry.path) && isWanted(entry),
    );
    if (entries.length === 0) return null;
    const links = entries.map(({ path, namespace, Icon }) => (
      <Link key={path} to={path} onClick={onNavigate} className={styles.entry}>
        <Icon />
        {t(`${namespace}:title`)}
      </Link>
    ));
    const holdsThisScreen = entries.some(({ path }) => here.startsWith(path));
    return (
      <details key={group} open={holdsThisScreen || DAILY.includes(group)}>
        <summary className={styles.group}>
          {t(`shell:groups.${group}`)}
          <ChevronDown />
        </summary>
        {links}
      </details>
    );
  }

  return (
    <>
      <nav aria-label={t("shell:menu")} className={styles.entries}>
        {GROUPS.map(section)}
        {purposes.length > 0 && (
          <Link to="/menu" onClick={onNavigate} className={styles.entry}>
            <ListPlus />
            {t("shell:purposes.more")}
          </Link>
        )}
      </nav>
      <Account onNavigate={onNavigate} />
    </>
  );
}

function Account({ onNavigate }: { onNavigate?: () => void }) {
  const { t } = useTranslation("shell");
  const me = useMe();
  const navigate = useNavigate();
  const change = useChange((language: Language) =>
    unwrap(api.PATCH("/api/v1/me", { body: { language } })),
  );

  function leave() {
    signOut();
    // Whoever signs in next should not land on this examiner's last screen.
    void navigate({ to: "/" });
  }

  return (
    <div className={styles.account}>
      <p>
        <strong>{me.name ?? me.email}</strong>
        <span>{me.organisation}</span>
      </p>
      <Link to="/account" onClick={onNavigate} className={styles.entry}>
        <ShieldCheck />
        {t("account")}
      </Link>
      <LanguageField
        label={t("language")}
        value={change.isPending ? change.variables : me.language}
        onChange={change.mutate}
      />
      <ErrorNotice error={change.error} />
      <Button onPress={leave}>
        <LogOut />
        {t("signOut")}
      </Button>
    </div>
  );
}
