import { useLanguage } from "./language";

export function useDates() {
  const language = useLanguage();
  // The browser knows the region, and so whether the day or the month comes first.
  const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;
  const format = (options: Intl.DateTimeFormatOptions) => (moment: string) =>
    new Date(moment).toLocaleString(locale, options);
  return {
    day: format({ dateStyle: "medium" }),
    /** Of a day that has no time, such as 2027-03-01. */
    date: (day: string) => format({ dateStyle: "medium" })(`${day}T12:00`),
    dayAndTime: format({ dateStyle: "medium", timeStyle: "short" }),
  };
}

/** On this device's calendar, as a date field holds it. */
export function today(monthsAhead = 0): string {
  const now = new Date();
  const [year, month] = [now.getFullYear(), now.getMonth() + monthsAhead];
  // Six months from 31 August is the end of February, not early March.
  const day = Math.min(Date.UTC(year, month, now.getDate()), Date.UTC(year, month + 1, 0));
  return new Date(day).toISOString().slice(0, 10);
}

/** A date field passes through the years 2, 20 and 202 while one is typed. */
export const isWholeDay = (day: string) => /^2\d{3}-/.test(day);

/** On this device, `daysLater` days after the one that a date field holds. */
export function midnight(day: string, daysLater = 0): string | undefined {
  if (!isWholeDay(day)) return undefined;
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return moment.toISOString();
}
