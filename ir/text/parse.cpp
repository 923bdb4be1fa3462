#include "ir/text/parse.h"

#include <map>

#include "ir/analysis/call_graph.h"
#include "ir/constants.h"
#include "ir/edit/blocks.h"
#include "ir/limits.h"
#include "ir/text/flag_names.h"
#include "ir/text/scanner.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

class Parser {
 public:
  Parser(Module& module, std::string_view text) : m(module), in_(text) {}

  void parse() {
    while (!in_.atEnd()) {
      item();
      in_.endLine();
    }
    for (const auto& [label, id] : labels_) {
      if (m[id].op == Op::Nop) fail("{} is never defined", label);
    }
  }

 private:
  struct Arguments {
    std::vector<Id> operands;
    std::vector<uint32_t> literals;
  };

  void item() {
    if (in_.acceptWord("spirv")) {
      std::string_view version = in_.word();
      if (version.size() != 3 || version < "1.0" || version > "1.6") in_.error("unknown version {}", version);
      m.header.spirvVersion = spv::version(1, in_.number<uint32_t>(version.substr(2)));
      m.header.addressing = enumerant<spv::AddressingModel>();
      m.header.memoryModel = enumerant<spv::MemoryModel>();
    } else if (in_.acceptWord("capability")) {
      m.header.capabilities.push_back(enumerant<spv::Capability>());
    } else if (in_.acceptWord("extension")) {
      m.header.extensions.push_back(m.strings.intern(in_.string()));
    } else if (in_.acceptWord("struct")) {
      structure();
    } else if (in_.acceptWord("function")) {
      function();
    } else if (in_.acceptWord("entry")) {
      auto stage = uint32_t(enumerant<spv::ExecutionModel>());
      Name name = m.strings.intern(in_.string());
      m[m.entryPoints.emplace_back(m.create(Op::EntryPoint, {}, arguments().operands, {stage}))].name = name;
    } else if (!m.entryPoints.empty() && in_.acceptWord("mode")) {
      m.append(m.entryPoints.back(),
               withKind(uint32_t(enumerant<spv::ExecutionMode>()), Op::ExecutionMode, Op::ExecutionModeId));
    } else {
      Id id = instruction();
      verifyDeclaration(m, id);
      Op op = m[id].op;
      if (op == Op::Variable || op == Op::UntypedVariableKHR || op == Op::SpecConstant) m.globals.push_back(id);
    }
  }

  template <class Enum>
  Enum enumerant(std::string_view name = {}) {
    if (name.empty()) name = in_.word();
    for (const spv::Enumerant& known : spv::enumerants<Enum>()) {
      if (known.name == name) return Enum(known.value);
    }
    in_.error("unknown name '{}'", name);
  }

  Op opNamed(std::string_view name) {
    static const auto kOps = [] {
      std::map<std::string_view, Op> ops;
      for (size_t op = 1; op <= size_t(Op::Once); ++op) ops[spv::nameOf(Op(op))] = Op(op);
      for (Op structural : {Op::Block, Op::Member, Op::Alias, Op::Function, Op::TypeStruct})
        ops.erase(spv::nameOf(structural));
      return ops;
    }();
    auto found = kOps.find(name);
    if (found == kOps.end()) in_.error("unknown op '{}'", name);
    return found->second;
  }

  // Reads a label, and gives it whole along with the name in it.
  std::pair<std::string, Name> labelText() {
    char sigil = in_.peek();
    in_.expect(sigil == '^' ? '^' : '%');
    if (in_.peek() == '"') {
      std::string name = in_.string();
      return {sigil + name + std::string(in_.peek() == '.' ? in_.word() : ""), m.strings.intern(name)};
    }
    std::string_view word = in_.word();
    bool isNumber = word[0] >= '0' && word[0] <= '9';
    return {sigil + std::string(word), isNumber ? Name{} : m.strings.intern(word.substr(0, word.find('.')))};
  }

  // Whatever is mentioned before its definition is a Nop until then.
  Id label() {
    auto [text, name] = labelText();
    Id& id = labels_[text];
    if (id) return id;
    id = m.create(Op::Nop);
    m[id].name = name;
    recentLabels_.push_back(text);
    return id;
  }

