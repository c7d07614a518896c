/** Sealing needs only a public key, so a test's page can put away what it cannot read again. */

/** In Base64: a throwaway public key, a nonce, and deflated JSON under AES-256-GCM. */
export type Sealed<Content> = string & { readonly content?: Content };

/** The private half of the examiner's key, wrapped in one that is stretched from their PIN. */
export interface PinLock {
  publicKey: string;
  salt: Uint8Array<ArrayBuffer>;
  wrapped: ArrayBuffer;
}

const CURVE = { name: "ECDH", namedCurve: "P-256" };
const AES = { name: "AES-GCM", length: 256 };
const POINT_BYTES = 65;
const NONCE_BYTES = 12;
const PIN_ROUNDS = 600_000;

const encoded = (text: string) => new TextEncoder().encode(text);
const random = (length: number) => crypto.getRandomValues(new Uint8Array(length));
const fromBase64 = (text: string) => Uint8Array.from(atob(text), (it) => it.charCodeAt(0));

function toBase64(...parts: BlobPart[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob(parts));
  });
}

const through = (content: BlobPart, stream: GenericTransformStream) =>
  new Response(new Blob([content]).stream().pipeThrough(stream));

async function cipherKey(own: CryptoKey, other: BufferSource, point: BufferSource) {
  const theirs = await crypto.subtle.importKey("raw", other, CURVE, false, []);
  const shared = await crypto.subtle.deriveBits({ name: "ECDH", public: theirs }, own, 256);
  const material = await crypto.subtle.importKey("raw", shared, "HKDF", false, ["deriveKey"]);
  const hkdf = { name: "HKDF", hash: "SHA-256", salt: point, info: encoded("halfsplit tablet") };
  return crypto.subtle.deriveKey(hkdf, material, AES, false, ["encrypt", "decrypt"]);
}

export async function seal<Content>(publicKey: string, content: Content): Promise<Sealed<Content>> {
  const own = await crypto.subtle.generateKey(CURVE, false, ["deriveBits"]);
  const [point, iv] = [await crypto.subtle.exportKey("raw", own.publicKey), random(NONCE_BYTES)];
  const key = await cipherKey(own.privateKey, fromBase64(publicKey), point);
  const plain = through(JSON.stringify(content), new CompressionStream("deflate"));
  const hidden = await crypto.subtle.encrypt({ ...AES, iv }, key, await plain.arrayBuffer());
  return toBase64(point, iv, hidden);
}

export async function unseal<Content>(own: CryptoKey, sealed: Sealed<Content>): Promise<Content> {
  const [bytes, start] = [fromBase64(sealed), POINT_BYTES + NONCE_BYTES];
  const [point, iv] = [bytes.slice(0, POINT_BYTES), bytes.slice(POINT_BYTES, start)];
  const key = await cipherKey(own, point, point);
  const plain = await crypto.subtle.decrypt({ ...AES, iv }, key, bytes.slice(start));
  return (await through(plain, new DecompressionStream("deflate")).json()) as Content;
}

async function pinKey(pin: string, salt: BufferSource) {
  const typed = encoded(pin.normalize());
  const material = await crypto.subtle.importKey("raw", typed, "PBKDF2", false, ["deriveKey"]);
  const stretching = { name: "PBKDF2", hash: "SHA-256", salt, iterations: PIN_ROUNDS };
  return crypto.subtle.deriveKey(stretching, material, AES, false, ["wrapKey", "unwrapKey"]);
}

export async function makeLock(pin: string): Promise<PinLock> {
  const pair = await crypto.subtle.generateKey(CURVE, true, ["deriveBits"]);
  // The key wraps nothing else, so its salt can be the nonce too.
  const salt = random(16);
  const [key, cipher] = [await pinKey(pin, salt), { ...AES, iv: salt }];
  return {
    publicKey: await toBase64(await crypto.subtle.exportKey("raw", pair.publicKey)),
    salt,
    wrapped: await crypto.subtle.wrapKey("jwk", pair.privateKey, key, cipher),
  };
}

/** Null for a wrong PIN. */
export async function openLock({ salt, wrapped }: PinLock, pin: string): Promise<CryptoKey | null> {
  const [key, cipher] = [await pinKey(pin, salt), { ...AES, iv: salt }];
  return crypto.subtle
    .unwrapKey("jwk", wrapped, key, cipher, CURVE, false, ["deriveBits"])
    .catch(() => null);
}
