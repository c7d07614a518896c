import "@fontsource-variable/commissioner/wght.css";
import "./ui/base.css";

import { lazy, StrictMode, Suspense } from "react";
import { createRoot } from "react-dom/client";

import { signOut } from "./api/signIn";
import { isInUse } from "./tablet/inUse";

// Five applications share this page, so that a test-taker's device loads no examiner code.
// Each is loaded by a function of its own, or the bundler would preload the files of all.
const Runner = lazy(() => import("./runner"));
const Pupil = lazy(() => import("./pupil"));
const Visit = lazy(() => import("./visit"));
const Lms = lazy(() => import("./lms"));
const Examiner = lazy(() => import("./examiner"));

const section = location.pathname.split("/")[1] ?? "";
const Application =
  new Map(Object.entries({ run: Runner, join: Pupil, visit: Visit, lms: Lms })).get(section) ??
  Examiner;

// A test's link may be opened on a tablet where an examiner is still signed in.
if (Application !== Examiner && Application !== Lms) addEventListener("pageshow", signOut);

if (isInUse()) void import("./tablet/background").then(({ start }) => start(section));

// A pupil's home-screen icon must lead to their quizzes, not to the examiner's sign-in.
if (Application === Pupil) {
  // This one names no start, so an icon made from it opens the address that it was made at.
  const isOwn = new URLSearchParams(location.hash.slice(1)).has("icon");
  const manifest = isOwn ? "/own-pupil.webmanifest" : "/pupil.webmanifest";
  document.querySelector("link[rel=manifest]")?.setAttribute("href", manifest);
}

// A browser that is too old has a notice in its place.
const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Suspense>
        <Application />
      </Suspense>
    </StrictMode>,
  );
}
