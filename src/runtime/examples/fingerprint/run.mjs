// Runs the example as WebAssembly: node run.mjs fingerprint.wasm < level.svo
import { readFileSync } from "node:fs";

const input = process.stdin.isTTY ? Buffer.alloc(0) : readFileSync(0);
let position = 0;
/** @type {number[]} */
const output = [];

const host = {
  read_byte: () => input[position++] ?? -1,
  write_byte: (/** @type {number} */ byte) => output.push(byte),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
try {
  process.exitCode = main(0, 0);
} finally {
  process.stdout.write(Buffer.from(output));
}
