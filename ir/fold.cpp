#include "ir/fold.h"

#include "ir/constants.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen {
namespace {

bool isIeee(const Module& m, Id type) { return m[scalarOf(m, type)].literalCount() == 1; }

// A scalar operand stands for every component.
std::optional<uint64_t> ordinaryComponent(const Module& m, Id constant, uint32_t component) {
  Op op = m[constant].op;
  Id scalar = op == Op::ConstantComposite || op == Op::CompositeConstruct ? m[constant].operand(component) : constant;
  if (m[scalar].op != Op::Constant) return std::nullopt;
  uint64_t bits = constantBits(m, scalar);
  Id type = m.typeOf(scalar);
  if (!isFloat(m, type)) return bits;
  uint32_t width = bitWidth(m, type);
  return isIeee(m, type) && scalars::isOrdinary(scalars::toDouble(bits, width), width) ? scalars::Bits(bits)
                                                                                       : std::nullopt;
}

bool mayFold(const Module& m, const Inst& inst) {
  if (!isFloat(m, inst.type)) return isInteger(m, inst.type) || isBool(m, inst.type);
  if (!isIeee(m, inst.type) || inst.decorations || m.floatRules == FloatRules::RoundsTowardsZero) return false;
  return !traits(inst.op).isApproximate || (m.floatRules > FloatRules::Invariant && !inst.has(Flag::NoContraction));
}

// A scalar, vector or matrix of floats, column after column.
struct Numbers {
  std::array<double, size_t{kMaxComponents} * kMaxComponents> items{};
  uint32_t rows = 1;
  uint32_t columns = 1;

  double& at(uint32_t row, uint32_t column = 0) { return items[column * rows + row]; }
  double at(uint32_t row, uint32_t column = 0) const { return items[column * rows + row]; }
};

std::optional<Numbers> readNumbers(const Module& m, Id constant) {
  Id type = m.typeOf(constant);
  bool hasColumns = isMatrix(m, type);
  Numbers numbers{{}, hasColumns ? rowCount(m, type) : componentCount(m, type), hasColumns ? columnCount(m, type) : 1};
  for (uint32_t i = 0; i < numbers.rows * numbers.columns; ++i) {
    Id column = hasColumns ? m[constant].operand(i / numbers.rows) : constant;
    std::optional<uint64_t> bits = ordinaryComponent(m, column, i % numbers.rows);
    if (!bits) return std::nullopt;
    numbers.items[i] = scalars::toDouble(*bits, bitWidth(m, type));
  }
  return numbers;
}

Id writeNumbers(Module& m, Id type, const double*& next) {
  if (isScalar(m, type)) {
    scalars::Bits bits = scalars::real({.resultWidth = bitWidth(m, type)}, *next++);
    return bits ? constantFromBits(m, type, *bits) : Id{};
  }
  std::array<Id, kMaxComponents> parts;
  for (uint32_t i = 0; i < partCount(m, type); ++i) {
    parts[i] = writeNumbers(m, partType(m, type), next);
    if (!parts[i]) return {};
  }
  return compositeConstant(m, type, {parts.data(), partCount(m, type)});
}

template <class Element>
Numbers tabulate(uint32_t rows, uint32_t columns, Element element) {
  Numbers result{{}, rows, columns};
  for (uint32_t i = 0; i < rows * columns; ++i) result.items[i] = element(i % rows, i / rows);
  return result;
}

Numbers transposed(const Numbers& a) {
  return tabulate(a.columns, a.rows, [&](uint32_t i, uint32_t j) { return a.at(j, i); });
}

Numbers product(const Numbers& a, const Numbers& b) {
  return tabulate(a.rows, b.columns, [&](uint32_t row, uint32_t column) {
    double sum = a.at(row, 0) * b.at(0, column);
    for (uint32_t k = 1; k < a.columns; ++k) sum += a.at(row, k) * b.at(k, column);
    return sum;
  });
}

double length(const Numbers& a) { return std::sqrt(product(transposed(a), a).at(0)); }

// Vulkan gives these the precision of their formulas.
std::optional<Numbers> linearAlgebra(Op op, const Numbers& a, const Numbers& b) {
  auto eachOfA = [&](auto element) { return tabulate(a.rows, a.columns, element); };
  switch (op) {
    case Op::Transpose: return transposed(a);
    case Op::Dot:
    case Op::VectorTimesMatrix: return product(transposed(a), b);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix: return product(a, b);
    case Op::OuterProduct: return product(a, transposed(b));
    case Op::MatrixTimesScalar: return eachOfA([&](uint32_t i, uint32_t j) { return a.at(i, j) * b.at(0); });
    case Op::Length: return Numbers{{length(a)}};
    case Op::Distance: return Numbers{{length(eachOfA([&](uint32_t i, uint32_t) { return a.at(i) - b.at(i); }))}};
    case Op::Normalize: return eachOfA([&](uint32_t i, uint32_t) { return a.at(i) / length(a); });
    case Op::Cross:
      return eachOfA([&](uint32_t i, uint32_t) {
        return a.at((i + 1) % 3) * b.at((i + 2) % 3) - b.at((i + 1) % 3) * a.at((i + 2) % 3);
      });
    default: return std::nullopt;
  }
}

Id foldLinearAlgebra(Module& m, const Inst& inst, Ids operands) {
  std::optional<Numbers> first = readNumbers(m, operands.front());
  std::optional<Numbers> last = readNumbers(m, operands.back());
  std::optional<Numbers> result = first && last ? linearAlgebra(inst.op, *first, *last) : std::nullopt;
  const double* next = result ? result->items.data() : nullptr;
  return result ? writeNumbers(m, inst.type, next) : Id{};
}

Id foldAnyOrAll(Module& m, Op op, Id vector) {
  std::optional<uint64_t> shared = uniformBits(m, vector);
  return boolConstant(m, shared ? *shared != 0 : op == Op::Any);
}

}  // namespace

