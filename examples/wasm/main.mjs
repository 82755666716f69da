// Makes a key, saves and loads it, signs and verifies. Takes the folder that `wasm-bindgen --target nodejs` wrote.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { Key, verify, backend } = createRequire(import.meta.url)(resolve(process.argv[2], "signer.js"));
const [message, context] = ["hello", "greetings v1"].map((text) => new TextEncoder().encode(text));

const made = Key.generate();
// Keep `pem` as you would keep a password.
const [pem, publicKey] = [made.save(), made.publicKey()];
made.free();

const key = Key.load(pem);
const signature = key.sign(message, context);
assert(verify(publicKey, message, signature, context));
assert(verify(publicKey, message, key.sign(message)));
assert(!verify(publicKey, message, signature));
assert(!verify(publicKey, message.subarray(1), signature, context));

assert.throws(() => key.sign(message, new Uint8Array(256)), /255/);
assert.throws(() => key.sign("hello"), /Uint8Array/);
assert.throws(() => verify(publicKey, message, signature, "greetings v1"), /Uint8Array/);
assert.throws(() => Key.load(pem.slice(0, 60)), /PEM/);
assert.equal(Key.load(`\ufeff${pem}\n`.replaceAll("\n", "\r\n")).save(), pem);
key.free();
console.log(`signed and verified on the ${backend()} backend`);
