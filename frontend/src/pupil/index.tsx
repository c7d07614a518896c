import { useCallback, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { startTranslations } from "../i18n";
import { Logo } from "../ui/Logo";
import { type Arrival, Entrance } from "./Entrance";
import { Home } from "./Home";
import { canMakeIcon, IconSteps } from "./Icon";
import { LanguageChoice, pupilLanguage } from "./language";
import { launchedToken } from "./launch";
import { memberships } from "./memberships";
import styles from "./pupil.module.css";

void startTranslations(pupilLanguage());

const link = new URLSearchParams(location.hash.slice(1));
const linked: Arrival = { code: link.get("code"), returnCode: link.get("return") };
const makingIcon = link.has("icon") && canMakeIcon;
// A return code stands for its pupil, so it stays in the address bar only to become their icon.
if (!makingIcon) history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());

type Place = Arrival | { token: string; isNew?: boolean };

function firstPlace(): Place {
  const token = launchedToken();
  if (token && !linked.code && !linked.returnCode) return { token };
  const known = memberships();
  // An icon brings its code at every launch, and must not undo a later choice of class or code.
  const isKnownIcon = link.has("icon") && known.length > 0;
  return (linked.code || linked.returnCode) && !isKnownIcon ? linked : (known[0] ?? {});
}

export default function PupilApp() {
  const { t } = useTranslation(["pupil", "quiz", "common"]);
  const [place, setPlace] = useState(firstPlace);
  const leave = useCallback((signedOut?: boolean) => setPlace({ signedOut }), []);
  useEffect(() => {
    document.title = `${t("title")} · Halfsplit`;
  }, [t]);
  return (
    <main className={styles.page}>
      <Logo />
      {makingIcon ? (
        <IconSteps />
      ) : "token" in place ? (
        <Home key={place.token} token={place.token} isNew={place.isNew} onLeave={leave} />
      ) : place.signedOut && launchedToken() ? (
        <h1>{t("launchEnded")}</h1>
      ) : (
        <Entrance {...place} onEnter={(token, isNew) => setPlace({ token, isNew })} />
      )}
      <div className={styles.language}>
        <LanguageChoice />
      </div>
    </main>
  );
}
