// In old syntax, and outside the bundle, so that a browser too old for the application can run it.
/* global window, document */
(function () {
  var supports = window.CSS && window.CSS.supports;
  // The last of what we use to arrive in Safari (16.4), Chrome (111) and Firefox (121).
  var isRecent =
    supports &&
    window.matchMedia("(width >= 0px)").matches &&
    supports("color", "color-mix(in srgb, red, blue)") &&
    supports("selector(:has(a))");
  if (isRecent) return;

  var advice = {
    en: "This browser is too old for Halfsplit. Update it, or open the same link on another device.",
    it: "Questo browser è troppo vecchio per Halfsplit. Aggiornalo, oppure apri lo stesso link su un altro dispositivo.",
    uk: "Цей браузер застарий для Halfsplit. Оновіть його або відкрийте те саме посилання на іншому пристрої.",
  };
  var notice = document.createElement("main");
  notice.style.cssText = "max-width: 36em; margin: auto; padding: 2em; font: 1.25em/1.5 sans-serif";

  function say(language, text) {
    var line = notice.appendChild(document.createElement("p"));
    line.lang = language;
    line.textContent = text;
    line.style.marginBottom = "1em";
  }

  for (var language in advice) say(language, advice[language]);
  say("en", "Safari 16.4+ (iOS, iPadOS 16.4+) · Chrome, Edge 111+ · Firefox 121+");
  document.body.replaceChild(notice, document.getElementById("root"));
})();
