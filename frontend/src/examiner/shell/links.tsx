import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Hint } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { ShareLink } from "../../ui/ShareLink";
import { ErrorNotice } from "./ErrorNotice";

export const isLocal = (link: string) =>
  /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(link).hostname);

export function LocalWarning({ link }: { link: string }) {
  const { t } = useTranslation("shell");
  return isLocal(link) && <Notice tone="caution">{t("link.local")}</Notice>;
}

/** A link for someone else's device, with a warning if that device could not open it. */
export function LinkToShare({ link }: { link: string }) {
  return (
    <>
      <LocalWarning link={link} />
      <ShareLink key={link} link={link} />
    </>
  );
}

interface Props<Made> {
  title: string;
  first: Made;
  /** Revokes the earlier links, and gives a new one. */
  replace: () => Promise<Made>;
  intro?: string;
  /** Says for how long the link works. */
  validity: (made: Made) => string;
  /** Where the texts for its error codes are. */
  namespace: string;
  closeLabel?: string;
  onClose: () => void;
}

export function RevocableLinkDialog<Made extends { link: string }>(props: Props<Made>) {
  const { t } = useTranslation("shell");
  const replace = useMutation({ mutationFn: props.replace });
  const made = replace.data ?? props.first;
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      {props.intro && <p>{props.intro}</p>}
      <LinkToShare link={made.link} />
      <Hint>{props.validity(made)}</Hint>
      {replace.isSuccess && <Confirmation>{t("link.replaced")}</Confirmation>}
      <ErrorNotice error={replace.error} namespace={props.namespace} />
      <DialogActions>
        <Button variant="quiet" isPending={replace.isPending} onPress={() => replace.mutate()}>
          {t("link.replace")}
        </Button>
        <Button variant="primary" onPress={props.onClose}>
          {props.closeLabel ?? t("common:close")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
