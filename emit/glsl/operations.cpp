#include "emit/glsl/operations.h"

#include <fmt/core.h>

#include "emit/glsl/block_layout.h"
#include "emit/glsl/built_ins.h"
#include "emit/glsl/stages.h"
#include "emit/glsl/syntax.h"
#include "emit/lower/arithmetic.h"
#include "emit/lower/barriers.h"
#include "emit/lower/composites.h"
#include "emit/lower/expansions.h"
#include "emit/lower/pointers.h"
#include "emit/lower/stage_structs.h"
#include "emit/text/text_buffer.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"

namespace sheen::glsl {
namespace {

std::string_view vectorComparison(Op op) {
  switch (op) {
    case Op::LogicalEqual:
    case Op::IEqual:
    case Op::FOrdEqual: return "equal($*)";
    case Op::LogicalNotEqual:
    case Op::INotEqual:
    case Op::FUnordNotEqual: return "notEqual($*)";
    case Op::SLessThan:
    case Op::ULessThan:
    case Op::FOrdLessThan: return "lessThan($*)";
    case Op::SLessThanEqual:
    case Op::ULessThanEqual:
    case Op::FOrdLessThanEqual: return "lessThanEqual($*)";
    case Op::SGreaterThan:
    case Op::UGreaterThan:
    case Op::FOrdGreaterThan: return "greaterThan($*)";
    case Op::SGreaterThanEqual:
    case Op::UGreaterThanEqual:
    case Op::FOrdGreaterThanEqual: return "greaterThanEqual($*)";
    case Op::LogicalNot: return "not($*)";
    default: return {};
  }
}

std::string_view bitsName(const Module& m, Id type) {
  using ByWidth = std::array<std::string_view, 3>;
  ByWidth names = isFloat(m, type)    ? ByWidth{"float16", "float", "double"}
                  : isSigned(m, type) ? ByWidth{"int16", "int", "int64"}
                                      : ByWidth{"uint16", "uint", "uint64"};
  return names[bitWidth(m, type) / 32];
}

// GLSL reinterprets floats only as integers of their width, and regroups only integers of one signedness.
Id lowerBitcast(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  Id value = m[id].operand(0);
  Id to = m.typeOf(id);
  Id from = m.typeOf(value);
  if (isPointer(m, to) || isPointer(m, from)) {
    Id number = isPointer(m, to) ? from : to;
    if (isVector(m, number)) prelude.require(feature::kVectorReferences, id);
    Id allowed = isPointer(m, number)  ? number
                 : isVector(m, number) ? vectorType(m, uintType(m), 2)
                                       : integerType(m, 64, false);
    if (number == allowed) return {};
    return b.emit(Op::Bitcast, to, {b.emit(Op::Bitcast, allowed, {value})});
  }
  uint32_t width = bitWidth(m, to);
  if (width == bitWidth(m, from)) {
    if (isFloat(m, to) == isFloat(m, from)) return {};
    std::string_view target = bitsName(m, to);
    TextBuffer call;
    call << bitsName(m, from) << "BitsTo" << char(target[0] - 'a' + 'A') << target.substr(1) << "($0)";
    return b.intrinsic(call.view(), to, {value});
  }
  bool widens = width > bitWidth(m, from);
  // Doubles have functions of their own, which need no 64-bit integers.
  bool halvesWide = width + bitWidth(m, from) == 96;
  bool halvesDouble = halvesWide && isFloat(m, widens ? to : from);
  auto carrier = [&](uint32_t bits) {
    return halvesDouble && bits == 64 ? floatType(m, 64) : integerType(m, bits, false);
  };
  Id bits = b.bitcast(withScalar(m, from, carrier(bitWidth(m, from))), value);
  uint32_t groups = componentCount(m, widens ? to : from);
  uint32_t ratio = componentCount(m, widens ? from : to) / groups;
  if (!halvesWide) prelude.require(feature::kRegrouping, id);
  std::string shape = halvesDouble ? "Double2x32" : halvesWide ? "Uint2x32" : std::to_string(width);
  std::string spelling = fmt::format("{}pack{}($0)", widens ? "" : "un", shape);
  Id scalar = carrier(width);
  std::vector<Id> parts;
  parts.reserve(groups);
  for (uint32_t i = 0; i < groups; ++i) {
    parts.push_back(b.intrinsic(spelling, vectorType(m, scalar, widens ? 1 : ratio),
                                {widens ? b.slice(bits, i * ratio, ratio) : b.extract(bits, i)}));
  }
  return b.bitcast(to, b.concatenate(parts));
}

// GLSL leaves min and max of NaN undefined.
Id lowerNanAware(Builder& b, Id id, Prelude& prelude) {
  const Inst& inst = b.m[id];
  if (inst.op == Op::NClamp) return b.apply(Op::NMin, {b.apply(Op::NMax, inst.operands().first(2)), inst.operand(2)});
  std::string_view name = inst.op == Op::NMin ? "min" : "max";
  prelude.helpers.require(
      fmt::format("{0} sheen_{1}({0} a, {0} b) {{ return mix(mix({1}(a, b), b, isnan(a)), a, isnan(b)); }}\n",
                  numericTypeName(b.m, inst.type), name));
  return b.intrinsic(fmt::format("sheen_{}($*)", name), inst.type, inst.operands());
}

Id lowerWideArithmetic(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id part = partType(m, inst.type, 0);
  if (bitWidth(m, part) != 32) return expandWideArithmetic(b, id);
  Id type = withSignedness(m, part, inst.op == Op::SMulExtended);
  Id left = b.bitcast(type, inst.operand(0));
  Id right = b.bitcast(type, inst.operand(1));
  Id high = b.variable(type, m.strings.intern("high"));
  Id low;
  if (inst.op == Op::IAddCarry || inst.op == Op::ISubBorrow) {
    low =
        b.intrinsic(inst.op == Op::IAddCarry ? "uaddCarry($*)" : "usubBorrow($*)", type, {left, right, high}, Op::Modf);
  } else {
    low = b.variable(type, m.strings.intern("low"));
    b.intrinsic(inst.op == Op::SMulExtended ? "imulExtended($*)" : "umulExtended($*)", {}, {left, right, high, low},
                Op::Modf);
    low = b.load(low);
  }
  return b.construct(inst.type, {b.bitcast(part, low), b.bitcast(part, b.load(high))});
}

// Gives the operands from `first` on the scalar type that GLSL's function takes.
Id convertOperands(Builder& b, Id id, size_t first, Id scalar) {
  for (Id& operand : b.m[id].operands().subspan(first))
    operand = b.convert(withScalar(b.m, b.m.typeOf(operand), scalar), operand);
  return {};
}

Id withResultOf(Builder& b, Id id, std::string_view spelling, Id scalar) {
  const Inst& inst = b.m[id];
  return b.convert(inst.type, b.intrinsic(spelling, withScalar(b.m, inst.type, scalar), inst.operands(), inst.op));
}

// glslang lets some reads of a `writeonly` buffer through, which other compilers refuse.
void allowReading(Module& m, Id root, Id address) {
  removeDecoration(m, root, spv::Decoration::NonReadable);
  Id type = storedType(m, root);
  for (Id index : accessPath(m, address).indices) {
    if (isStruct(m, type))
      return removeDecoration(m, members(m, type)[m[index].literal(0)], spv::Decoration::NonReadable);
    type = indexedType(m, type, index);
  }
}

// A block is not a value, and neither is an array that has no declared size.
Id lowerAccess(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  spv::StorageClass storage = storageAt(m, inst.operand(0));
  if (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private) return {};
  Id root = rootOf(m, inst.operand(0));
  bool isVarying = isStageVariable(m, root);
  bool isBuiltIn = isVarying && holdsBuiltIns(m, root);
  if (isBuiltIn) {
    if (Id converted = followRetypedVariable(b, id)) return converted;
  }
  if (inst.op == Op::Load && storage == spv::StorageClass::StorageBuffer) allowReading(m, root, inst.operand(0));
  Id type = storedType(m, inst.operand(0));
  if (inst.op == Op::AccessChain || !isAggregate(m, type)) return {};
  Id top = innermostElement(m, storedType(m, root));
  bool isBlock = isStruct(m, top) && innermostElement(m, type) == top;
  bool isUnsized = isBuiltIn || (isVarying && root == inst.operand(0) && isArrayedOverVertices(m, root));
  bool isReference = m[root].op != Op::Variable;
  return (isBlock && (isVarying || isReference || isBufferBlock(m, root))) || isUnsized ? accessByParts(b, id) : Id{};
}

Id lowerPrintf(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (m.nameOf(inst.operand(0)) != "NonSemantic.DebugPrintf" || inst.operandCount() < 2) return {};
  prelude.require(feature::kPrintf, id);
  std::string text = "debugPrintfEXT(\"";
  for (char c : m.nameOf(inst.operand(1))) {
    bool isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '$';
    text += isPlain ? std::string(1, c) : c == '\n' ? "\\n" : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return b.intrinsic(text + (inst.operandCount() > 2 ? "\", $*)" : "\")"), {}, inst.operands().subspan(2), inst.op);
}

Id lowerClock(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  bool isRealTime = isNumber(m, m[id].operand(0), double(spv::Scope::Device));
  prelude.require(isRealTime ? feature::kRealTimeClock : feature::kClock, id);
  Id halves = vectorType(m, uintType(m), 2);
  return b.bitcast(m.typeOf(id),
                   b.intrinsic(isRealTime ? "clockRealtime2x32EXT()" : "clock2x32ARB()", halves, {}, Op::ReadClockKHR));
}

// These take a candidate or committed intersection, and their names follow SPIR-V's.
Id lowerIntersectionQuery(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  std::string_view name = spv::nameOf(inst.op);
  if (!name.starts_with("RayQueryGetIntersection") || !name.ends_with("KHR") || inst.operandCount() != 2) return {};
  std::string call = fmt::format("r{}EXT($0, {})", name.substr(1, name.size() - 4), !isNumber(m, inst.operand(1), 0));
  return b.intrinsic(isInteger(m, inst.type) ? "$T(" + call + ")" : call, inst.type, {inst.operand(0)},
                     Op::IsHelperInvocationEXT);
}

bool isEmptyStruct(const Inst& type) { return type.op == Op::TypeStruct && type.operandCount() == 0; }

}  // namespace

Id lowerOperation(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (inst.op == Op::AccessChain || inst.op == Op::VectorExtractDynamic) clampConstantIndices(m, id);
  // GLSL has these for vectors only as functions, and a call cannot be specialised.
  bool isLogic = inst.op >= Op::LogicalEqual && inst.op <= Op::SLessThanEqual;
  if (isLogic && m[id].has(Flag::Specialised) && isVector(m, m.typeOf(inst.operand(0))))
    return applyPerComponent(b, id);
  // An empty struct is given a member, which would overwrite padding.
  if (inst.op == Op::Store && isEmptyStruct(m[m.typeOf(inst.operand(1))])) return erased(m, id);
  switch (inst.op) {
    case Op::Load:
    case Op::Store:
    case Op::AccessChain: return lowerAccess(b, id);
    case Op::Dereference: {  // a reference to anything but a struct is a block with that one member
      Id place = pointerType(m, spv::StorageClass::StorageBuffer, pointee(m, inst.type));
      return b.intrinsic(isStruct(m, pointee(m, inst.type)) ? "$0" : "$0.value", place, inst.operands());
    }
    case Op::ArrayLength:
      return b.bitcast(inst.type,
                       b.intrinsic("$0.length()", intType(m), {b.partAddress(inst.operand(0), inst.literal(0))}));
    case Op::Select:
      if (!isVector(m, m.typeOf(inst.operand(0)))) return {};
      return b.intrinsic("mix($2, $1, $0)", inst.type, inst.operands());
    case Op::LogicalAnd:
    case Op::LogicalOr: return isVector(m, inst.type) ? applyPerComponent(b, id) : Id{};
    case Op::Bitcast: return lowerBitcast(b, id, prelude);
    case Op::ConvertPtrToU: return b.convert(inst.type, b.bitcast(integerType(m, 64, false), inst.operand(0)));
    case Op::ConvertUToPtr: return b.bitcast(inst.type, b.convert(integerType(m, 64, false), inst.operand(0)));
    case Op::FRem: return expandFloatRemainder(b, id);
    case Op::SRem: return expandSignedRemainder(b, id);  // `%` is undefined for negative operands
    case Op::NMin:
    case Op::NMax:
    case Op::NClamp: return lowerNanAware(b, id, prelude);
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return lowerWideArithmetic(b, id);
    case Op::BitCount: return withResultOf(b, id, "bitCount($0)", intType(m));
    case Op::FindILsb: return withResultOf(b, id, "findLSB($0)", intType(m));
    case Op::FindSMsb:
    case Op::FindUMsb: return withResultOf(b, id, "findMSB($0)", intType(m));
    case Op::BitFieldInsert: return convertOperands(b, id, 2, intType(m));
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract:
    case Op::InterpolateAtSample:
    case Op::Ldexp: return convertOperands(b, id, 1, intType(m));
    case Op::ImageSparseTexelsResident: return convertOperands(b, id, 0, intType(m));
    case Op::ControlBarrier:
    case Op::MemoryBarrier: return lowerBarrier(b, id, prelude);
    case Op::SDot:
    case Op::UDot:
    case Op::SUDot:
    case Op::SDotAccSat:
    case Op::UDotAccSat:
    case Op::SUDotAccSat: return expandIntegerDot(b, id);
    case Op::ReadClockKHR: return lowerClock(b, id, prelude);
    case Op::ExtInst:
      if (Id expanded = expandTrinaryMinMax(b, id)) return expanded;
      return lowerPrintf(b, id, prelude);
    default: break;
  }
  if (isAtomic(inst.op)) return lowerAtomic(b, id, prelude);
  if (std::string_view function = vectorComparison(inst.op); !function.empty()) {
    return isVector(m, inst.type) ? b.intrinsic(function, inst.type, inst.operands()) : Id{};
  }
  if (!traits(inst.op).signature || inst.op == Op::EmitMeshTasksEXT) {
    Id replacement = lowerStageOperation(b, id, prelude);
    return replacement ? replacement : lowerIntersectionQuery(b, id);
  }
  return lowerSubgroupOperation(b, id, prelude);
}

void pinSpecialisedLookUps(Module& m) {
  if (!m.mayHave(Op::SpecConstant)) return;
  IdMap<bool> isComputedFromConstants(m.idBound());
  auto isKnownEarly = [&](Id id) { return m[id].parent ? isComputedFromConstants[id] : m[id].op != Op::Variable; };
  IdMap<bool> followsSpecialised(m.idBound());
  auto isSpecialised = [&](Id id) { return m[id].has(Flag::Specialised) || followsSpecialised[id]; };
  forEachInstruction(m, [&](Id id) {
    Inst& inst = m[id];
    if (inst.op == Op::Variable || !std::ranges::all_of(inst.operands(), isKnownEarly)) return;
    if (inst.op == Op::Load || inst.op == Op::VectorExtractDynamic) return inst.flags.add(Flag::Pinned);
    isComputedFromConstants[id] = traits(inst).effect == Effect::None;
    followsSpecialised[id] = std::ranges::any_of(inst.operands(), isSpecialised);
    if (followsSpecialised[id] && (inst.op == Op::LogicalAnd || inst.op == Op::LogicalOr)) inst.flags.add(Flag::Pinned);
  });
}

}  // namespace sheen::glsl
