/** The reverse of `planes.py`. */

const BLOCK = 256;

/** @template Data @param {FrozenParcel<Data>} parcel @param {HTMLCollection} planes
 * @returns {Promise<Parcel<Data>>} */
export async function thawed({ data, buffers }, planes) {
  const unpacked = buffers.map(async ({ bytes, strips }) => {
    const values = new Uint8Array(bytes * strips.reduce((sum, [, length]) => sum + length, 0));
    let start = 0;
    const filling = strips.map(async ([element, length]) => {
      const part = values.subarray(start, start + bytes * length);
      start += part.length;
      join(await inflated(planes[element].textContent ?? ""), bytes, part);
    });
    await Promise.all(filling);
    return values.buffer;
  });
  return { data, buffers: await Promise.all(unpacked) };
}

/** @param {Uint8Array} packed @param {number} bytes @param {Uint8Array} values */
function join(packed, bytes, values) {
  const length = values.length / bytes;
  const blocks = Math.floor(length / BLOCK);
  let read = 0;
  for (let byte = 0; byte < bytes; byte++) {
    const flags = read;
    read += blocks;
    for (let block = 0; block <= blocks; block++) {
      if (block < blocks && !packed[flags + block]) continue;
      const end = Math.min((block + 1) * BLOCK, length);
      for (let at = block * BLOCK; at < end; at++) values[at * bytes + byte] = packed[read++];
    }
  }
}

/** @param {string} base64 */
async function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  const [whole] = await Promise.all([
    new Response(readable).arrayBuffer(),
    writer.write(bytes),
    writer.close(),
  ]);
  return new Uint8Array(whole);
}