  Id newLabel() {
    Id id = label();
    if (m[id].location) in_.error("this label is defined twice");
    m[id].location = m.addLocation({{}, in_.line()});
    return id;
  }

  Id checked(Id declaration) {
    // A pointer may come before its struct.
    Id target = isPointer(m, declaration) && m[declaration].operandCount() == 1 ? pointee(m, declaration) : Id{};
    if (target && m[target].op == Op::Nop) m.reshape(target, Op::TypeStruct, {});
    verifyDeclaration(m, declaration);
    return declaration;
  }

  // Such as f32x4x3: a scalar, then the sizes of a vector and a matrix.
  Id numericType(std::string_view word) {
    std::string_view scalar = word.substr(0, word.find('x'));
    auto width = [&] { return in_.number<uint32_t>(scalar.substr(1)); };
    if (scalar != "bool" && !contains(std::string_view("fiu"), word[0])) in_.error("unknown type '{}'", word);
    Id type = checked(scalar == "bool" ? boolType(m)
                      : word[0] == 'f' ? floatType(m, width())
                                       : integerType(m, width(), word[0] == 'i'));
    for (word.remove_prefix(scalar.size()); !word.empty(); word.remove_prefix(2)) {
      auto count = in_.number<uint32_t>(word.substr(1, 1));
      type = checked(m.intern(isVector(m, type) ? Op::TypeMatrix : Op::TypeVector, {}, {type}, {count}));
    }
    return type;
  }

