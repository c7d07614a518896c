import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";

import { classes } from "../../../ui/classes";
import styles from "./content.module.css";
import { splitFormulas } from "./formulas";

/** An author's text. Only its formulas are interpreted. */
export const RichText = memo(function RichText({ text }: { text: string }) {
  return (
    <Scrolling>
      <WithFormulas text={text} />
    </Scrolling>
  );
});

export function WithFormulas({ text }: { text: string }) {
  return splitFormulas(text).map(({ kind, text }, place) =>
    kind === "words" ? text : <Formula key={place} tex={text} display={kind === "display"} />,
  );
}

/** What is too wide shows that it scrolls, and a keyboard can scroll it. */
export function Scrolling({
  className,
  children,
}: {
  className?: string | undefined;
  children: ReactNode;
}) {
  const element = useRef<HTMLSpanElement>(null);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const own = element.current;
    if (!own || !("ResizeObserver" in window)) return;
    const measure = () => setOverflows(own.scrollWidth > own.clientWidth + 1);
    const [resized, typeset] = [new ResizeObserver(measure), new MutationObserver(measure)];
    resized.observe(own);
    typeset.observe(own, { childList: true, subtree: true });
    return () => [resized, typeset].forEach((observer) => observer.disconnect());
  }, []);
  return (
    <span
      ref={element}
      className={classes(styles.text, className)}
      {...(overflows && { tabIndex: 0, "data-overflows": true })}
    >
      {children}
    </span>
  );
}

/** Shows its source until the typesetter has come, and for good if that fails. */
function Formula({ tex, display }: { tex: string; display: boolean }) {
  const target = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const element = target.current;
    if (!element) return;
    let current = true;
    element.textContent ||= tex;
    import("./typeset")
      .then(({ typeset }) => current && typeset(tex, element, display))
      .catch(() => (element.textContent = tex));
    return () => void (current = false);
  }, [tex, display]);
  return <span ref={target} className={display ? styles.display : undefined} />;
}
