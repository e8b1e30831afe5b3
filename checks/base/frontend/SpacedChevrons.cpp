#include "checks/base/frontend/Respelling.h"
#include "checks/base/source/TokenizedFile.h"

namespace clang::tidy::cuda {
namespace {

/// A quick test that spares most files the lexer.
bool hasSpaced(StringRef Text, StringRef Pair) {
  for (size_t At = Text.find(Pair); At != StringRef::npos;
       At = Text.find(Pair, At + 1)) {
    const StringRef Rest = Text.substr(At + 2);
    const StringRef Next = Rest.ltrim();
    if (Next.size() < Rest.size() && Next.starts_with(Pair.take_front()) &&
        (Pair == "<<" || Next.drop_front().ltrim().starts_with("(")))
      return true;
  }
  return false;
}

/// The `>>` of the launch whose configuration starts at `At`, if it has one.
Cursor findClosing(Cursor At) {
  for (; At && !At.is(tok::semi); ++At)
    if (At.is(tok::l_paren))
      At = At.skipBrackets();
    else if (At.is(tok::greatergreater) && (At + 1).is(tok::greater) &&
             !(At + 2).is(tok::greater))
      return At;
  return {};
}

} // namespace

std::vector<Respelling> joinChevrons(StringRef Text) {
  std::vector<Respelling> Joins;
  if (!hasSpaced(Text, "<<") && !hasSpaced(Text, ">>"))
    return Joins;
  const TokenizedFile File(Text);
  // The third chevron moves to the front of the space before it.
  const auto Join = [&](Cursor Pair) {
    const StringRef Gap = Text.slice(Pair->end(), (Pair + 1)->end());
    if (Gap.size() > 1 && Gap.ltrim().size() == 1)
      Joins.push_back({Pair->end(), (Gap.take_back() + Gap.drop_back()).str()});
  };
  for (Cursor At = File.begin(); At; ++At)
    if (At.opensLaunch()) {
      Join(At);
      Join(findClosing(At + 2));
    }
  return Joins;
}

} // namespace clang::tidy::cuda