  Id typeOrScalar() {
    if (in_.peek() == '%' || in_.peek() == '^') return label();
    std::string_view word = in_.word();
    if (word == "true" || word == "false") return boolConstant(m, word == "true");
    if (word == "void") return voidType(m);
    if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) {
      if (word.find_first_of(".e") != std::string_view::npos) return floatConstant(m, in_.number<float>(word));
      if (word.ends_with('u')) return uintConstant(m, in_.number<uint32_t>(word.substr(0, word.size() - 1)));
      return intConstant(m, in_.number<int32_t>(word));
    }
    if (!in_.accept('(')) return numericType(word);
    Id type;
    if (word == "ptr") {
      auto storage = enumerant<spv::StorageClass>();
      in_.expect(',');
      Id target = operand();
      type = pointerType(m, storage, target);
      if (m[target].op != Op::Nop) checked(type);
    } else {
      Op op = opNamed(word);
      Arguments parts = arguments();
      bool isComplete = parts.operands.size() + parts.literals.size() >= spv::grammar(op).requiredOperands;
      if (!spv::declaresType(op) || !isComplete || (op == Op::TypeRuntimeArray && parts.operands.empty()))
        in_.error("malformed type");
      checked(m.create(op, {}, parts.operands, parts.literals));  // interning looks inside
      type = m.intern(op, {}, parts.operands, parts.literals);
    }
    in_.expect(')');
    return type;
  }

  Id operand() {
    if (++depth_ > limits::kTypeNesting) in_.error("nested deeper than the limit of {}", limits::kTypeNesting);
    Id id = typeOrScalar();
    if (in_.peek() == '{' && spv::declaresType(m[id].op)) {
      in_.expect('{');
      bool isUndefined = in_.accept('?');
      Arguments parts = arguments();
      Op op = isUndefined               ? Op::Undef
              : !parts.literals.empty() ? Op::Constant
              : !parts.operands.empty() ? Op::ConstantComposite
                                        : Op::ConstantNull;
      id = checked(op == Op::ConstantNull ? zeroConstant(m, id) : m.intern(op, id, parts.operands, parts.literals));
      in_.expect('}');
    }
    --depth_;
    return id;
  }

  Arguments arguments() {
    Arguments list;
    if (contains(std::string_view("\n[)}"), in_.peek())) return list;
    do {
      if (in_.accept('#')) {
        list.literals.push_back(in_.number<uint32_t>(in_.word()));
      } else {
        list.operands.push_back(operand());
      }
    } while (in_.accept(','));
    return list;
  }

  // A decoration or execution mode.
  Id withKind(uint32_t kind, Op plain, Op withIds) {
    Arguments list = arguments();
    list.literals.insert(list.literals.begin(), kind);
    return m.create(list.operands.empty() ? plain : withIds, {}, list.operands, list.literals);
  }

  Id decoration(std::string_view name) {
    auto kind = enumerant<spv::Decoration>(name);
    std::vector<uint32_t> words{uint32_t(kind)};
    if (!in_.accept('(')) return m.create(Op::Decorate, {}, {}, words);
    Id result;
    if (in_.peek() == '"') {
      appendPacked(words, in_.string());
      result = m.create(Op::DecorateString, {}, {}, words);
    } else if (kind == spv::Decoration::BuiltIn && in_.peek() != '#') {
      result = m.create(Op::Decorate, {}, {}, {words[0], uint32_t(enumerant<spv::BuiltIn>())});
    } else {
      result = withKind(words[0], Op::Decorate, Op::DecorateId);
    }
    in_.expect(')');
    return result;
  }

  void attributes(Id id) {
    if (!in_.accept('[')) return;
    Id* end = &m[id].decorations;
    do {
      std::string_view name = in_.word();
      const auto* flag =
          std::find_if(std::begin(kFlagNames), std::end(kFlagNames), [&](auto& f) { return f.second == name; });
      if (flag != std::end(kFlagNames)) {
        m[id].flags.add(flag->first);
      } else {
        *end = decoration(name);
        end = &m[*end].next;
      }
    } while (in_.accept(','));
    in_.expect(']');
  }

  // Unlike operand(), this leaves a following brace alone.
  Id annotatedType() {
    in_.expect(':');
    Id type = typeOrScalar();
    if (!spv::declaresType(m[type].op)) in_.error("expected a type");
    return type;
  }

  Id instruction() {
    bool hasLabel = in_.peek() == '%';
    Id id = hasLabel ? newLabel() : m.create(Op::Nop);
    if (hasLabel && in_.peek() == ':') m[id].type = annotatedType();
    if (hasLabel) in_.expect('=');
    if (!hasLabel) m[id].location = m.addLocation({{}, in_.line()});
    Op op = opNamed(in_.word());
    Arguments list = arguments();
    m.reshape(id, op, list.operands, list.literals);
    attributes(id);
    return id;
  }

  void structure() {
    Id id = newLabel();
    attributes(id);
    in_.expect('{');
    std::vector<Id> members;
    for (in_.endLine(); !in_.accept('}'); in_.endLine()) {
      Name name = labelText().second;
      m[members.emplace_back(m.create(Op::Member, annotatedType()))].name = name;
      attributes(members.back());
    }
    m.reshape(id, Op::TypeStruct, {});
    setMembers(m, id, members);
    verifyDeclaration(m, id);
  }

  Id blockHead(Id function) {
    Id block = newLabel();
    m.reshape(block, Op::Block, {});
    m.append(function, block);
    std::vector<Id> parameters;
    if (in_.accept('(')) {
      do {
        Id parameter = parameters.emplace_back(newLabel());
        m.reshape(parameter, Op::FunctionParameter, {});
        m[parameter].type = annotatedType();
        attributes(parameter);
      } while (in_.accept(','));
      in_.expect(')');
    }
    setParameters(m, block, parameters);
    attributes(block);
    in_.expect(':');
    return block;
  }

  void function() {
    Id id = m.functions.emplace_back(newLabel());
    m[id].type = annotatedType();
    m.reshape(id, Op::Function, {}, {in_.accept('#') ? in_.number<uint32_t>(in_.word()) : 0});
    attributes(id);
    in_.expect('{');
    Id block;
    for (in_.endLine(); !in_.accept('}'); in_.endLine()) {
      if (!block || in_.peek() == '^') {
        block = blockHead(id);
      } else {
        m.append(block, instruction());
      }
    }
    // Labels that a function defines are its own.
    for (const std::string& text : std::exchange(recentLabels_, {})) {
      if (m[labels_[text]].parent) labels_.erase(text);
    }
  }

  Module& m;
  Scanner in_;
  std::map<std::string, Id> labels_;
  std::vector<std::string> recentLabels_;
  uint32_t depth_ = 0;
};

}  // namespace

Module parseModule(std::string_view text) {
  Module m;
  Parser(m, text).parse();
  verify(m);
  m.functions = calleesFirst(m, m.functions);
  return m;
}

}  // namespace sheen
