#include "ir/opt/specialise.h"

#include <charconv>

#include "ir/analysis/declaration_order.h"
#include "ir/analysis/facts.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/layout.h"
#include "ir/scalars.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

bool isCalled(const Module& m, Id global, std::string_view name) {
  if (m[global].op != Op::SpecConstant) return false;
  std::optional<uint32_t> id = decorationValue(m, global, spv::Decoration::SpecId);
  return (m[global].name && m.nameOf(global) == name) || (id && std::to_string(*id) == name);
}

template <class Number, class... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number number{};
  auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return problem == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> parseFloat(std::string_view text, uint32_t width) {
  if (text.ends_with('f') && !text.ends_with("inf")) text.remove_suffix(1);
  std::optional<double> value = width == 32 ? std::optional<double>(parseWhole<float>(text)) : parseWhole<double>(text);
  if (!value) return std::nullopt;
  uint64_t bits = scalars::fromDouble(*value, width);
  return std::isfinite(scalars::toDouble(bits, width)) == std::isfinite(*value) ? std::optional(bits) : std::nullopt;
}

std::optional<uint64_t> parseInteger(std::string_view text, uint32_t width, bool isSigned) {
  if (text.ends_with('u')) text.remove_suffix(1);
  if (isSigned && !text.starts_with("0x")) {
    std::optional<int64_t> value = parseWhole<int64_t>(text);
    return value && scalars::signExtend(uint64_t(*value), width) == *value ? scalars::Bits(*value) : std::nullopt;
  }
  scalars::Bits value = text.starts_with("0x") ? parseWhole<uint64_t>(text.substr(2), 16) : parseWhole<uint64_t>(text);
  return value && scalars::truncate(*value, width) == *value ? value : std::nullopt;
}

Id parseValue(Module& m, Id type, const Specialisation& given) {
  uint32_t width = bitWidth(m, type);
  if (isBool(m, type) && (given.value == "true" || given.value == "false"))
    return boolConstant(m, given.value == "true");
  scalars::Bits bits =
      isFloat(m, type) ? parseFloat(given.value, width) : parseInteger(given.value, width, isSigned(m, type));
  if (bits) return constantFromBits(m, type, *bits);
  std::string_view kind = isFloat(m, type) ? "float" : isSigned(m, type) ? "integer" : "unsigned integer";
  fail("the specialisation constant '{}' takes {}, not '{}'", given.constant,
       isBool(m, type) ? "true or false" : fmt::format("a {}-bit {}", width, kind), given.value);
}

// Up to the start of an array's last element or a struct's last member, and one byte of that.
uint64_t extentOf(const Module& m, Id type) {
  uint32_t count = isAggregate(m, type) ? partCount(m, type) : 0;
  if (count == 0) return 1;
  if (isArray(m, type)) return uint64_t{count - 1} * arrayStride(m, type) + extentOf(m, partType(m, type));
  uint64_t extent = 0;
  for (Id member : members(m, type)) {
    extent = std::max(extent,
                      decorationValue(m, member, spv::Decoration::Offset).value_or(0) + extentOf(m, m.typeOf(member)));
  }
  return extent;
}

class Specialiser {
 public:
  explicit Specialiser(Module& module) : m(module), successors_(module.idBound()) {}

  void freeze(const Specialisation& given) {
    if (std::ranges::none_of(m.globals, [&](Id global) { return isCalled(m, global, given.constant); }))
      fail("there is no specialisation constant '{}'", given.constant);
    // Several may share an id, and one value then goes to all of them.
    for (Id named : m.globals) {
      if (!isCalled(m, named, given.constant)) continue;
      std::string id = std::to_string(decorationValue(m, named, spv::Decoration::SpecId).value_or(0));
      for (Id global : m.globals) {
        if (isCalled(m, global, id)) successors_[global] = parseValue(m, m.typeOf(global), given);
      }
    }
  }

  void run() {
    DeclarationOrder order(m);
    order.addModule();
    for (Id node : m.debug.nodes) order.add(node);
    for (Id id : order.list()) redeclare(id);
    for (Id id : order.list()) checkLayout(current(id));
    std::erase_if(m.globals, [&](Id global) { return bool(successors_.get(global)); });
    for (Id function : m.functions) updateFunction(function);
    for (Id entryPoint : m.entryPoints) {
      for (Id mode : m.children(entryPoint)) update(m[mode]);
      for (Id size : workgroupSize(m, entryPoint)) requirePositive(size, "a workgroup's size");
    }
    verifyFunctions(m);
  }

