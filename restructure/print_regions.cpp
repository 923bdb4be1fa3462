#include "restructure/print_regions.h"

#include "ir/control.h"
#include "ir/lists.h"
#include "ir/text/print.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

class RegionPrinter {
 public:
  RegionPrinter(const Module& module, const Structure& structure) : m(module), tree_(structure), ir_(module) {}

  std::string print() {
    for (Id id{m.idBound() - 1}; id; --id.index) {
      if (Id statement = tree_.roles.get(id).forcedBy) lists_.push(forced_[statement], id.index);
    }
    for (Id function : m.functions) nest("function " + ir_.operand(function), tree_.bodies.get(function));
    return std::move(text_);
  }

 private:
  void line(const std::string& content) {
    text_.append(2 * std::min<size_t>(depth_, 32), ' ').append(content).push_back('\n');
  }

  void nest(const std::string& head, RegionId body) {
    line(head);
    ++depth_;
    for (RegionId id = body; id; id = tree_[id].next) printRegion(tree_[id]);
    --depth_;
  }

  std::string remark(Id id) const {
    Role role = tree_.roles.get(id);
    switch (role.fix) {
      case ScopeFix::Hoisted: return "  ; hoisted";
      case ScopeFix::MovedVariable: return "  ; moved";
      default: break;
    }
    if (role.placement == Placement::Assignment) return "  ; temporary";
    if (role.placement == Placement::Declaration && m[id].op == Op::Store) return "  ; declares";
    return role.placement == Placement::Folded ? "  ; folded" : "";
  }

  // The values that scoping had to deal with because this statement uses them.
  std::string forces(Id statement) {
    std::string text;
    lists_.forEach(forced_.get(statement),
                   [&](uint32_t value) { text += (text.empty() ? "  ; forces " : ", ") + ir_.operand(Id{value}); });
    return text;
  }

  void printStatement(const std::string& head, Id id) {
    std::string text = head + ir_.instruction(id) + remark(id);
    line(text + forces(id));
  }

  void printDeclarations(Id statement) {
    for (Id id = tree_.roles.get(statement).declaredBefore; id; id = tree_.roles.get(id).nextDeclared) {
      line("declare " + ir_.operand(id) +
           (m[id].op == Op::Variable && tree_.roles.get(id).fix != ScopeFix::None ? remark(id) : ""));
    }
  }

  void printBlock(Id block) {
    for (Id id : m.children(block)) {
      bool isSilent = m[id].op == Op::Variable || (tree_.isFolded(id) && !m[id].type);
      if (isSilent || tree_.roles.get(id).startsLoop) continue;
      printDeclarations(id);
      printStatement("", id);
    }
  }

  std::string condition(Id branch, bool negated, Id statement) {
    std::string text = (negated ? "not " : "") + ir_.operand(m[branch].operand(0));
    return text + forces(statement);
  }

  void printLoop(const Region& loop) {
    line("loop");
    ++depth_;
    if (loop.start) printStatement("start ", loop.start);
    if (loop.test) line("while " + condition(loop.test, loop.negated, loop.inst));
    nest("body", loop.body);
    if (loop.step) {
      line("step");
      ++depth_;
      printBlock(loop.step);
      --depth_;
    }
    --depth_;
  }

  std::string caseHead(const Region& region) const {
    std::string head = region.isDefault ? "default" : "case";
    for (uint32_t i = 0; i < region.valueCount; ++i)
      head += " " + std::to_string(tree_.caseValues[region.firstValue + i]);
    return head;
  }

  void printRegion(const Region& region) {
    if (region.kind == Kind::Simple) return printBlock(region.inst);
    if (region.implicit) return;
    printDeclarations(region.inst);
    switch (region.kind) {
      case Kind::If:
        nest("if " + condition(region.inst, region.negated, region.inst), region.body);
        if (region.otherwise) nest("else", region.otherwise);
        return;
      case Kind::Loop: return printLoop(region);
      case Kind::Once: return nest("once", region.body);
      case Kind::Switch: return nest("switch " + condition(region.inst, false, region.inst), region.body);
      case Kind::Case: return nest(caseHead(region), region.body);
      default: return line(region.kind == Kind::Break ? "break" : "continue");
    }
  }

  const Module& m;
  const Structure& tree_;
  IrPrinter ir_;
  Lists lists_;
  IdMap<uint32_t> forced_;  // by statement
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace

std::string printRegions(const Module& m, const Structure& structure) { return RegionPrinter(m, structure).print(); }

}  // namespace sheen
