import { useTranslation } from "react-i18next";

import { deviceKind } from "../runner/session/device";
import { Notice } from "../ui/Notice";

export const suits = (devices: string[] = []) =>
  devices.length === 0 || devices.includes(deviceKind());

export function WrongDevice({ devices = [] }: { devices?: string[] }) {
  const { t } = useTranslation("visit");
  const allowed = devices.map((device) => t(`devices.${device}`)).join(", ");
  return (
    <Notice tone="caution" role="status">
      {t("wrongDevice", { allowed })}
    </Notice>
  );
}
