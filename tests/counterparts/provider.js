// An OpenID Connect provider on loopback, at which any name signs in.
import { createServer } from "node:http";
import process from "node:process";
import { text } from "node:stream/consumers";
import { URLSearchParams } from "node:url";

import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await new Promise((listening) => server.on("listening", listening));
const issuer = `http://localhost:${server.address().port}`;
const provider = new Provider(issuer, {
  clients: [
    { client_id: "halfsplit", client_secret: "a s3cret+/", redirect_uris: [process.argv[2]] },
  ],
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
});

// Its own pages for development would fetch a font from another host.
async function signIn(request, response) {
  if (request.method === "GET") {
    response.setHeader("content-type", "text/html");
    return response.end('<form method="post"><input name="login"><button>Sign in</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("login");
  const grant = new provider.Grant({ accountId, clientId: "halfsplit" });
  grant.addOIDCScope("openid");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const protocol = provider.callback();
server.on("request", (request, response) => {
  if (request.url === "/favicon.ico") return response.end();
  return (request.url.startsWith("/interaction/") ? signIn : protocol)(request, response);
});
process.stdout.write(`${issuer}\n`);
