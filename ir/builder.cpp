#include "ir/builder.h"

#include <numeric>

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

bool repeatsAnOperand(std::string_view spelling) {
  uint32_t seen = 0;
  for (size_t at = spelling.find('$'); at != std::string_view::npos; at = spelling.find('$', at + 1)) {
    char what = spelling[at + 1];
    uint32_t mentioned = what == 'T' ? 0 : what == '*' ? ~0U : 1U << (what - '0');
    if ((seen & mentioned) != 0) return true;
    seen |= mentioned;
  }
  return false;
}

}  // namespace

std::vector<Id> Builder::roomForParts(Id type) const {
  if (partCount(m, type) > limits::kOperands) {
    failAt(m, before_, "an array of more than {} elements cannot be copied as a whole here", limits::kOperands);
  }
  return std::vector<Id>(partCount(m, type));
}

Id Builder::insert(Id inst) {
  if (!m[inst].location) m[inst].location = location_;
  m.insert(block_, before_, inst);
  return inst;
}

Id Builder::emit(Op op, Id type, Ids operands, Words literals) {
  return insert(m.create(op, type, operands, literals));
}

Id Builder::make(Op op, Id type, Ids operands, Words literals) {
  Id id = emit(op, type, operands, literals);
  if (op >= Op::FNegate && op <= Op::Dot && isFloat(m, type)) m[id].flags = flags_;
  Id simpler = simplify(m, id);
  if (!simpler) return id;
  m.unlink(id);
  return simpler;
}

Id Builder::compare(Op op, Id left, Id right) {
  return make(op, withScalar(m, m.typeOf(left), boolType(m)), {left, right});
}

Id Builder::convert(Id type, Id value) {
  Id from = m.typeOf(value);
  if (from == type) return value;
  if (isBool(m, from)) return select(value, numberConstant(m, type, 1), zeroConstant(m, type));
  if (isBool(m, type))
    return compare(isFloat(m, from) ? Op::FUnordNotEqual : Op::INotEqual, value, zeroConstant(m, from));
  if (isFloat(m, from)) {
    return make(isFloat(m, type) ? Op::FConvert : isSigned(m, type) ? Op::ConvertFToS : Op::ConvertFToU, type, {value});
  }
  if (isFloat(m, type)) return make(isSigned(m, from) ? Op::ConvertSToF : Op::ConvertUToF, type, {value});
  if (bitWidth(m, from) != bitWidth(m, type)) {
    bool fromSigned = isSigned(m, from);
    value = make(fromSigned ? Op::SConvert : Op::UConvert, withSignedness(m, type, fromSigned), {value});
  }
  return bitcast(type, value);
}

Id Builder::concatenate(Ids parts) {
  if (parts.size() == 1) return parts[0];
  uint32_t count = 0;
  for (Id part : parts) count += componentCount(m, m.typeOf(part));
  if (count > kMaxComponents) failAt(m, before_, "this needs a vector of {} components", count);
  return construct(vectorType(m, scalarOf(m, m.typeOf(parts[0])), count), parts);
}

Id Builder::splat(Id scalar, uint32_t count) { return concatenate(std::vector<Id>(count, scalar)); }

Id Builder::extract(Id composite, uint32_t index) {
  Id type = m.typeOf(composite);
  return isScalar(m, type) ? composite : make(Op::CompositeExtract, partType(m, type, index), {composite}, {index});
}

Id Builder::swizzle(Id vector, Words components) {
  auto count = uint32_t(components.size());
  if (count == 1) return extract(vector, components[0]);
  Id type = m.typeOf(vector);
  if (!isVector(m, type)) return splat(vector, count);
  return make(Op::VectorShuffle, vectorType(m, scalarOf(m, type), count), {vector, vector}, components);
}

Id Builder::slice(Id vector, uint32_t first, uint32_t count) {
  if (count == componentCount(m, m.typeOf(vector))) return vector;
  std::array<uint32_t, kMaxComponents> components{};
  std::iota(components.begin(), components.end(), first);
  return swizzle(vector, {components.data(), count});
}

Id Builder::variable(Id type, Name name) {
  Id id = emit(Op::Variable, pointerType(m, spv::StorageClass::Function, type));
  m[id].name = name;
  return id;
}

Id Builder::chain(Id address, Ids indices) {
  if (indices.empty()) return address;
  Id type = storedType(m, address);
  std::vector<Id> operands;
  operands.reserve(indices.size() + 1);
  operands.push_back(address);
  for (Id index : indices) {
    type = indexedType(m, type, index);
    operands.push_back(index);
  }
  return make(Op::AccessChain, pointerType(m, storageAt(m, address), type), operands);
}

Id Builder::branch(Id target, Ids arguments) {
  if (arguments.empty()) return emit(Op::Branch, {}, {target});
  std::vector<Id> operands{target};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return emit(Op::Branch, {}, operands);
}

Id Builder::intrinsic(std::string_view spelling, Id type, Ids operands, Op like) {
  Id id = emit(Op::Intrinsic, type, operands, {m.strings.intern(spelling).index, uint32_t(like)});
  if (isFloat(m, type)) m[id].flags = flags_;
  if (repeatsAnOperand(spelling)) m[id].flags.add(Flag::Repeats);
  return id;
}

Id newGlobal(Module& m, spv::StorageClass storage, Id type, Name name) {
  Id id = m.create(Op::Variable, pointerType(m, storage, type));
  m[id].name = name;
  m.globals.push_back(id);
  return id;
}

}  // namespace sheen
