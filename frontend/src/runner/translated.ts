import { startTranslations } from "../i18n";
import { pickLanguage } from "../i18n/languages";

const linked = new URLSearchParams(location.hash.slice(1)).get("lang");

export const translated = startTranslations(pickLanguage([linked, ...navigator.languages]));
