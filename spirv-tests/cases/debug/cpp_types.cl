// Classes, templates, namespaces and pointers to members.
// OPTIONS: -cl-std=clc++2021
// CLANG: -g
// CHECK: DebugFunctionDeclaration
// CHECK: DebugTypeInheritance %\d+ %\d+ %uint_0
// CHECK: DebugTypeTemplateParameter %\d+ %\d+ %uint_3
// CHECK: DebugTypeTemplate %\d+ %\d+ %\d+$
// CHECK: DebugTypePtrToMember
// CHECK: DebugTypeEnum .*FlagIsEnumClass %uint_65535 %\d+ %uint_1 %\d+
namespace space { enum class Mode : short { Off = -1, On = 1 }; }
struct Base { int id; };
template <class T, int N> struct Row : Base { T cells[N]; T last() const; };
template <class T, int N> T Row<T, N>::last() const { return cells[N - 1]; }

template struct Row<int, 3>;
int pick(Base base, int Base::*member) { return base.*member; }
int mode() { space::Mode mode = space::Mode::On; return (int)mode; }