 private:
  Id current(Id id) const { return successors_.get(id) ? successors_.get(id) : id; }

  void update(Inst& inst) {
    inst.type = current(inst.type);
    for (Id& operand : inst.operands()) operand = current(operand);
  }

  void requirePositive(Id number, std::string_view what) const {
    if (m[number].op != Op::Constant) return;
    uint64_t bits = constantBits(m, number);
    int64_t value =
        isSigned(m, m.typeOf(number)) ? scalars::signExtend(bits, bitWidth(m, m.typeOf(number))) : int64_t(bits);
    if (value <= 0 || value > INT32_MAX) fail("specialised like this, {} would be {}", what, value);
  }

  // What is interned gets a successor, and the rest changes in place.
  void redeclare(Id id) {
    Inst& inst = m[id];
    for (Id decoration : decorationsOf(m, id)) update(m[decoration]);
    if (successors_.get(id)) return;
    std::vector<Id> operands = Ids(inst.operands()).copy();
    for (Id& operand : operands) operand = current(operand);
    if (current(inst.type) == inst.type && std::ranges::equal(operands, inst.operands())) return;

    if (inst.op == Op::TypeArray) requirePositive(operands[1], "an array's length");
    if (spv::declaresType(inst.op) || isConstant(m, id) || inst.op == Op::Undef) {
      successors_[id] = m.intern(inst.op, current(inst.type), operands, inst.literals());
      return;
    }
    update(inst);
    if (!inst.has(Flag::Specialised)) return;
    for (Id& operand : operands) operand = facts::ofDeclaration(m, operand);
    if (Id fact = facts::evaluate(m, inst, operands); isConstant(m, fact)) successors_[id] = fact;
  }

  void checkLayout(Id type) const {
    if (isArray(m, type) && arrayStride(m, type) != 0 && extentOf(m, partType(m, type)) > arrayStride(m, type)) {
      fail("specialised like this, an array would run over the next element of the array around it");
    }
    if (!isStruct(m, type)) return;
    std::vector<std::pair<uint32_t, uint32_t>> byOffset;
    for (Id member : members(m, type)) {
      if (hasDecoration(m, member, spv::Decoration::Offset))
        byOffset.emplace_back(memberOffset(m, member), member.index);
    }
    std::sort(byOffset.begin(), byOffset.end());
    for (size_t i = 1; i < byOffset.size(); ++i) {
      Id earlier{byOffset[i - 1].second};
      if (byOffset[i - 1].first + extentOf(m, m.typeOf(earlier)) <= byOffset[i].first) continue;
      failAt(m, earlier, "specialised like this, '{}' would run over '{}', which follows it in '{}'", m.nameOf(earlier),
             m.nameOf(Id{byOffset[i].second}), m.nameOf(type));
    }
  }

  void updateFunction(Id function) {
    update(m[function]);
    for (Id block : m.children(function)) {
      for (Id parameter : parametersOf(m, block)) update(m[parameter]);
      for (Id id : m.children(block)) {
        update(m[id]);
        if (m[id].op == Op::DebugValue) m[id].literals()[0] = current(Id{m[id].literal(0)}).index;
      }
    }
  }

  Module& m;
  IdMap<Id> successors_;
};

}  // namespace

std::optional<uint64_t> defaultBits(const Module& m, Id constant) {
  if (m[constant].op == Op::Constant || m[constant].op == Op::SpecConstant) return constantBits(m, constant);
  // Folding adds constants, so it works on a copy. Such lengths are rare.
  Module copy(m);
  DeclarationOrder order(copy);
  order.add(constant);
  IdMap<Id> values;
  for (Id id : order.list()) {
    const Inst& inst = copy[id];
    std::vector<Id> operands = inst.operands().copy();
    for (Id& operand : operands) operand = values[operand];
    values[id] = inst.op == Op::SpecConstant   ? constantFromBits(copy, inst.type, constantBits(copy, id))
                 : inst.has(Flag::Specialised) ? facts::evaluate(copy, inst, operands)
                                               : facts::ofDeclaration(copy, id);
  }
  return uniformBits(copy, values[constant]);
}

void specialise(Module& m, const std::vector<Specialisation>& values) {
  if (values.empty()) return;
  Specialiser specialiser(m);
  for (const Specialisation& given : values) specialiser.freeze(given);
  specialiser.run();
}

}  // namespace sheen
