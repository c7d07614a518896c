import { useTranslation } from "react-i18next";

/** Why a call to another system failed, in words. */
export function useCause(): (cause: string) => string {
  const { t } = useTranslation("shell");
  return (cause) => {
    const [, token, rest = ""] = /^(token_)?(.*)$/.exec(cause) ?? [];
    const status = /^http_(\d+)$/.exec(rest)?.[1];
    const text = status
      ? t("causes.http", { status })
      : t(`causes.${rest}`, { defaultValue: rest });
    return token ? t("causes.token", { cause: text }) : text;
  };
}
