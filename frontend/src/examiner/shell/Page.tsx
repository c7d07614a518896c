import { Link } from "@tanstack/react-router";
import { ArrowLeft } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

import { forgetUnanswered } from "../../api/idempotency";
import { Row } from "../../ui/Layout";
import { DamagedNotice } from "./DamagedNotice";
import styles from "./Page.module.css";

interface Props {
  title: string;
  /** For the tab, if `title` tells of a person. The browser's history outlives a hand-over. */
  tabTitle?: string;
  subtitle?: ReactNode;
  back?: { to: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, tabTitle = title, subtitle, back, actions, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  // A screen reader learns of the new screen by this, as no document loads.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  useEffect(() => forgetUnanswered, []);
  useTabTitle(tabTitle);
  return (
    <div className={styles.page}>
      {back && (
        <Link to={back.to} activeOptions={{ exact: true }} className={styles.back}>
          <ArrowLeft />
          {back.label}
        </Link>
      )}
      <div className={styles.heading}>
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {subtitle && <p>{subtitle}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </div>
      <DamagedNotice />
      {children}
    </div>
  );
}

export function useTabTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Halfsplit`;
  }, [title]);
}
