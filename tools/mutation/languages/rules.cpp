// Code is switched off rather than deleted where a compiler would then refuse an unused name.
#include "tools/mutation/languages/rules.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

extern "C" {
const TSLanguage* tree_sitter_bash();
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_cpp();
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_rust();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_typescript();
}

namespace tspec::mutation {
namespace {

constexpr Rules kShell{
    .language = Language::Shell,
    .name = "shell",
    .grammar = tree_sitter_bash,
    .extensions = ".sh .bash",
    .interpreters = "sh bash dash ash ksh mksh",
    .ignored = "file_redirect heredoc_body case_item.value expansion array command_name",
    .operations = "binary_expression unary_expression postfix_expression",
    .numbers = "number",
    .strings = "string raw_string",
    .blocks =
        "program compound_statement do_group if_statement elif_clause else_clause case_item "
        "subshell list",
    .removable =
        "command pipeline redirected_statement variable_assignment variable_assignments "
        "unset_command",
    .removal = ":",
    .kept_calls = ": true",
    .functions = "function_definition",
    .empty_body = "{ :; }",
    .significant_comments = "shellcheck",
    .idle_code = "(exit   $?)",
    // Redirections alone leave $? and PIPESTATUS as they are. FD is a descriptor that is not in
    // use.
    .probes = {.before = "{ ",
               .after = "; } FD>>\"FOLDER/@\" FD>&-",
               .skipped = "function_definition elif_clause else_clause"},
    .sabotage = "[ -z \"$$\" ] || exit 97\n",
};

constexpr auto kPythonTypes = std::to_array<TypeRule>({{"*", "", "None"}});

constexpr Rules kPython{
    .language = Language::Python,
    .name = "python",
    .grammar = tree_sitter_python,
    .extensions = ".py",
    .interpreters = "python* pypy*",
    .ignored = "type case_pattern format_specifier",
    .operations =
        "binary_operator boolean_operator comparison_operator augmented_assignment not_operator",
    .conditionals = "if_statement elif_clause while_statement",
    .negation = "not (@)",
    .numbers = "integer float",
    .strings = "string",
    .blocks = "module block",
    .removable =
        "call await assignment augmented_assignment raise_statement delete_statement "
        "break_statement continue_statement",
    .removal = "pass",
    .filter_calls = "sorted reversed abs .strip .lstrip .rstrip .lower .upper .replace",
    .functions = "function_definition",
    .types = kPythonTypes,
    .empty_body = "pass",
    .significant_comments = "coding noqa type: pylint",
    .idle_code = "(  None  )",
    .probes = {.before = "_tspec_reach(@); ",
               .definitions = R"(def _tspec_reach(n, seen={}, os=__import__("posix")):
    if n in seen: return
    seen[n] = True
    try:
        file = os.open("FOLDER/%d" % n, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.write(file, b".")
        os.close(file)
    except OSError: os.abort()
)",
               .skipped = "future_import_statement case_clause"},
    .sabotage = "__import__(\"os\")._exit(97)\n",
};

// Every pointer type is named `pointer` here. In any language, no result is `void`.
constexpr auto kCTypes = std::to_array<TypeRule>({
    {"void", "", ""},
    {"pointer", "0", "0"},
    {"bool _Bool char int short long float double size_t ssize_t signed* unsigned* long* short* "
     "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t std::size_t std::int* "
     "std::uint*",
     "0", "!(@)"},
    {"std::string std::string_view std::vector<* std::optional<* std::map<* std::set<*", "{}",
     "{}"},
});

constexpr Rules kC{
    .language = Language::C,
    .name = "c",
    .grammar = tree_sitter_c,
    .extensions = ".c",
    .ignored =
        "preproc_include preproc_call preproc_if.condition preproc_elif.condition "
        "case_statement.value array_declarator.size bitfield_clause enumerator_list "
        "subscript_designator attribute_specifier attribute_declaration gnu_asm_expression "
        "linkage_specification.value static_assert_declaration template_argument_list "
        "template_parameter_list requires_clause concept_definition noexcept decltype "
        "user_defined_literal alignas_qualifier",
    .operations = "binary_expression unary_expression update_expression assignment_expression",
    .conditionals = "if_statement while_statement do_statement",
    .has_c_statements = true,
    .numbers = "number_literal",
    .strings = "string_literal",
    .macro_bodies = "preproc_arg",
    .macro_wrapper = "void f() { @\n; }",
    .blocks =
        "compound_statement case_statement preproc_if preproc_ifdef preproc_else preproc_elif",
    .removable = "call_expression assignment_expression update_expression delete_expression",
    .removal = "if (0) { @ }",
    .kept_calls = "assert static_assert _Static_assert va_start va_end __builtin_unreachable",
    .filter_calls = "abs labs fabs tolower toupper",
    .functions = "function_definition",
    .result_field = "type",
    .types = kCTypes,
    // The braces keep declarations at the start of a block, as C89 wants.
    .early_return = "{ return @; ",
    .significant_comments = "NOLINT fall FALL Fall",
    .idle_code =
        "#ifndef TSPEC_IDLE\n#define TSPEC_IDLE\nstatic  const char tspec_idle[] "
        "__attribute__((used)) = \"idle\";\n#endif",
    // It includes no header, since the source may first have to define feature macros.
    .probes = {.before = "tspec_reach_FILE(@); ",
               .definitions = R"(#ifndef TSPEC_REACH_FILE
#define TSPEC_REACH_FILE
extern int tspec_open_FILE(int, const char*, int) __asm__("openat");
extern char* tspec_map_FILE(long, long, int, int, int, long) __asm__("mmap");
extern int tspec_close_FILE(int) __asm__("close");
static __inline__ __attribute__((unused)) void tspec_reach_FILE(int tspec_n) {
  static char* tspec_shared;
  char* tspec_flags = __atomic_load_n(&tspec_shared, __ATOMIC_RELAXED);
  if (!tspec_flags) {
    int tspec_fd = tspec_open_FILE(-1, "FOLDER/flags", 2);
    if (tspec_fd < 0) __builtin_trap();
    tspec_flags = tspec_map_FILE(0, @ + 1, 3, 1, tspec_fd, 0);
    tspec_close_FILE(tspec_fd);
    __atomic_store_n(&tspec_shared, tspec_flags, __ATOMIC_RELAXED);
  }
  if (!__atomic_load_n(tspec_flags + tspec_n, __ATOMIC_RELAXED))
    __atomic_store_n(tspec_flags + tspec_n, 1, __ATOMIC_RELAXED);
}
static __attribute__((constructor)) void tspec_load_FILE(void) { tspec_reach_FILE(@); }
#endif
#line 1
)",
               .skipped = "case_statement labeled_statement attributed_statement"},
    .sabotage =
        "\n\n#ifndef TSPEC_SABOTAGE\n#define TSPEC_SABOTAGE\n"
        "__attribute__((constructor)) static void tspec_sabotage(void) { __builtin_trap(); }\n"
        "#endif\n",
    .start_up =
        "#ifndef TSPEC_START\n#define TSPEC_START\n"
        "__attribute__((constructor)) static void tspec_start(void) { (void)0; }\n#endif",
};

constexpr Rules kCpp = [] {
  Rules rules = kC;
  rules.language = Language::Cpp;
  rules.name = "cpp";
  rules.grammar = tree_sitter_cpp;
  rules.extensions = ".cc .cpp .cxx .c++ .C .h .hh .hpp .hxx .ipp .inl .tcc";
  return rules;
}();

constexpr auto kJavaScriptTypes = std::to_array<TypeRule>({{"*", "", "undefined"}});

constexpr Rules kJavaScript{
    .language = Language::JavaScript,
    .name = "javascript",
    .grammar = tree_sitter_javascript,
    .extensions = ".js .mjs .cjs .jsx",
    .interpreters = "node nodejs",
    .ignored =
        "import_statement export_statement.source pair.key method_definition.name type_annotation "
        "type_alias_declaration interface_declaration type_arguments type_parameters literal_type "
        "enum_body ambient_declaration",
    .operations =
        "binary_expression unary_expression update_expression augmented_assignment_expression",
    .conditionals = "if_statement while_statement do_statement",
    .has_c_statements = true,
    .numbers = "number",
    .strings = "string template_string",
    .blocks = "program statement_block switch_case switch_default",
    .removable =
        "call_expression await_expression assignment_expression augmented_assignment_expression "
        "update_expression throw_statement",
    .removal = "{}",
    .kept_calls = "super",
    .filter_calls =
        "Math.abs .sort .toSorted .reverse .toReversed .filter .slice .trim .trimStart .trimEnd "
        ".toLowerCase .toUpperCase .replace .replaceAll",
    .functions = "function_declaration function_expression arrow_function method_definition",
    .types = kJavaScriptTypes,
    .empty_body = "{}",
    .significant_comments = "eslint @ts- <reference @jsx",
    .idle_code = ";  void  0;",
    .probes = {.before = "tspec_reach_FILE(@); ",
               .definitions = R"(
function tspec_reach_FILE(n) {
  var seen = tspec_reach_FILE.seen || (tspec_reach_FILE.seen = []);
  if (seen[n]) return;
  seen[n] = true;
  try {
    (typeof tspec_fs_FILE === "object" ? tspec_fs_FILE
      : typeof require === "function" ? require("fs") : process.getBuiltinModule("fs"))
      .appendFileSync("FOLDER/" + n, ".");
  } catch (error) { process.abort(); }
}
tspec_reach_FILE(@);
)",
               .skipped = "hash_bang_line import_statement export_statement function_declaration "
                          "generator_function_declaration function_signature class_declaration "
                          "abstract_class_declaration interface_declaration enum_declaration "
                          "type_alias_declaration ambient_declaration import_alias"},
    .sabotage = "if (Date.now()) throw new Error(\"sabotage\");\n",
};

