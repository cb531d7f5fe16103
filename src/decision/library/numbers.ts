import { Failure, Results, type Datum } from '../data.js';
import { scalar, type Model, type Models } from './model.js';

const TRUE = ['true', 'True', 'TRUE', 't', 'T', '1'];
const FALSE = ['false', 'False', 'FALSE', 'f', 'F', '0'];
const INTEGERS = ['0', '1', '-1', '1.5'];
const NANOSECONDS: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  μs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};
const DURATION_PART = /(\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h)/g;

function parsed(value: number | boolean | undefined, zero: number | boolean = 0): Datum {
  return new Results(value === undefined ? [zero, new Failure()] : [value, null]);
}

export function parseBool(text: string): boolean | undefined {
  return TRUE.includes(text) || (FALSE.includes(text) ? false : undefined);
}

/** In nanoseconds. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned !== '0' && (unsigned === '' || unsigned.replace(DURATION_PART, '') !== '')) return undefined;
  const total = [...unsigned.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Math.trunc(Number((Number(amount) * (NANOSECONDS[unit] ?? 0)).toFixed(3))),
    0,
  );
  return text.startsWith('-') ? 0 - total : total;
}

function parseInteger(text: string, base: number, bits: number, isSigned: boolean): Datum | undefined {
  if (base !== 10) return undefined;
  if (!(isSigned ? /^[-+]?\d+$/ : /^\d+$/).test(text)) return parsed(undefined);
  const span = 2 ** ((bits || 64) - Number(isSigned));
  const nearest = Math.max(-span, Math.min(span - 1, Number(text))) + 0;
  if (!Number.isSafeInteger(nearest)) return undefined;
  return new Results([nearest, nearest === Number(text) ? null : new Failure()]);
}

function parseFloat(text: string, bits: number): Datum | undefined {
  if (/^[-+]?(?:\d{1,15}\.?\d*|\.\d+)$/.test(text))
    return parsed(bits === 32 ? Math.fround(Number(text)) : Number(text));
  // Exponents, hexadecimal and the infinities are valid too.
  return /^[-+]?(?:[\d.][\da-fpx_.+-]*|inf(?:inity)?|nan)$/i.test(text) ? undefined : parsed(undefined);
}

function conversion(bits: number, isSigned: boolean): Model {
  return scalar('n', (number) => {
    const whole = BigInt(Math.trunc(number));
    const cut = Number(isSigned ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole));
    return Number.isSafeInteger(cut) ? cut : undefined;
  });
}

export const NUMBERS: Models = {
  'strconv.ParseBool': scalar('s', (text) => parsed(parseBool(text), false), [...TRUE, ...FALSE, 'yes']),
  'strconv.Atoi': scalar('s', (text) => parseInteger(text, 10, 64, true), INTEGERS),
  'strconv.ParseInt': scalar('snn', (text, base, bits) => parseInteger(text, base, bits, true), INTEGERS),
  'strconv.ParseUint': scalar('snn', (text, base, bits) => parseInteger(text, base, bits, false), INTEGERS),
  'strconv.ParseFloat': scalar('sn', parseFloat, INTEGERS),
  'strconv.FormatInt': scalar('nn', (number, base) => (base >= 2 && base <= 36 ? number.toString(base) : undefined)),
  'time.ParseDuration': scalar(
    's',
    (text) => {
      const duration = parseDuration(text);
      return duration === undefined || Number.isSafeInteger(duration) ? parsed(duration) : undefined;
    },
    ['0s', '30s', '1h', '-1s', '30'],
  ),
  int: conversion(64, true),
  int8: conversion(8, true),
  int16: conversion(16, true),
  uint8: conversion(8, false),
  uint16: conversion(16, false),
  string: scalar('n', (rune) =>
    Number.isInteger(rune) && rune >= 0 && rune < 0xd800 ? String.fromCodePoint(rune) : undefined,
  ),
};
