// Runs a program for wasm32-wasip1, such as the core's tests, with the arguments that follow it.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", args: process.argv.slice(2), returnOnExit: true });
// Rust's standard library names these two, and Debian's wasi-libc is too old to have them.
const noThreads = () => {
  throw new Error("there are no threads");
};
const imports = { wasi_snapshot_preview1: wasi.wasiImport, env: { pthread_join: noThreads, pthread_detach: noThreads } };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
process.exitCode = wasi.start(instance);