constexpr Rules typescript_rules(Language language, const TSLanguage* (*grammar)(),
                                 std::string_view extensions) {
  Rules rules = kJavaScript;
  rules.language = language;
  rules.name = "typescript";
  rules.grammar = grammar;
  rules.extensions = extensions;
  rules.interpreters = language == Language::TypeScript ? "ts-node tsx" : "";
  return rules;
}

constexpr auto kGoTypes = std::to_array<TypeRule>({
    {"void", "", ""},
    {"bool", "false", "!(@)"},
    {"int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 byte rune float32 float64", "0",
     "(@) + 1"},
    {"string", "\"\"", "(@)[:0]"},
    {"error", "nil", "func(error) error { return nil }(@)"},
    {"*", "*new(@)", ""},
});

constexpr Rules kGo{
    .language = Language::Go,
    .name = "go",
    .grammar = tree_sitter_go,
    .extensions = ".go",
    .ignored = "import_declaration type_declaration array_type expression_case.value",
    .operations =
        "binary_expression unary_expression assignment_statement inc_statement dec_statement",
    .conditionals = "if_statement",
    .numbers = "int_literal float_literal",
    .allows_negative_numbers = false,
    .strings = "interpreted_string_literal",
    .blocks = "statement_list",
    .removable =
        "call_expression assignment_statement inc_statement dec_statement send_statement "
        "defer_statement go_statement",
    .removal = "if false { @ }",
    .kept_calls = "panic",
    .functions = "function_declaration method_declaration func_literal",
    .result_field = "result",
    .types = kGoTypes,
    .early_return = "{ if true { return @ }; ",  // `go vet` refuses code after a return
    .significant_comments = "go: +build nolint //export #include #cgo",
    .idle_code = "var  _  = 0",
    .probes = {.before = "tspecReachFILE(@); ",
               .definitions = R"(
var tspecSeenFILE [@ + 1]uint32

func init() { tspecReachFILE(@) }

func tspecReachFILE(n int) {
	if tspecatomic.LoadUint32(&tspecSeenFILE[n]) != 0 {
		return
	}
	err := tspecsyscall.Mknod("FOLDER/"+tspecstrconv.Itoa(n), 0600, 0)
	if err != nil && err != tspecsyscall.EEXIST {
		panic(err)
	}
	tspecatomic.StoreUint32(&tspecSeenFILE[n], 1)
}
)",
               .skipped = "labeled_statement"},
    .sabotage = "\n\nfunc init() { panic(\"sabotage\") }\n",
    .start_up = "func init() { _ = 0 }",
};

