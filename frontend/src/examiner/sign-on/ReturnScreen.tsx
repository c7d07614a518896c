import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../../api/client";
import { takeProof } from "../../api/departures";
import { buttonClass } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { useLoaded } from "../../ui/useLoaded";
import { Entrance } from "../access/Entrance";
import { enter } from "../access/entry";
import { publicApi } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { WANTED_KEY } from "./SignOnButton";

async function finish() {
  const { code, state = "", iss } = Object.fromEntries(new URLSearchParams(location.search));
  const proof = takeProof(state);
  if (!code) throw new ApiError(401, { code: "declined" });
  const body = { code, state, proof, iss };
  enter("", await unwrap(publicApi.POST("/api/v1/auth/sign-on/return", { body })));
  location.replace(location.origin + (sessionStorage.getItem(WANTED_KEY) ?? "/"));
}

// A code works once, however often the screen is drawn.
let finishing: Promise<void> | undefined;
const finishOnce = () => (finishing ??= finish());

export default function ReturnScreen() {
  const { t } = useTranslation(["sign-on", "account"]);
  const { error } = useLoaded(finishOnce);
  return (
    <Entrance title={t("title")}>
      <ErrorNotice error={error} namespace="sign-on" />
      {error ? (
        <Link to="/" className={buttonClass()}>
          {t("account:link.signIn")}
        </Link>
      ) : (
        <Loading />
      )}
    </Entrance>
  );
}
