/** Conversions between floats and integers of two 32-bit words. A double holds either word exactly. */
import type { Node } from '../generic/node';
import { powerOfTwoBits } from '../lanes';
import { type MachineType, mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import type { Parts } from './forms';
import { intConstantParts, intOperation, pickParts } from './integers';

const scaled = (g: GenericBuilder, double: Node, exponent: number): Node =>
  g.binary('fmul', double, g.constant(mt.f64, powerOfTwoBits(64, exponent)));

/** A double would round a number past 53 bits, and a float round it again. So its low 11 bits become one sticky bit. */
function roundedToOdd(g: GenericBuilder, [low, high]: Parts, signed: boolean): Node {
  const sticky = g.binary('and', g.binary('or', low, g.binary('add', g.binary('and', low, 0x7ff), 0x7ff)), ~0x7ff);
  const isExact = signed ? g.compare('ult', g.binary('add', high, 2 ** 21), 2 ** 22) : g.compare('ult', high, 2 ** 21);
  return g.pick(isExact, low, sticky);
}

export function pairToFloat(g: GenericBuilder, pair: Parts, type: MachineType, signed: boolean): Node {
  const low = type === mt.f32 ? roundedToOdd(g, pair, signed) : pair[0];
  const high = g.op(signed ? 'sitofp' : 'uitofp', mt.f64, [pair[1]]);
  const sum = g.binary('fadd', scaled(g, high, 32), g.op('uitofp', mt.f64, [low]));
  return type === mt.f32 ? g.op('fptrunc', type, [sum]) : sum;
}

export function floatToPair(g: GenericBuilder, float: Node, signed: boolean): Parts {
  const double = float.type === mt.f32 ? g.op('fpext', mt.f64, [float]) : float;
  const size = g.unary('fabs', double);
  const high = g.op('fptoui', mt.i32, [scaled(g, size, -32)]);
  const rest = g.binary('fsub', size, scaled(g, g.op('uitofp', mt.f64, [high]), 32));
  const pair = [g.op('fptoui', mt.i32, [rest]), high];
  if (!signed) return pair;
  const isNegative = g.compare('olt', double, g.constant(mt.f64, 0));
  return pickParts(g, isNegative, intOperation(g, 'sub', 64, intConstantParts(g, 64, 0n), pair), pair);
}
