// Writes what a label says into this thread's line, as code points.
import { getFloat, getInt, setInt } from '../../../../core/kernels/rows';
import { has, LabelNumber, LabelText, lettering, masksOf } from '../../../../generated/layout';
import { MAX_DECIMALS, TEXT_UNITS } from './format';

const ZERO = 48;
const MINUS = 45;
const POINT = 46;
const LARGEST: f64 = 1e19;

/** Returns the length of the line. */
function spellText(row: i32): i32 {
  // A component's columns lie evenly apart.
  const stride = LabelText.units1 - LabelText.units0;
  let length = 0;
  for (let i = 0, before = 0; i < TEXT_UNITS; i++) {
    const unit = (getInt(LabelText.units0 + <usize>(i >> 1) * stride, row) >>> ((i & 1) << 4)) & 0xffff;
    if (unit == 0) break;
    const endsPair = (before & 0xfc00) == 0xd800 && (unit & 0xfc00) == 0xdc00;
    if (endsPair) setInt(lettering.line, length - 1, 0x10000 + ((before & 0x3ff) << 10) + (unit & 0x3ff));
    else setInt(lettering.line, length++, unit);
    before = unit;
  }
  return length;
}

function spellNumber(row: i32, length: i32): i32 {
  const value = getFloat(LabelNumber.value, row);
  const decimals = min(max(getInt(LabelNumber.decimals, row), 0), MAX_DECIMALS);
  let scaled = <f64>abs(value);
  for (let i = 0; i < decimals; i++) scaled *= 10;
  if (!(scaled < LARGEST)) return length;
  let rest = <u64>(scaled + 0.5);
  if (value < 0 && rest != 0) setInt(lettering.line, length++, MINUS);
  let digits = 1;
  for (let higher = rest / 10; higher != 0; higher /= 10) digits++;
  const end = length + max(digits, decimals + 1) + <i32>(decimals > 0);
  for (let at = end - 1; at >= length; at--) {
    const isPoint = decimals > 0 && at == end - 1 - decimals;
    setInt(lettering.line, at, isPoint ? POINT : ZERO + <i32>(rest % 10));
    if (!isPoint) rest /= 10;
  }
  return end;
}

export function spell(row: i32): i32 {
  const length = getInt(masksOf.LabelText, row) & has.LabelText ? spellText(row) : 0;
  return getInt(masksOf.LabelNumber, row) & has.LabelNumber ? spellNumber(row, length) : length;
}
