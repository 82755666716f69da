// Times two builds of `examples/wasm` in turns, for `cargo xtask wasm --time`.

import { createRequire } from "node:module";
import { resolve } from "node:path";

const ROUNDS = 150;
const CALLS = 20;
const message = new Uint8Array(32);

const builds = process.argv.slice(2).map((folder) => {
  const { Key, verify } = createRequire(import.meta.url)(resolve(folder, "signer.js"));
  const key = Key.generate();
  const [publicKey, signature] = [key.publicKey(), key.sign(message)];
  return {
    keygen: () => Key.generate().free(),
    sign: () => key.sign(message),
    verify: () => verify(publicKey, message, signature),
  };
});

// Microseconds of this process's CPU time, for one call.
function time(call) {
  const start = process.cpuUsage();
  for (let i = 0; i < CALLS; i++) call();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / CALLS;
}

// Signing takes a random number of attempts, so the fastest round would only be the luckiest.
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

console.log("| ML-DSA-65 | plain, µs | `simd128`, µs | times faster |\n|---|--:|--:|--:|");
for (const operation of Object.keys(builds[0])) {
  const rounds = Array.from({ length: ROUNDS }, () => builds.map((build) => time(build[operation])));
  const [plain, simd] = builds.map((_, i) => median(rounds.map((round) => round[i])));
  console.log(`| ${operation} | ${plain.toFixed(0)} | ${simd.toFixed(0)} | ${(plain / simd).toFixed(2)} |`);
}
