// The printer's part for how resources reach the entry point. Each is an argument of its own, or else the entry point
// fetches it into a local variable: from an argument buffer, a table, or one argument for each buffer of an array.
#include "emit/msl/printer.h"
#include "emit/msl/syntax.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"

namespace sheen::msl {
namespace {

using spv::ExecutionMode;
using spv::StorageClass;

bool hasInterlock(const Module& m, Id entryPoint) {
  return std::ranges::any_of(
      std::array{ExecutionMode::PixelInterlockOrderedEXT, ExecutionMode::PixelInterlockUnorderedEXT,
                 ExecutionMode::SampleInterlockOrderedEXT, ExecutionMode::SampleInterlockUnorderedEXT},
      [&](ExecutionMode mode) { return hasMode(m, entryPoint, mode); });
}

bool isMember(const PlacedResource& placed) { return placed.slot.kind == SlotClass::Id; }

}  // namespace

void MslPrinter::nameResources() {
  for (uint32_t number = 0; const PlacedResource& placed : interface_.slots) {
    Id variable = placed.variable;
    const Argument& previous = arguments_.empty() ? Argument{} : arguments_.back();
    Argument argument{.placed = &placed, .member = variable};
    argumentOf_[variable] = ++number;
    if (isArgumentBuffer(m, variable)) argumentBuffers_[placed.slot.index] = variable;
    if (isMember(placed) && previous.placed != nullptr && isMember(*previous.placed) &&
        previous.placed->slot.space == placed.slot.space && previous.placed->slot.index == placed.slot.index)
      argument.member = previous.member;
    if (placed.isTable && !isMember(placed)) {
      argument.names.push_back(names.fresh(names.text(variable) + "_table"));
    } else if (!isMember(placed) && isBuffer(m, variable) && isArray(m, storedType(m, variable))) {
      for (uint32_t i = 0; i < placed.slot.count; ++i)
        argument.names.push_back(names.fresh(names.text(variable) + '_' + std::to_string(i)));
    }
    hasEntries_ |= placed.isTable || argument.member != variable;
    arguments_.push_back(std::move(argument));
  }
}

std::string MslPrinter::argumentName(Id resource) {
  const Argument& argument = argumentFor(resource);
  return argument.names.empty() ? names.text(argument.member) : std::string(argument.names[0]);
}

void MslPrinter::bufferType(Id variable, char indirection) {
  StorageClass storage = storageAt(m, variable);
  if (storage == StorageClass::StorageBuffer && hasDecoration(m, variable, spv::Decoration::NonWritable))
    out << "const ";
  out << addressSpace(storage) << ' ';
  typeName(innermostElement(m, storedType(m, variable)));
  out << indirection;
}

// What the host writes for the resource, or for one element of it.
void MslPrinter::handleType(Id variable) {
  if (isBuffer(m, variable)) return bufferType(variable, '*');
  Id type = storedType(m, variable);
  resource_ = variable;
  typeName(isArray(m, type) ? partType(m, type) : type);
}

// Metal takes no pointer to a texture or sampler from the host, only to a struct that holds one.
void MslPrinter::tableType(Id variable) {
  out << "const device sheen_entry<";
  handleType(variable);
  out << ">*";
}

void MslPrinter::resourceArray(Id variable) {
  const PlacedResource& placed = *argumentFor(variable).placed;
  if (placed.isTable || isMember(placed)) {
    out << (isBuffer(m, variable) ? "" : "const device ");
    handleType(variable);
    out << (isBuffer(m, variable) ? " const device* " : "* ");
    return name(variable);
  }
  if (!isBuffer(m, variable)) return declarator(storedType(m, variable), variable);
  out << "array<";
  handleType(variable);
  out << ", " << placed.slot.count << "> ";
  name(variable);
}

void MslPrinter::slotAttributes(const PlacedResource& placed, uint32_t element) {
  bool isOrdered =
      hasInterlock(m, entryPoint_) && !isArgumentBuffer(m, placed.variable) &&
      (storageAt(m, placed.variable) == StorageClass::StorageBuffer || interface_.textures.isWritten(placed.variable));
  if (isOrdered && placed.isTable) refuse(placed.variable, "a table of writable resources under a fragment interlock");
  out << " [[" << nameOf(placed.slot.kind) << '(' << placed.slot.index + element
      << (isOrdered ? "), raster_order_group(0)]]" : ")]]");
}

void MslPrinter::argumentBufferMember(const PlacedResource& placed) {
  Id variable = placed.variable;
  bool isInline = !placed.isTable && isArray(m, storedType(m, variable));
  bool isWrapped = isInline && !isBuffer(m, variable);
  line() << (isWrapped ? "array<" : "");
  placed.isTable ? tableType(variable) : handleType(variable);
  if (isWrapped) out << ", " << placed.slot.count << '>';
  out << ' ' << names.text(variable);
  slotAttributes(placed);
  if (isInline && !isWrapped) out << " [" << placed.slot.count << ']';
  out << ";\n";
}

// Gaps are filled, so that id n is at byte 8n whatever a stage declares.
void MslPrinter::argumentBufferStructs() {
  if (hasEntries_) {
    paragraph();
    out << "template <typename T>\nstruct sheen_entry {\n    T value;\n};\n";
  }
  for (uint32_t slot = 0; slot < argumentBuffers_.size(); ++slot) {
    if (!argumentBuffers_[slot]) continue;
    paragraph();
    out << "struct " << names.text(storedType(m, argumentBuffers_[slot]));
    openBrace();
    for (uint32_t next = 0; const Argument& argument : arguments_) {
      const PlacedResource& placed = *argument.placed;
      if (!isMember(placed) || placed.slot.space != slot || argument.member != placed.variable) continue;
      if (uint32_t gap = placed.slot.index - next; gap > 0) {
        line() << "constant void* sheen_gap" << next << " [[id(" << next << ")]]";
        if (gap > 1) out << " [" << gap << ']';
        out << ";\n";
      }
      argumentBufferMember(placed);
      next = placed.slot.index + placed.slot.count;
    }
    closeBrace(";\n");
  }
}

void MslPrinter::resourceParameters() {
  for (const Argument& argument : arguments_) {
    const PlacedResource& placed = *argument.placed;
    if (isMember(placed)) continue;
    if (argument.names.empty()) {
      nextEntryParameter();
      parameter(placed.variable);
      slotAttributes(placed);
    }
    for (uint32_t element = 0; std::string_view name : argument.names) {
      nextEntryParameter();
      placed.isTable ? tableType(placed.variable) : handleType(placed.variable);
      out << ' ' << name;
      slotAttributes(placed, element++);
    }
  }
}

// A second variable of one binding reads the first one's member as its own type.
void MslPrinter::fetchMember(const Argument& argument) {
  const PlacedResource& placed = *argument.placed;
  std::string member = names.text(argumentBuffers_[placed.slot.space]) + '.' + names.text(argument.member);
  bool isOfArray = isArray(m, storedType(m, placed.variable));
  out << (isOfArray ? "&" : isBuffer(m, placed.variable) ? "*" : "");
  if (argument.member == placed.variable) {
    out << member << (placed.isTable ? "->value" : isOfArray ? "[0]" : "");
    return;
  }
  out << "((";
  tableType(placed.variable);
  out << (placed.isTable ? ")" : ")&") << member << ")->value";
}

void MslPrinter::fetchResource(Id variable) {
  const Argument& argument = argumentFor(variable);
  if (argument.names.empty() && !isMember(*argument.placed)) return;
  line();
  parameter(variable);
  out << " = ";
  if (isMember(*argument.placed)) {
    fetchMember(argument);
  } else if (argument.placed->isTable) {
    out << '&' << argument.names[0] << "->value";
  } else {
    for (std::string_view separator = "{"; std::string_view name : argument.names)
      out << std::exchange(separator, ", ") << name;
    out << '}';
  }
  out << ";\n";
}

}  // namespace sheen::msl
