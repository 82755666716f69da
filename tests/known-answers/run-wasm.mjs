// Runs the WebAssembly build, and gives it the two C functions that it imports.

import { readFileSync } from "node:fs";

const c = {
  write(_file, start, length) {
    process.stdout.write(new Uint8Array(instance.exports.memory.buffer, start, length).slice());
    return length;
  },
  exit(status) {
    throw new Error(`the program exited with ${status}`);
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { c });
process.exitCode = instance.exports.main(0, 0);
