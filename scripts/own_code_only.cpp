// A clang-tidy plugin that keeps the other checks out of system headers. clang-tidy would walk
// those for every file and then drop what it found, which is most of its time.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using clang::ast_matchers::MatchFinder;

struct OwnCodeOnly : clang::tidy::ClangTidyCheck {
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  // The translation unit is matched before anything in it is visited.
  void check(const MatchFinder::MatchResult& result) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : result.Context->getTranslationUnitDecl()->noload_decls()) {
      const clang::SourceLocation place = declaration->getLocation();
      if (place.isValid() && !result.SourceManager->isInSystemHeader(place))
        own.push_back(declaration);
    }
    result.Context->setTraversalScope(own);
  }
};

struct Module : clang::tidy::ClangTidyModule {
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<OwnCodeOnly>("tspec-own-code-only");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> kModule("tspec", "");

}  // namespace
