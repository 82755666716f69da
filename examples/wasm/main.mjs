// Makes a key, signs and verifies. Takes the folder that `wasm-bindgen --target nodejs` wrote.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { Key, verify, backend } = createRequire(import.meta.url)(resolve(process.argv[2], "signer.js"));

const key = Key.generate();
const message = new TextEncoder().encode("hello");
const [publicKey, signature] = [key.publicKey(), key.sign(message)];
key.free();

assert(verify(publicKey, message, signature));
assert(!verify(publicKey, message.subarray(1), signature));
console.log(`signed and verified on the ${backend()} backend`);
