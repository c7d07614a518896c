import { ChevronRight } from "lucide-react";
import { type ReactNode, use } from "react";
import { Button, Disclosure as AriaDisclosure, DisclosurePanel } from "react-aria-components";

import styles from "./Disclosure.module.css";
import { Stack } from "./Layout";
import { IsLocked } from "./Locked";

export function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  // Its button is locked with the rest, so it stands open.
  const isLocked = use(IsLocked);
  return (
    <AriaDisclosure defaultExpanded={isLocked}>
      <Button slot="trigger" className={styles.trigger}>
        <ChevronRight />
        {title}
      </Button>
      <DisclosurePanel>
        <Stack>{children}</Stack>
      </DisclosurePanel>
    </AriaDisclosure>
  );
}
