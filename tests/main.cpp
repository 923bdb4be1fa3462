#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include "tests/support/environment.h"

int main(int argumentCount, char** arguments) {
  if (!sheen::test::hasCorpus()) {
    std::cerr << "The tests that need the corpus are skipped: there is none at " << sheen::test::corpusDirectory()
              << ". SHEEN_CORPUS names another place.\n";
  }
  return doctest::Context(argumentCount, arguments).run();
}
