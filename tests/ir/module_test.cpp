#include <doctest/doctest.h>

#include <future>

#include "ir/constants.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen {

TEST_CASE("types and constants are interned, layout and float bits included") {
  Module m;
  CHECK(vectorType(m, floatType(m), 3) == vectorType(m, floatType(m), 3));
  CHECK(arrayType(m, floatType(m), 4, 16) != arrayType(m, floatType(m), 4, 4));
  CHECK(floatConstant(m, 0.0F) != floatConstant(m, -0.0F));
  CHECK(zeroConstant(m, vectorType(m, intType(m), 2)) == numberConstant(m, vectorType(m, intType(m), 2), 0));
}

TEST_CASE("two structs of one shape stay two") {
  Module m;
  Id first = newStruct(m, {newMember(m, floatType(m), "x")}, "S");
  CHECK(first != newStruct(m, {newMember(m, floatType(m), "x")}, "S"));
}

TEST_CASE("a copy of a module shares nothing that can change") {
  auto original = std::make_unique<Module>();
  std::vector<Id> parts(20, intConstant(*original, 1));
  Id wide = original->create(Op::CompositeConstruct, {}, parts);
  (*original)[wide].name = original->strings.intern("wide");

  Module copy(*original);
  (*original)[wide].operands()[19] = intConstant(*original, 2);
  original->strings.intern("only in the original");
  Name added = copy.strings.intern("only in the copy");
  original.reset();

  CHECK(copy[wide].operand(19) == parts[0]);
  CHECK(copy.nameOf(wide) == "wide");
  CHECK(copy.strings[added] == "only in the copy");
}

TEST_CASE("a replaced value forwards, and hands on its name") {
  Module m;
  Id block = m.create(Op::Block);
  std::array<Id, 3> values;
  for (Id& value : values) m.append(block, value = m.create(Op::CopyObject));
  m[values[2]].name = m.strings.intern("kept");
  m.replace(values[2], values[1]);
  m.replace(values[1], values[0]);

  CHECK(m.resolve(values[2]) == values[0]);
  CHECK(m.nameOf(values[0]) == "kept");
  CHECK(m.first(block) == m.last(block));
}

TEST_CASE("a recycled block holds all that was asked for, whichever thread took it") {
  for (size_t size = 1; size < 3'000'000; size += size / 7 + 1) {
    Table<uint8_t> first(size, 1);
    Table<uint8_t> second = std::async(std::launch::async, [&] { return Table<uint8_t>(size + 1, 2); }).get();
    CHECK(first == Table<uint8_t>(size, 1));
    CHECK(second == Table<uint8_t>(size + 1, 2));
  }
}

TEST_CASE("every finite half survives the trip through a double") {
  uint64_t changed = 0;
  for (uint64_t bits = 0; bits <= 0xffff; ++bits) {
    double value = scalars::toDouble(bits, 16);
    changed += !std::isnan(value) && scalars::fromDouble(value, 16) != bits ? 1 : 0;
  }
  CHECK(changed == 0);
  CHECK(scalars::toDouble(0x3555, 16) == 0.333251953125);
  CHECK(scalars::fromDouble(2049, 16) == 0x6800);  // a tie goes to the even neighbour
  CHECK(scalars::fromDouble(65520, 16) == 0x7c00);
}

}  // namespace sheen
