import { createRootRoute, createRoute, createRouter, useParams } from "@tanstack/react-router";
import { lazy } from "react";

import { Loading } from "../../ui/Loading";
import { useMe } from "../access/useMe";
import { allows, type Screen, screens } from "../areas";
import { ErrorScreen, ForbiddenScreen, NotFoundScreen } from "./ErrorScreens";
import { Home } from "./Home";
import { SignedIn } from "./SignedIn";

const root = createRootRoute();
const signedIn = createRoute({ getParentRoute: () => root, id: "signed-in", component: SignedIn });

function routeFor({ path, access, load }: Screen) {
  const Content = lazy(load);

  function Open() {
    const { id } = useParams({ strict: false }) as { id: string };
    return <Content key={id} id={id} />;
  }

  function Guarded() {
    return allows(useMe().role, access) ? <Open /> : <ForbiddenScreen />;
  }

  return access === "public"
    ? createRoute({ getParentRoute: () => root, path, component: Open })
    : createRoute({ getParentRoute: () => signedIn, path, component: Guarded });
}

const home = createRoute({
  getParentRoute: () => signedIn,
  path: "/",
  component: Home,
});
const unknown = createRoute({
  getParentRoute: () => signedIn,
  path: "$",
  component: NotFoundScreen,
});

export const router = createRouter({
  routeTree: root.addChildren([
    ...screens.filter(({ access }) => access === "public").map(routeFor),
    signedIn.addChildren([
      home,
      ...screens.filter(({ access }) => access !== "public").map(routeFor),
      unknown,
    ]),
  ]),
  defaultErrorComponent: ErrorScreen,
  defaultPendingComponent: Loading,
  defaultPendingMinMs: 0,
});
