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
  const day = Date.UTC(now.getFullYear(), now.getMonth() + monthsAhead, now.getDate());
  return new Date(day).toISOString().slice(0, 10);
}
