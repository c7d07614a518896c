import type { Language } from "./languages";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS_MARK = { en: ",", it: ".", uk: null };

/** With a point or a comma. NaN for anything else, and for "1,250" where a comma groups digits. */
export function readDecimal(typed: string, language: Language): number {
  const text = typed.trim().replace("−", "-");
  const mayBeThousands = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text);
  if (mayBeThousands?.[1] === THOUSANDS_MARK[language]) return NaN;
  const plain = text.replace(",", ".");
  return DECIMAL.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : NaN;
}

export function writeDecimal(value: number | null | undefined, language: Language): string {
  const text = String(value ?? "");
  return language === "en" ? text : text.replace(".", ",");
}
