import { lazy } from "react";

import type { InstrumentPlugin } from "../../examiner/instrumentPlugin";

function Icon() {
  return (
    <svg viewBox="0 0 100 100" width="100%" height="100%" strokeWidth="2.5" strokeLinejoin="round">
      <rect x="4" y="4" width="92" height="92" rx="10" fill="#dcc39a" />
      <path d="M10 10h38v38H10zM52 10h38v38H52zM10 52h38v38H10z" fill="#fff" />
      <path d="M52 52h38v38H52z" fill="#b99c6c" />
      <g stroke="#1c1c1c">
        <circle cx="29" cy="29" r="12" fill="#4fb0e8" />
        <circle cx="71" cy="29" r="12" fill="#ffe866" />
        <path d="M29 59l13 23H16z" fill="#4fb0e8" />
      </g>
    </svg>
  );
}

export default { Icon, LiveItem: lazy(() => import("./Live")) } satisfies InstrumentPlugin;
