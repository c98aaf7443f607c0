// Numbers as people read them. null is unknown, which is never shown as zero.

const UNKNOWN = "–";
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const TIME_UNITS = [[3600, "h"], [60, "min"], [1, "s"], [1e-3, "ms"], [1e-6, "µs"], [1e-9, "ns"]];

const known = (format) => (value) => (value == null || !isFinite(value) ? UNKNOWN : format(value));
const withDigits = (options) => new Intl.NumberFormat("en-US", options).format;
const whole = withDigits({ maximumFractionDigits: 0 });
const threeDigits = withDigits({ maximumSignificantDigits: 3 });
const allDigits = withDigits({ maximumSignificantDigits: 9 });
const shortScale = withDigits({ notation: "compact", maximumSignificantDigits: 3 });
const compact = (number) => shortScale(number).replace("K", "k").replace("B", "G");
const twoDigits = (number) => String(number).padStart(2, "0");

const formatInteger = known(String);
const formatReal = known((value) => (Math.abs(value) < 1000 ? threeDigits(value) : whole(value)));
const formatCount = known((count) => (count < 1e7 ? formatReal(count) : compact(count)));
const formatPercent = known((percent) => percent.toFixed(1) + "%");
const formatFactor = known((factor) => formatReal(factor) + "×");

const formatBytes = known((bytes) => {
  let unit = 0;
  for (; bytes >= 1023.95 && unit < BYTE_UNITS.length - 1; unit++) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${BYTE_UNITS[unit]}`;
});

const formatRate = known((bytes) => formatBytes(bytes) + "/s");

function timeUnit(seconds) {
  const fits = ([length]) => seconds >= (length > 1 ? Math.max(length, 1000) : 0.9995 * length);
  return TIME_UNITS.find(fits) ?? TIME_UNITS[TIME_UNITS.length - 1];
}

const formatSeconds = known((seconds) => {
  const [length, name] = timeUnit(seconds);
  return seconds ? `${formatReal(seconds / length)} ${name}` : "0";
});

const formatElapsed = known((seconds) => {
  const days = Math.floor(seconds / 86400);
  const clock = [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(Math.floor);
  return (days ? days + "-" : "") + clock.map(twoDigits).join(":");
});

const FORMATS = {
  text: (text) => (text == null ? UNKNOWN : String(text)),
  integer: formatInteger,
  count: formatCount,
  bytes: formatBytes,
  seconds: formatSeconds,
  percent: formatPercent,
  real: formatReal,
  factor: formatFactor,
  elapsed: formatElapsed,
};

// Past 2^53 a JavaScript number no longer has every digit.
const formatCountInFull = known((count) => (Number.isSafeInteger(count) ? whole(count) : formatCount(count)));

// "114.7 MiB (120,264,288 B)"
function formatBytesInFull(bytes) {
  const short = formatBytes(bytes);
  return bytes >= 1024 && Number.isSafeInteger(bytes) ? `${short} (${whole(bytes)} B)` : short;
}

// What a pointer on a rounded figure shows.
const IN_FULL = {
  count: formatCountInFull,
  bytes: formatBytesInFull,
  seconds: known((seconds) => `${allDigits(seconds)} s`),
  percent: known((percent) => `${allDigits(percent)}%`),
  real: known(allDigits),
  factor: known((factor) => `${allDigits(factor)}×`),
};

const estimate = (text, isEstimate) => (isEstimate && text !== UNKNOWN ? "~" + text : text);
const quotient = (part, all) => (part == null || !all ? null : part / all);
const percentOf = (part, all) => (part == null ? null : quotient(100 * part, all));
const plural = (count, noun) => `${formatCountInFull(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const span = (first, last) => (first === last ? `${first}` : `${first}–${last}`);

// Unknown if any is.
const sum = (values) => values.reduce((all, value) => (all == null || value == null ? null : all + value), 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value ?? 0), 0);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The rows of a table from report/page/data.h, as objects.
const recordsOf = (data) =>
  data.rows.map((row) => Object.fromEntries(data.names.map((name, index) => [name, row[index]])));
