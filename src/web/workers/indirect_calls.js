// WebKit's interpreter (as of WebKitGTK 2.50) takes an exception from an indirect call to come from the
// next instruction. If that one begins or ends a `try`, the wrong destructors run. So each such call is
// followed by a `nop`, which fits into the padding that wasm-ld leaves in the call's operands.

const callIndirect = 0x11;
const nop = 0x01;
const codeSection = 10;
/** The end of a type's index, and then table 0, each padded to five bytes. */
const padded = [0x00, 0x80, 0x80, 0x80, 0x80, 0x00];

/**
 * @param {Uint8Array} module
 * @returns {Uint8Array} A view, which is empty if there is no code.
 */
function codeOf(module) {
  for (let at = 8; at < module.length; ) {
    const section = module[at++];
    let size = 0;
    for (let weight = 1, byte = 0x80; byte >= 0x80; weight *= 0x80) {
      byte = module[at++] ?? 0;
      size += (byte & 0x7f) * weight;
    }
    if (section === codeSection) return module.subarray(at, at + size);
    at += size;
  }
  return module.subarray(0, 0);
}

/**
 * Compiles a module whose C++ may throw.
 * @param {import("./messages.js").Bytes} bytes They stay as they are.
 */
export function compileWithExceptions(bytes) {
  const module = bytes.slice();
  const code = codeOf(module);
  for (let at = code.indexOf(callIndirect); at >= 0; at = code.indexOf(callIndirect, at + 1)) {
    const isCall =
      padded.every((byte, i) => code[at + 5 + i] === byte) &&
      code.subarray(at + 1, at + 5).every((byte) => byte >= 0x80);
    if (isCall) code.set([0x00, nop], at + 9);
  }
  return WebAssembly.compile(module);
}
