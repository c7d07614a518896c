import { Link } from "@tanstack/react-router";
import { Menu, X } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { Logo } from "../../ui/Logo";
import { IdleGuard } from "../access/IdleGuard";
import { useMe } from "../access/useMe";
import { HoldNotice } from "../restores/HoldNotice";
import { keepFocus } from "./keepFocus";
import { showLanguage } from "./language";
import { Navigation, useNavigationTexts } from "./Navigation";
import styles from "./Shell.module.css";

const EnrolScreen = lazy(() => import("../account/EnrolScreen"));

/** The navigation is a column on a wide screen, and a drawer on a narrow one. */
export function Shell({ children }: { children: ReactNode }) {
  const { t } = useTranslation("shell");
  const { language, idle_minutes, totp_required, totp_enabled, by_sign_on, role } = useMe();
  const [isOpen, setOpen] = useState(false);
  useNavigationTexts();
  useEffect(() => showLanguage(language), [language]);
  const main = useRef<HTMLElement>(null);
  useEffect(() => (main.current ? keepFocus(main.current) : undefined), []);

  return (
    <div className={styles.shell}>
      <header className={styles.bar}>
        <Button className={styles.skip} onPress={() => main.current?.focus()}>
          {t("skip")}
        </Button>
        <Link to="/" className={styles.home}>
          <Logo />
        </Link>
        <Button variant="quiet" className={styles.opener} onPress={() => setOpen(true)}>
          <Menu />
          {t("menu")}
        </Button>
        <div className={styles.column}>
          <Navigation />
        </div>
      </header>
      <ModalOverlay isDismissable isOpen={isOpen} onOpenChange={setOpen} className={styles.scrim}>
        <Modal className={styles.drawer}>
          <Dialog aria-label={t("menu")}>
            <Button variant="quiet" size="icon" slot="close" aria-label={t("common:close")}>
              <X />
            </Button>
            <Navigation onNavigate={() => setOpen(false)} />
          </Dialog>
        </Modal>
      </ModalOverlay>
      <main ref={main} tabIndex={-1} className={styles.main}>
        <HoldNotice />
        {role === "reader" && <p className={styles.readOnly}>{t("errors.read_only")}</p>}
        <Suspense fallback={<Loading />}>
          {totp_required && !totp_enabled && !by_sign_on ? <EnrolScreen /> : children}
        </Suspense>
      </main>
      {idle_minutes > 0 && <IdleGuard minutes={idle_minutes} />}
    </div>
  );
}