bool isComponentwise(const Module& m, const Inst& inst) {
  return traits(inst.op).fold && componentCount(m, m.typeOf(inst.operand(0))) == componentCount(m, inst.type);
}

Id foldComponent(Module& m, const Inst& inst, Ids operands, uint32_t component) {
  Scalars scalars{.width = bitWidth(m, m.typeOf(inst.operand(0))), .resultWidth = bitWidth(m, inst.type)};
  for (size_t i = 0; i < operands.size(); ++i) {
    std::optional<uint64_t> bits = ordinaryComponent(m, operands[i], component);
    if (!bits) return {};
    scalars.bits[i] = *bits;
  }
  std::optional<uint64_t> result = mayFold(m, inst) ? traits(inst.op).fold(scalars) : std::nullopt;
  return result ? constantFromBits(m, scalarOf(m, inst.type), *result) : Id{};
}

Id foldConstants(Module& m, const Inst& inst, Ids operands) {
  if (operands.empty() || !std::all_of(operands.begin(), operands.end(), [&](Id o) { return isConstant(m, o); })) {
    return {};
  }
  if (inst.op == Op::Any || inst.op == Op::All) return foldAnyOrAll(m, inst.op, operands[0]);
  if (!isComponentwise(m, inst)) {
    bool isLinearAlgebra = traits(inst.op).isApproximate || inst.op == Op::Transpose;
    return isLinearAlgebra && mayFold(m, inst) ? foldLinearAlgebra(m, inst, operands) : Id{};
  }
  uint32_t count = componentCount(m, inst.type);
  std::array<Id, kMaxComponents> parts;
  for (uint32_t component = 0; component < count; ++component) {
    parts[component] = foldComponent(m, inst, operands, component);
    if (!parts[component]) return {};
  }
  return count == 1 ? parts[0] : compositeConstant(m, inst.type, {parts.data(), count});
}

}  // namespace sheen
