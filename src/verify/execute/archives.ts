import { crc32, deflateRawSync } from "node:zlib";

/**
 * Names and links are written as given.
 * Archive libraries reject or clean up names such as `../x`, which probes need.
 */
export interface Member {
  name: string;
  kind: "file" | "link" | "dir";
  /** For a link, where it leads. */
  content: Buffer;
}

const BLOCK = 512;
const UNIX_MODES = { file: 0o100644, link: 0o120777, dir: 0o040755 };
const TAR_TYPES = { file: "0", link: "2", dir: "5" };

export function buildZip(members: Member[]): Buffer {
  const [entries, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const member of members) {
    const name = encodeName(member);
    const packed = deflateRawSync(member.content);
    // Version 2.0, UTF-8 names, deflated, dated 1980-01-01.
    const format = uint16s(20, 0x800, 8, 0, 0x21);
    const sizes = uint32s(crc32(member.content), packed.length, member.content.length);
    const shared = Buffer.concat([format, sizes, uint16s(name.length, 0)]);
    const entry = Buffer.concat([uint32s(0x04034b50), shared, name, packed]);
    const place = uint32s(UNIX_MODES[member.kind] * 0x10000, offset);
    directory.push(uint32s(0x02014b50), uint16s(0x314), shared, uint16s(0, 0, 0), place, name);
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const counts = uint16s(0, 0, members.length, members.length);
  return Buffer.concat([...entries, listing, uint32s(0x06054b50), counts, uint32s(listing.length, offset), uint16s(0)]);
}

export function buildTar(members: Member[]): Buffer {
  const none = Buffer.alloc(0);
  const longNameEntry = (type: string, text: Buffer): Buffer[] =>
    text.length < 100
      ? []
      : tarEntry(Buffer.from("././@LongLink"), type, 0o644, none, Buffer.concat([text, Buffer.alloc(1)]));
  const entries = members.flatMap((member) => {
    const name = encodeName(member);
    const [link, content] = member.kind === "link" ? [member.content, none] : [none, member.content];
    const entry = tarEntry(name, TAR_TYPES[member.kind], UNIX_MODES[member.kind] & 0o777, link, content);
    return [...longNameEntry("K", link), ...longNameEntry("L", name), ...entry];
  });
  return Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]);
}

function tarEntry(name: Buffer, type: string, mode: number, link: Buffer, content: Buffer): Buffer[] {
  const header = Buffer.alloc(BLOCK);
  const octal = (value: number, at: number, digits: number) =>
    header.write(value.toString(8).padStart(digits, "0"), at);
  name.copy(header, 0, 0, 100);
  octal(mode, 100, 7);
  octal(0, 108, 7);
  octal(0, 116, 7);
  octal(content.length, 124, 11);
  octal(0, 136, 11);
  header.write(`        ${type}`, 148);
  link.copy(header, 157, 0, 100);
  header.write("ustar  ", 257);
  octal(
    header.reduce((sum, byte) => sum + byte, 0),
    148,
    6,
  );
  header[154] = 0;
  return [header, content, Buffer.alloc((BLOCK - (content.length % BLOCK)) % BLOCK)];
}

function encodeName({ name, kind }: Member): Buffer {
  return Buffer.from(kind === "dir" && !name.endsWith("/") ? `${name}/` : name);
}

function uint16s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 2);
  for (const [index, value] of values.entries()) bytes.writeUInt16LE(value, index * 2);
  return bytes;
}

function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [index, value] of values.entries()) bytes.writeUInt32LE(value, index * 4);
  return bytes;
}
