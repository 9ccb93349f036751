// As much of the DNS wire format as address lookups need.
const TYPES = { A: 1, CNAME: 5, AAAA: 28 };
const CODES = ["NOERROR", "FORMERR", "SERVFAIL", "NXDOMAIN", "NOTIMP", "REFUSED"];

function readName(message, start) {
  const labels = [];
  let at = start;
  while (message[at] > 0 && message[at] < 0xc0) {
    labels.push(message.toString("latin1", at + 1, at + 1 + message[at]));
    at += message[at] + 1;
  }
  if (message[at] === 0) return { name: labels.join("."), end: at + 1 };
  const rest = readName(message, message.readUInt16BE(at) & 0x3fff).name;
  return { name: [...labels, rest].filter(Boolean).join("."), end: at + 2 };
}

function writeName(name) {
  const labels = name.split(".").filter(Boolean);
  return Buffer.from([...labels.flatMap((label) => [label.length, ...Buffer.from(label, "latin1")]), 0]);
}

const numbers = (...values) => Buffer.from(values.flatMap((value) => [value >> 8, value & 0xff]));
const typeName = (number) => Object.keys(TYPES).find((name) => TYPES[name] === number) ?? number;

export function decode(message) {
  const question = readName(message, 12);
  const answers = [];
  let at = question.end + 4;
  for (let left = message.readUInt16BE(6); left > 0; left--) {
    const { name, end } = readName(message, at);
    const type = typeName(message.readUInt16BE(end));
    at = end + 10 + message.readUInt16BE(end + 8);
    const data =
      type === "CNAME" ? writeName(readName(message, end + 10).name) : message.subarray(end + 10, at);
    answers.push({ name, type, data });
  }
  const type = typeName(message.readUInt16BE(question.end));
  return { id: message.readUInt16BE(0), name: question.name, type, code: CODES[message[3] & 0xf], answers };
}

export function encodeReply(query, code, answers) {
  const kind = (type) => numbers(TYPES[type] ?? type, 1);
  const record = ({ name, type, data }) => [writeName(name), kind(type), numbers(0, 30, data.length), data];
  const header = numbers(query.id, 0x8580 | CODES.indexOf(code), 1, answers.length, 0, 0);
  return Buffer.concat([header, writeName(query.name), kind(query.type), ...answers.flatMap(record)]);
}

/** Takes IPv6 addresses only with one `::`. */
export function addressRecord(name, address) {
  if (!address.includes(":")) return { name, type: "A", data: Buffer.from(address.split(".").map(Number)) };
  const [start, end] = address
    .split("::")
    .map((half) => half.split(":").map((group) => Number.parseInt(group, 16)));
  return {
    name,
    type: "AAAA",
    data: numbers(...start, ...Array(8 - start.length - end.length).fill(0), ...end),
  };
}