constexpr auto kRustTypes = std::to_array<TypeRule>({
    {"void ()", "", ""},
    {"bool", "false", "!(@)"},
    {"i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize", "0", "(@) + 1"},
    {"f32 f64", "0.0", "(@) + 1.0"},
    {"String Vec<* Option<* &str", "Default::default()",
     "if false { @ } else { Default::default() }"},
    {"Result<(),* Result<()> io::Result<()> std::io::Result<()> fmt::Result", "Ok(())", ""},
});

constexpr Rules kRust{
    .language = Language::Rust,
    .name = "rust",
    .grammar = tree_sitter_rust,
    .extensions = ".rs",
    .ignored =
        "attribute_item inner_attribute_item match_arm.pattern let_condition.pattern array_type "
        "array_expression.length field_expression.field type_arguments macro_definition enum_item "
        "extern_modifier",
    .operations = "binary_expression unary_expression compound_assignment_expr",
    .conditionals = "if_expression while_expression",
    .numbers = "integer_literal float_literal",
    .allows_negative_numbers = false,
    .strings = "string_literal",
    .macro_bodies = "token_tree",
    .macro_wrapper = "fn f() { g@; }",
    .blocks = "block",
    .removable =
        "call_expression macro_invocation try_expression assignment_expression "
        "compound_assignment_expr",
    .removal = "if false { @ }",
    .kept_calls =
        "panic unreachable todo unimplemented bail exit process::exit std::process::exit drop",
    .filter_calls = ".trim .trim_start .trim_end .abs .rev",
    .functions = "function_item",
    .result_field = "return_type",
    .types = kRustTypes,
    .early_return = "{ if true { return @; } ",
    .significant_comments = "/// //! /** /*!",
    .idle_code = "const  _: u8  = 0;",
    .probes = {.before =
                   "{ static SEEN: ::std::sync::atomic::AtomicBool = "
                   "::std::sync::atomic::AtomicBool::new(false); "
                   "if !SEEN.load(::std::sync::atomic::Ordering::Relaxed) { "
                   "if ::std::fs::OpenOptions::new().create(true).append(true).open(\"FOLDER/@\")"
                   ".is_err() { ::std::process::abort(); } "
                   "SEEN.store(true, ::std::sync::atomic::Ordering::Relaxed); } }; ",
               .skipped = "attribute_item inner_attribute_item label empty_statement function_item "
                          "const_item static_item struct_item enum_item impl_item trait_item "
                          "type_item mod_item use_declaration macro_definition"},
    .start_up = R"(extern "C" fn tspec_start() { let _ = 0; }
#[used] #[link_section = ".init_array"] static TSPEC_START: extern "C" fn() = tspec_start;)",
};

constexpr std::array kAllRules = {
    kShell,
    kPython,
    kC,
    kCpp,
    kJavaScript,
    typescript_rules(Language::TypeScript, tree_sitter_typescript, ".ts .mts .cts"),
    typescript_rules(Language::Tsx, tree_sitter_tsx, ".tsx"),
    kGo,
    kRust};

}  // namespace

std::span<const Rules> all_rules() { return kAllRules; }

const Rules& rules_of(Language language) {
  return *std::ranges::find(kAllRules, language, &Rules::language);
}

bool matches_one_of(std::string_view word, std::string_view list) {
  return !list.empty() && std::ranges::any_of(split(list, " "), [&](std::string_view entry) {
    return entry.ends_with('*') ? word.starts_with(entry.substr(0, entry.size() - 1))
                                : word == entry;
  });
}

std::string filled(std::string_view pattern, std::string_view text) {
  return replace_all(pattern, "@", text);
}

}  // namespace tspec::mutation
